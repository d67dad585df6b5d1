import "./terminal.css";
import { CircleStop, Play } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { useReins } from "../app/context";
import { useMarkUsable } from "../app/usable";
import type { Session } from "../generated/host";
import { useInView, useWaits } from "../inbox/hooks";
import { lazyValue, lazyView } from "../kit/lazy";
import { hasKeyboard } from "../kit/textarea";
import { Notices } from "../session/Notices";
import { attach } from "./attach";
import { loadFont, openXterm } from "./xterm";

const TerminalRequest = lazyView(async () => (await import("../inbox/TerminalRequest")).TerminalRequest);
const useFontReady = lazyValue(() => loadFont().then(() => true));

export function Terminal({ session }: { session: Session }) {
  const reins = useReins();
  const fontReady = useFontReady();
  const screen = useRef<HTMLDivElement>(null);
  const [exitCode, setExitCode] = useState<number | null>();
  const { id, running } = session;
  const chosen = session.mode?.chosen;
  const waits = useWaits(id);
  useInView(id);
  useMarkUsable(fontReady === true);

  useEffect(() => {
    const container = screen.current;
    if (!container || !fontReady) return undefined;
    const { xterm, fit, close } = openXterm(container, reins);
    const detach = attach({
      host: reins.host,
      session: id,
      xterm,
      fit,
      container,
      onExit: setExitCode,
      onError: reins.report,
    });
    return () => {
      detach();
      close();
    };
  }, [reins, id, fontReady]);

  // A change of mode is a restart too, and leaves the focus on the badge.
  useEffect(() => {
    if (document.activeElement?.closest("[data-request]")) return;
    if (running && hasKeyboard()) screen.current?.querySelector("textarea")?.focus();
  }, [running, chosen, fontReady]);

  return (
    <div className="terminal-view">
      <div ref={screen} className="terminal-screen" />
      {waits && (
        <TerminalRequest
          session={session}
          onDone={() => screen.current?.querySelector("textarea")?.focus()}
        />
      )}
      <div className="terminal-notices">
        <Notices session={session} />
        {!running && !session.error && session.status !== "starting" && (
          <div className="callout" role="status">
            <CircleStop />
            <p>
              {typeof exitCode === "number"
                ? `The program ended with code ${exitCode}.`
                : "This terminal is not running."}
            </p>
            <button
              className="button primary small push-right"
              onClick={() => reins.run("start_session", { session: id })}
            >
              <Play />
              {session.conversation ? "Resume" : "Restart"}
            </button>
          </div>
        )}
      </div>
    </div>
  );
}
