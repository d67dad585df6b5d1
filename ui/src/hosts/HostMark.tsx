/** Says which host something is on. With only the window's own host, there is nothing to say. */

import "./hosts.css";
import { Laptop, Server } from "lucide-react";
import { useReins, useView, type Reins } from "../app/context";
import { Picker } from "../kit/Menu";
import { OWN_NAME, useHosts } from "./context";

export const iconOf = ({ name }: Reins) => (name === undefined ? Laptop : Server);

export function HostTag({ name }: { name: string | undefined }) {
  return (
    name !== undefined && (
      <span className="tag host-tag" title={`On ${name}`}>
        <Server />
        <span className="truncate">{name}</span>
      </span>
    )
  );
}

/** For the title bar. On a screen that every host has, it leads to another host's. */
export function HostMark() {
  const reins = useReins();
  const all = useHosts(({ all }) => all);
  const screen = useView((view) => view.screen);
  if (all.length === 1 || screen.type === "inbox") return null;
  if (screen.type === "space") return <HostTag name={reins.name} />;
  return (
    <Picker
      label="Host"
      className="outlined host-picker"
      value={all.indexOf(reins)}
      options={all.map((host, value) => ({ value, label: host.name ?? OWN_NAME, icon: iconOf(host) }))}
      onPick={(index) =>
        all[index]?.show(screen.type === "start" ? { ...screen, folder: undefined } : screen)
      }
    />
  );
}
