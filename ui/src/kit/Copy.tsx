import { Check, Copy } from "lucide-react";
import { useEffect, useState } from "react";
import { useReins } from "../app/context";

const CONFIRMATION_MS = 1500;

interface Props {
  text: string;
  label?: string;
  /** Shown beside the icon. */
  caption?: string;
}

export function CopyButton({ text, label = "Copy", caption }: Props) {
  const { report } = useReins();
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return undefined;
    const timer = setTimeout(() => setCopied(false), CONFIRMATION_MS);
    return () => clearTimeout(timer);
  }, [copied]);
  return (
    <button
      type="button"
      className={caption ? "button quiet small" : "icon-button copy"}
      aria-label={label}
      title={label}
      onClick={() => navigator.clipboard.writeText(text).then(() => setCopied(true), report)}
    >
      {copied ? <Check /> : <Copy />}
      {caption}
    </button>
  );
}

/** A command for the person to run themselves. */
export function CommandLine({ command }: { command: string }) {
  return (
    <span className="command-line">
      <code>{command}</code>
      <CopyButton text={command} label={`Copy ${command}`} />
    </span>
  );
}
