/** An agent's markdown, which is untrusted: its HTML stays text, its images are not fetched, and web links open outside. */

import "./markdown.css";
import { Square, SquareCheck } from "lucide-react";
import type { Element, Root } from "hast";
import type { Nodes } from "mdast";
import { createContext, memo, use, type ReactNode } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import rehypeSanitize from "rehype-sanitize";
import remarkGfm from "remark-gfm";
import remend from "remend";
import { isOpenable, useReins } from "../app/context";
import { Linked, PathAnchor } from "../files/Linked";
import { mayNamePath } from "../files/links";
import { Boundary } from "../kit/Boundary";
import { CopyButton } from "../kit/Copy";
import { RenderWhenNear } from "../kit/RenderWhenNear";
import { splitBlocks, type Block } from "./blocks";
import { Diagram } from "./Diagram";
import { Highlighted } from "./Highlighted";

const SCREEN_PX = 1200;
const GAP_PX = 10;

/** The sanitiser would drop HTML, and with it the `<T>` of an innocent `Vec<T>`. */
function keepHtmlAsText(node: Nodes) {
  if (node.type === "html") Object.assign(node, { type: "text" });
  if ("children" in node) node.children.forEach(keepHtmlAsText);
}

/** Puts each text that may name a file in a `span`, which Markdown has no other use for. */
function markPaths(parent: Root | Element) {
  parent.children.forEach((node, index) => {
    if (node.type === "element" && node.tagName !== "a" && node.tagName !== "pre") markPaths(node);
    if (node.type === "text" && mayNamePath(node.value))
      parent.children[index] = { type: "element", tagName: "span", properties: {}, children: [node] };
  });
}

function Link({ href = "", children }: { href?: string; children: ReactNode }) {
  const { openLink } = useReins();
  if (!isOpenable(href)) return <PathAnchor href={href}>{children}</PathAnchor>;
  return (
    <a
      href={href}
      title={href}
      target="_blank"
      rel="noreferrer"
      onClick={(event) => {
        event.preventDefault();
        openLink(href);
      }}
    >
      {children}
    </a>
  );
}

/** Whether the block is still being written. */
const Unfinished = createContext(false);

function CodeBlock({ code, language }: { code: string; language?: string }) {
  const draws = !use(Unfinished) && language === "mermaid";
  const text = (
    <pre tabIndex={0}>
      <code>
        <Highlighted code={code} language={language} />
      </code>
    </pre>
  );
  return (
    <div className="code-block">
      <header>
        {language ?? "text"}
        <CopyButton text={code} label="Copy code" />
      </header>
      {draws ? <Diagram code={code}>{text}</Diagram> : text}
    </div>
  );
}

const COMPONENTS: Components = {
  a: ({ href, children }) => <Link href={href}>{children}</Link>,
  img: ({ src, alt }) => <Link href={src}>[image{alt && `: ${alt}`}]</Link>,
  span: ({ children }) => <Linked text={String(children)} />,
  input: ({ checked }) =>
    checked ? <SquareCheck role="img" aria-label="Done" /> : <Square role="img" aria-label="To do" />,
  table: ({ children }) => (
    <div className="table-scroll" tabIndex={0}>
      <table>{children}</table>
    </div>
  ),
  pre({ node }) {
    const element = node?.children[0];
    if (element?.type !== "element") return null;
    const code = element.children
      .map((child) => (child.type === "text" ? child.value : ""))
      .join("")
      .replace(/\n$/, "");
    const language = /language-(\S+)/.exec(String(element.properties.className))?.[1];
    return <CodeBlock code={code} language={language} />;
  },
};

const BlockView = memo(function BlockView({ text, kind, unfinished }: Block & { unfinished: boolean }) {
  const plain = <p className="unparsed">{text}</p>;
  if (kind === "plain") return plain;
  const mend = unfinished && kind === "prose";
  return (
    <Boundary fallback={plain}>
      <Unfinished value={unfinished}>
        <ReactMarkdown
          remarkPlugins={[remarkGfm, () => keepHtmlAsText]}
          rehypePlugins={unfinished ? [rehypeSanitize] : [rehypeSanitize, () => markPaths]}
          components={COMPONENTS}
        >
          {mend ? remend(text, { linkMode: "text-only", katex: false, htmlTags: false }) : text}
        </ReactMarkdown>
      </Unfinished>
    </Boundary>
  );
});

const guessHeight = ({ text, kind }: Block) =>
  text.trimEnd().split("\n").length * (kind === "prose" ? 26 : 20) + text.length / 8;

/** How many of the blocks it takes to fill a screen. Each end of a message is drawn at once, the rest when near. */
function screenful(blocks: Block[]) {
  let height = 0;
  return (
    blocks.findIndex((block) => (height += guessHeight(block) + GAP_PX) > SCREEN_PX) + 1 || blocks.length
  );
}

export function Markdown({ text, streaming = false }: { text: string; streaming?: boolean }) {
  const blocks = splitBlocks(text);
  const [first, last] = [screenful(blocks), blocks.length - screenful(blocks.toReversed())];
  return (
    <div className="markdown">
      {blocks.map((block, index) => (
        <RenderWhenNear key={index} height={guessHeight(block)} now={index < first || index >= last}>
          <BlockView {...block} unfinished={streaming && index === blocks.length - 1} />
        </RenderWhenNear>
      ))}
    </div>
  );
}
