import "./diff.css";
import { memo } from "react";
import { hasHidden, Visible } from "../kit/Visible";
import { Highlighted } from "../markdown/Highlighted";
import { languageOf, readDiff, SIGNS } from "./lines";

/** A longer diff is shown whole, but in one colour. */
const MOST_HIGHLIGHTED_LINES = 400;

export function DiffCount({ diffs }: { diffs: string[] }) {
  const count = (sign: RegExp) => diffs.reduce((sum, diff) => sum + (diff.match(sign)?.length ?? 0), 0);
  const [added, removed] = [count(/^\+/gm), count(/^-/gm)];
  return (
    <span className="diff-count">
      {added > 0 && <ins>+{added}</ins>}
      {removed > 0 && <del>−{removed}</del>}
    </span>
  );
}

interface Props {
  path: string;
  verb: string;
  title: string;
  diff: string;
}

/** One file's change. Long lines wrap, so that no part of it is out of sight. */
export const Diff = memo(function Diff({ path, verb, title, diff }: Props) {
  // The first hunk's header says nothing that the line numbers do not.
  const lines = readDiff(diff).slice(diff.startsWith("@@") ? 1 : 0);
  const language = lines.length <= MOST_HIGHLIGHTED_LINES ? languageOf(path) : undefined;
  return (
    <figure className="diff">
      <figcaption>
        <span className="muted">{verb}</span>
        <span className="mono">
          <Visible text={title} />
        </span>
        <DiffCount diffs={[diff]} />
      </figcaption>
      {lines.map(({ kind, text, number }, index) => (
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
      ))}
    </figure>
  );
});
