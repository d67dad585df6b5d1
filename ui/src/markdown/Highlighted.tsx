import "./highlight.css";
import { memo } from "react";
import { lazyValue } from "../kit/lazy";

/** Grammars are regular expressions, whose time on longer text would be felt. */
const LONGEST_HIGHLIGHTED = 20_000;

// Code that cannot be coloured, as when the host is away, is still shown.
const useHighlighter = lazyValue(() => import("./highlight").catch(() => undefined));

export const Highlighted = memo(function Highlighted({
  code,
  language,
}: {
  code: string;
  language?: string;
}) {
  return language && code.length <= LONGEST_HIGHLIGHTED ? <Coloured code={code} language={language} /> : code;
});

function Coloured({ code, language }: { code: string; language: string }) {
  return useHighlighter()?.highlight(code, language) ?? code;
}
