import { PanelLeft } from "lucide-react";
import { useEffect, type ReactNode } from "react";
import { HostMark } from "../hosts/HostMark";
import { useInboxCount } from "../inbox/hooks";
import { IconButton } from "../kit/IconButton";
import { Back } from "../phone/Back";
import { useReins, useView } from "./context";
import { useNarrow } from "./media";

interface Props {
  title: string;
  windowTitle?: string;
  detail?: ReactNode;
  children?: ReactNode;
}

/** The top of every screen. It also names the window, with the number of requests that wait for the person. */
export function TitleBar({ title, windowTitle = title, detail, children }: Props) {
  const { view } = useReins();
  const narrow = useNarrow();
  const sidebarHidden = useView((view) => view.sidebarHidden);
  const inSpace = useView((view) => view.screen.type === "space");
  const waiting = useInboxCount();
  useEffect(() => {
    document.title = `${waiting ? `(${waiting}) ` : ""}${windowTitle} · Reins`;
  }, [windowTitle, waiting]);
  return (
    <header className="title-bar">
      {narrow && inSpace && <Back />}
      {!narrow && sidebarHidden && (
        <IconButton
          icon={PanelLeft}
          label="Sessions"
          onClick={() => view.setState({ sidebarHidden: false })}
        />
      )}
      <div className="title">
        <h1 className="truncate">{title}</h1>
        <span className="title-detail truncate">{detail}</span>
      </div>
      <HostMark />
      {children}
    </header>
  );
}
