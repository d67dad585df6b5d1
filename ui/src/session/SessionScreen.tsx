import "./session.css";
import { useRef } from "react";
import { useAgentName } from "../agents/useAgent";
import { useShortcut } from "../app/shortcuts";
import { TitleBar } from "../app/TitleBar";
import { SHELL, type Session } from "../generated/host";
import { lazyView } from "../kit/lazy";
import { splitPath } from "../kit/paths";
import { SessionMode } from "../modes/SessionMode";
import { titleOf } from "./describe";
import { SessionMenu } from "./SessionMenu";

const Chat = lazyView(async () => (await import("../chat/Chat")).Chat);
const Terminal = lazyView(async () => (await import("../terminal/Terminal")).Terminal);

export function SessionScreen({ session }: { session: Session }) {
  const agent = useAgentName(session.agent);
  const badge = useRef<HTMLButtonElement>(null);
  useShortcut("mode", () => badge.current?.click());
  const [, project] = splitPath(session.folder);
  return (
    <>
      <TitleBar title={titleOf(session)} detail={session.agent === SHELL ? project : `${project} · ${agent}`}>
        {session.mode && <SessionMode ref={badge} session={session} mode={session.mode} variant="badge" />}
        <SessionMenu session={session} label="Session actions" />
      </TitleBar>
      {session.surface === "chat" ? <Chat session={session} /> : <Terminal session={session} />}
    </>
  );
}
