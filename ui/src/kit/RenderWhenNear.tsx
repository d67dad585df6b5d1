import { useEffect, useRef, useState, type ReactNode } from "react";

const AHEAD = { rootMargin: "600px", scrollMargin: "600px" };

interface Props {
  /** In pixels, as well as it can be guessed. */
  height: number;
  now?: boolean;
  children: ReactNode;
}

/** Draws an empty box of about the right height until it is near the screen, and its children from then on. */
export function RenderWhenNear({ height, now = false, children }: Props) {
  const room = useRef<HTMLDivElement>(null);
  const [drawn, setDrawn] = useState(now);
  if (now && !drawn) setDrawn(true);
  useEffect(() => {
    if (!room.current) return undefined;
    const observer = new IntersectionObserver(
      (seen) => seen.some(({ isIntersecting }) => isIntersecting) && setDrawn(true),
      AHEAD,
    );
    observer.observe(room.current);
    return () => observer.disconnect();
  }, [drawn]);
  return drawn ? children : <div ref={room} style={{ height }} />;
}
