import { useEffect, useRef, useState } from "react";
import { useReins } from "../app/context";

/** The first prompt of a session that has not started. It is kept when the person looks elsewhere or leaves. */
export function usePrompt() {
  const { preferences } = useReins().platform;
  const [prompt, setPrompt] = useState(() => preferences.get("prompt") ?? "");
  const current = useRef(prompt);
  useEffect(() => {
    const keep = () => preferences.set("prompt", current.current);
    addEventListener("pagehide", keep);
    return () => {
      removeEventListener("pagehide", keep);
      keep();
    };
  }, [preferences]);
  function change(text: string) {
    current.current = text;
    setPrompt(text);
  }
  return [prompt, change] as const;
}
