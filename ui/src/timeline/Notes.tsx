import "./timeline.css";
import { CircleAlert } from "lucide-react";
import { Visible } from "../kit/Visible";

const MOST_NAMED = 20;

export function Warning({ text }: { text: string }) {
  return (
    <p className="callout">
      <CircleAlert />
      {text}
    </p>
  );
}

export function PathsNote({ label, paths }: { label: string; paths: string[] }) {
  if (paths.length === 0) return null;
  const more = paths.length - MOST_NAMED;
  return (
    <p className="paths-note">
      {label}:{" "}
      <span className="mono">
        <Visible text={paths.slice(0, MOST_NAMED).join(", ")} />
      </span>
      {more > 0 && ` and ${more.toLocaleString()} more`}
    </p>
  );
}

export const LEFT_OUT = "Left out of checkpoints";
