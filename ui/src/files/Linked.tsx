/** Text in which each path of a file in the workspace opens that file. */

import { Fragment, use, useEffect, useState, type ComponentType, type ReactNode } from "react";
import { useLink, useReins } from "../app/context";
import type { PathLink } from "../generated/host";
import { can } from "../host/useCan";
import { findLinks, mayNamePath, PathBaseContext } from "./links";

function useLinks(text: string): PathLink[] {
  const { host } = useReins();
  const base = use(PathBaseContext);
  const asks = useLink((link) => link.status === "online" && can(link, "find_links"));
  const [found, setFound] = useState<{ text: string; links: PathLink[] }>();
  useEffect(() => {
    if (!asks || !base || !mayNamePath(text)) return undefined;
    let wanted = true;
    void findLinks(host, base, text).then((links) => wanted && links.length > 0 && setFound({ text, links }));
    return () => void (wanted = false);
  }, [host, base, asks, text]);
  return found?.text === text ? found.links : [];
}

function FileLink({ path, line, children }: { path: string; line?: number; children: ReactNode }) {
  const { show } = useReins();
  const base = use(PathBaseContext);
  const open = () => base && show({ type: "files", space: base.space, file: { path, line } });
  return (
    <a
      className="link path-link"
      role="link"
      tabIndex={0}
      title={line ? `${path}:${line}` : path}
      onClick={open}
      onKeyDown={(event) => event.key === "Enter" && open()}
    >
      {children}
    </a>
  );
}

interface Props {
  text: string;
  /** For a path that has no line of its own. */
  line?: number;
  /** Draws each piece of the text. */
  as?: ComponentType<{ text: string }>;
}

export function Linked({ text, line, as: Piece }: Props) {
  const links = useLinks(text);
  const piece = (start?: number, end?: number) =>
    Piece ? <Piece text={text.slice(start, end)} /> : text.slice(start, end);
  return (
    <>
      {links.map((link, index) => (
        <Fragment key={link.start}>
          {piece(links[index - 1]?.end, link.start)}
          <FileLink path={link.path} line={link.line ?? line}>
            {piece(link.start, link.end)}
          </FileLink>
        </Fragment>
      ))}
      {piece(links.at(-1)?.end)}
    </>
  );
}

/** A Markdown link whose address is not on the web. */
export function PathAnchor({ href, children }: { href: string; children: ReactNode }) {
  const [link] = useLinks(decoded(href));
  if (link?.start !== 0) return <span title={href}>{children}</span>;
  return (
    <FileLink path={link.path} line={link.line ?? undefined}>
      {children}
    </FileLink>
  );
}

function decoded(href: string) {
  try {
    return decodeURIComponent(href);
  } catch {
    return href;
  }
}
