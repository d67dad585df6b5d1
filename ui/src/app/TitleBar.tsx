import { PanelLeft } from "lucide-react";
import { useEffect, type ReactNode } from "react";
import { useInboxCount } from "../inbox/hooks";
import { IconButton } from "../kit/IconButton";
import { useReins } from "./context";

interface Props {
  title: string;
  detail?: ReactNode;
  children?: ReactNode;
}

/** The top of every screen. It also names the window, with the number of requests that wait for the person. */
export function TitleBar({ title, detail, children }: Props) {
  const { view } = useReins();
  const waiting = useInboxCount();
  useEffect(() => {
    document.title = `${waiting ? `(${waiting}) ` : ""}${title} · Reins`;
  }, [title, waiting]);
  return (
    <header className="title-bar">
      <IconButton
        className="narrow-only"
        icon={PanelLeft}
        label="Sessions"
        onClick={() => view.setState({ listOpen: true })}
      />
      <h1 className="truncate">{title}</h1>
      <span className="title-detail truncate">{detail}</span>
      {children}
    </header>
  );
}
