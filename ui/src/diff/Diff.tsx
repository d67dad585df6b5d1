import "./diff.css";
import { memo, type ReactNode } from "react";
import { RenderWhenNear } from "../kit/RenderWhenNear";
import { hasHidden, Visible } from "../kit/Visible";
import { Highlighted } from "../markdown/Highlighted";
import { LineCount } from "./LineCount";
import { languageOf, readDiff, SIGNS, type DiffLine } from "./lines";

/** A longer diff scrolls in a box of its own, in one colour. */
const MOST_LINES = 400;
/** So many lines are drawn at a time. */
const PART = 80;
const ROW_PX = 20;

export function DiffCount({ diffs }: { diffs: string[] }) {
  const count = (sign: RegExp) => diffs.reduce((sum, diff) => sum + (diff.match(sign)?.length ?? 0), 0);
  return <LineCount lines={{ added: count(/^\+/gm), removed: count(/^-/gm) }} />;
}

interface Props {
  path: string;
  verb: string;
  title: ReactNode;
  diff: string;
  plain?: boolean;
  /** Whether its first lines are drawn at once, wherever they are. */
  now: boolean;
}

/** One file's change. Long lines wrap, so that no part of it is out of sight. */
export const Diff = memo(function Diff({ path, verb, title, diff, plain, now }: Props) {
  // The first hunk's header says nothing that the line numbers do not.
  const lines = readDiff(diff).slice(diff.startsWith("@@") ? 1 : 0);
  const long = lines.length > MOST_LINES;
  const language = long || plain ? undefined : languageOf(path);
  const parts = Array.from({ length: Math.ceil(lines.length / PART) }, (_, index) =>
    lines.slice(index * PART, (index + 1) * PART),
  );
  return (
    <figure className="diff">
      <figcaption>
        <span className="muted">{verb}</span>
        <span className="mono">{title}</span>
        <DiffCount diffs={[diff]} />
      </figcaption>
      <div {...(long && { className: "diff-scroll", role: "group", "aria-label": "Lines", tabIndex: 0 })}>
        {parts.map((part, index) => (
          <RenderWhenNear key={index} height={part.length * ROW_PX} now={now && index === 0}>
            <Lines lines={part} language={language} />
          </RenderWhenNear>
        ))}
      </div>
    </figure>
  );
});

function Lines({ lines, language }: { lines: DiffLine[]; language?: string }) {
  return lines.map(({ kind, text, number }, index) => (
    <div key={index} className="diff-line" data-kind={kind}>
      <span className="diff-number">{number}</span>
      <span className="diff-sign">{SIGNS[kind]}</span>
      <code>
        {kind === "hunk" || hasHidden(text) ? (
          <Visible text={text} />
        ) : (
          <Highlighted code={text} language={language} />
        )}
      </code>
    </div>
  ));
}
