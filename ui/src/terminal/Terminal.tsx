import "./terminal.css";
import type { Terminal as Xterm } from "@xterm/xterm";
import { CircleStop, Clipboard, Play } from "lucide-react";
import { use, useEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { useCommand } from "../app/commands";
import { useReins, useLocalSettings } from "../app/context";
import { useMedia, useNarrow } from "../app/media";
import { FONT_SIZES } from "../app/localSettings";
import { PathBaseContext } from "../files/links";
import type { Session } from "../generated/host";
import { useCan } from "../host/useCan";
import { useInView, useWaits } from "../inbox/hooks";
import { lazyValue, lazyView } from "../kit/lazy";
import { Limited } from "../kit/Limited";
import { offerFocus } from "../session/focus";
import { Notices } from "../session/Notices";
import { attach } from "./attach";
import { copyForProgram, takeFiles } from "./clipboard";
import { ExtraKeys } from "./ExtraKeys";
import { Find } from "./Find";
import { typeCommitsOnce } from "./inputMethod";
import { pathLinks } from "./pathLinks";
import { SelectText } from "./SelectText";
import { shareSize } from "./sizing";
import { followCursor, scrollByTouch } from "./touch";
import { loadFont, openXterm } from "./xterm";

const TerminalRequest = lazyView(async () => (await import("../inbox/TerminalRequest")).TerminalRequest);
const useFontReady = lazyValue(() => loadFont().then(() => true));

export function Terminal({ session, focused }: { session: Session; focused: boolean }) {
  const reins = useReins();
  const fontReady = useFontReady();
  const screen = useRef<HTMLDivElement>(null);
  const [exitCode, setExitCode] = useState<number | null>();
  const opened = useRef<Xterm>(null);
  const findField = useRef<HTMLInputElement>(null);
  const [searched, setSearched] = useState<Xterm | null>(null);
  const { terminalTheme, fontSize } = useLocalSettings((localSettings) => localSettings);
  const { id, running } = session;
  const chosen = session.mode?.chosen;
  const [shown, setShown] = useState<Xterm>();
  const [selecting, setSelecting] = useState(false);
  const [uncopied, setUncopied] = useState<string>();
  const types = useCan("write_terminal");
  const [narrow, touch] = [useNarrow(), useMedia("(pointer: coarse)")];
  const waits = useWaits(id);
  useInView(id);

  useEffect(() => {
    const container = screen.current;
    if (!container || !fontReady) return undefined;
    const { xterm, fit, close } = openXterm(container, reins);
    opened.current = xterm;
    setShown(xterm);
    xterm.options.disableStdin = !types;
    if (xterm.textarea) xterm.textarea.readOnly = !types;
    const size = shareSize(reins.host, id, xterm, fit);
    const { claimSize, detach } = attach({
      host: reins.host,
      session: id,
      xterm,
      fit: size,
      container,
      onExit: setExitCode,
      onError: reins.report,
    });
    const unsubscribe = reins.localSettings.subscribe(({ fontSize }) => {
      xterm.options.fontSize = fontSize;
      claimSize();
    });
    const listening = new AbortController();
    const { signal } = listening;
    scrollByTouch(xterm, container, signal);
    if (types) {
      copyForProgram(xterm, container.parentElement ?? container, signal, setUncopied);
      takeFiles(xterm, container, reins, signal);
      typeCommitsOnce(xterm, container, signal);
    } else followCursor(xterm, container, signal);
    for (const type of ["keydown", "pointerdown"])
      container.addEventListener(type, () => size.isTaken() && claimSize(), { signal, capture: true });
    document.addEventListener("visibilitychange", () => document.hidden && size.giveBack(), { signal });
    return () => {
      listening.abort();
      size.giveBack();
      unsubscribe();
      detach();
      close();
    };
  }, [reins, id, fontReady, types]);

  const base = use(PathBaseContext);
  useEffect(() => {
    const provider = shown && base && shown.registerLinkProvider(pathLinks(shown, reins, base));
    return () => provider?.dispose();
  }, [reins, shown, base]);

  // A change of mode is a restart too, and leaves the focus on the badge.
  useEffect(() => {
    if (document.activeElement?.closest("[data-request]")) return;
    if (running) offerFocus(opened.current?.textarea);
  }, [running, chosen, fontReady]);

  function copy(text: string) {
    setUncopied(undefined);
    navigator.clipboard.writeText(text).catch(reins.report);
    shown?.focus();
  }

  function find() {
    flushSync(() => setSearched(opened.current));
    findField.current?.focus();
    findField.current?.select();
  }
  useCommand("find", find, { offered: focused });
  useCommand("larger", () => reins.setLocalSetting("fontSize", fontSize + 1), { offered: focused });
  useCommand("smaller", () => reins.setLocalSetting("fontSize", fontSize - 1), { offered: focused });
  useCommand("usualSize", () => reins.setLocalSetting("fontSize", FONT_SIZES.usual), { offered: focused });

  return (
    <div className="terminal-view" data-theme={terminalTheme}>
      <div ref={screen} className="terminal-screen" data-watching={!types || undefined} />
      {searched && (
        <Find
          ref={findField}
          xterm={searched}
          onClose={() => {
            setSearched(null);
            searched.focus();
          }}
        />
      )}
      {selecting && shown && <SelectText xterm={shown} onClose={() => setSelecting(false)} />}
      {(waits || session.mode?.refusal) && (
        <TerminalRequest session={session} onDone={() => opened.current?.focus()} />
      )}
      {uncopied && (
        <div className="terminal-copy callout" role="status">
          <Clipboard />
          <p>The program has text for your clipboard.</p>
          <button className="button primary small" onClick={() => copy(uncopied)}>
            Copy
          </button>
          <button className="button quiet small" onClick={() => setUncopied(undefined)}>
            Dismiss
          </button>
        </div>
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
            {types && (
              <button
                className="button primary small push-right"
                onClick={() => reins.run("start_session", { session: id })}
              >
                <Play />
                {session.conversation ? "Resume" : "Restart"}
              </button>
            )}
          </div>
        )}
        {!types && <Limited />}
      </div>
      {types && running && shown && (narrow || touch) && (
        <ExtraKeys xterm={shown} onSelect={() => setSelecting(true)} />
      )}
    </div>
  );
}
