/** Finding text in a terminal's screen and scrollback. Enter goes up, since the newest output is at the bottom. */

import { SearchAddon } from "@xterm/addon-search";
import type { Terminal } from "@xterm/xterm";
import { ArrowDown, ArrowUp, X } from "lucide-react";
import { useEffect, useRef, useState, type Ref } from "react";
import { IconButton } from "../kit/IconButton";
import { token } from "./colours";

const MOST_MARKED = 1000;

export function Find({
  xterm,
  ref,
  onClose,
}: {
  xterm: Terminal;
  ref: Ref<HTMLInputElement>;
  onClose(): void;
}) {
  const addon = useRef<SearchAddon>(null);
  const [text, setText] = useState("");
  const [{ resultIndex, resultCount }, setResults] = useState({ resultIndex: -1, resultCount: 0 });

  useEffect(() => {
    const search = (addon.current = new SearchAddon({ highlightLimit: MOST_MARKED }));
    xterm.loadAddon(search);
    search.onDidChangeResults(setResults);
    return () => search.dispose();
  }, [xterm]);

  function find(text: string, direction: "findPrevious" | "findNext") {
    const [line, accent] = ["accent-line", "accent"].map((name) => token(xterm.element, name)) as [
      string,
      string,
    ];
    const decorations = {
      matchBorder: line,
      matchOverviewRuler: line,
      activeMatchBorder: accent,
      activeMatchColorOverviewRuler: accent,
    };
    addon.current?.[direction](text, { decorations });
  }

  const count = resultCount < MOST_MARKED ? resultCount : `${MOST_MARKED}+`;
  return (
    <div className="terminal-find" role="search" onKeyDown={(event) => event.key === "Escape" && onClose()}>
      <input
        ref={ref}
        aria-label="Find in this terminal"
        placeholder="Find"
        spellCheck={false}
        value={text}
        onChange={({ target }) => {
          setText(target.value);
          find(target.value, "findPrevious");
        }}
        onKeyDown={(event) =>
          event.key === "Enter" && find(text, event.shiftKey ? "findNext" : "findPrevious")
        }
      />
      <span role="status">
        {text &&
          (resultCount === 0 ? "No matches" : resultIndex < 0 ? count : `${resultIndex + 1} of ${count}`)}
      </span>
      <IconButton
        icon={ArrowUp}
        label="Earlier match"
        data-repeats
        onClick={() => find(text, "findPrevious")}
      />
      <IconButton icon={ArrowDown} label="Later match" data-repeats onClick={() => find(text, "findNext")} />
      <IconButton icon={X} label="Close" onClick={onClose} />
    </div>
  );
}
