/** Trouble that concerns the whole window. */

import { CircleAlert, FileX2, Unplug, X } from "lucide-react";
import { useEffect, useState } from "react";
import { IconButton } from "../kit/IconButton";
import { useApp, useLink, useReins, useView } from "./context";

/** A link that is back within this is not worth a word. */
const UNNOTICED_MS = 700;

export function Banners() {
  const offline = useLink((link) => link.status === "offline");
  const broken = useApp((state) => state.settings.broken);
  return (
    <>
      {offline && <Offline />}
      {broken && (
        <div className="banner failure" role="alert">
          <FileX2 />
          <p>
            <strong>The settings file is broken.</strong> {broken}
          </p>
        </div>
      )}
    </>
  );
}

function Offline() {
  const { host } = useReins();
  const [lasts, setLasts] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setLasts(true), UNNOTICED_MS);
    return () => clearTimeout(timer);
  }, []);
  if (!lasts) return null;
  return (
    <div className="banner" role="status">
      <Unplug />
      <p>
        <strong>Offline.</strong> Reconnecting to the host; what you see may be out of date.
      </p>
      <button className="button small" onClick={() => host.retryNow()}>
        Try now
      </button>
    </div>
  );
}

export function Problem() {
  const { view } = useReins();
  const problem = useView((view) => view.problem);
  if (!problem) return null;
  return (
    <div className="toast" role="alert">
      <CircleAlert />
      <p>{problem}</p>
      <IconButton icon={X} label="Dismiss" onClick={() => view.setState({ problem: undefined })} />
    </div>
  );
}
