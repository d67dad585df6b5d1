import { useReins } from "../app/context";
import { TitleBar } from "../app/TitleBar";
import { useMarkUsable } from "../app/usable";
import type { SessionKind } from "../app/view";
import { StartForm } from "./StartForm";

export function StartScreen({ kind, folder }: { kind: SessionKind; folder?: string }) {
  const { show } = useReins();
  useMarkUsable();
  return (
    <>
      <TitleBar title={`New ${kind}`} />
      <div className="start-screen">
        <h2>{kind === "shell" ? "Open a shell" : "What shall we work on?"}</h2>
        <StartForm kind={kind} folder={folder} onChange={(choice) => show({ type: "start", ...choice })} />
      </div>
    </>
  );
}
