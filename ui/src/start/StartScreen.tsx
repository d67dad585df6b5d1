import { Eye } from "lucide-react";
import { useReins } from "../app/context";
import { TitleBar } from "../app/TitleBar";
import type { SessionKind } from "../app/view";
import { useCan } from "../host/useCan";
import { Empty } from "../kit/Empty";
import { useLimit } from "../kit/Limited";
import { StartForm } from "./StartForm";

export function StartScreen({ kind, folder }: { kind: SessionKind; folder?: string }) {
  const { show, view } = useReins();
  const starts = useCan("create_session");
  const lists = useCan("list_past_sessions");
  const limit = useLimit();
  if (!starts)
    return (
      <>
        <TitleBar title="Sessions" />
        <Empty icon={Eye} title="No session is open" text={`${limit} It cannot start one.`}>
          <button className="button" onClick={() => show({ type: "inbox" })}>
            Open the inbox
          </button>
        </Empty>
      </>
    );
  return (
    <>
      <TitleBar title={`New ${kind}`} />
      <div className="start-screen">
        <h2>{kind === "shell" ? "Open a shell" : "What shall we work on?"}</h2>
        <StartForm
          kind={kind}
          folder={folder}
          onChange={(choice) => show({ type: "start", ...choice })}
          onPast={lists ? (folder) => view.setState({ dialog: { type: "past", folder } }) : undefined}
        />
      </div>
    </>
  );
}
