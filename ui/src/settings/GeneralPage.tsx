import { Monitor, Moon, Sun } from "lucide-react";
import { useApp, useLink, useReins, useView } from "../app/context";
import type { Theme } from "../app/view";
import { NotificationSetting } from "../inbox/NotificationSetting";
import { CopyButton } from "../kit/Copy";
import type { Option } from "../kit/Menu";
import { withTilde } from "../kit/paths";
import { Segmented } from "../kit/Segmented";
import { Setting } from "./Setting";

const THEMES: Option<Theme>[] = [
  { value: "system", label: "System", icon: Monitor },
  { value: "light", label: "Light", icon: Sun },
  { value: "dark", label: "Dark", icon: Moon },
];

export function GeneralPage() {
  const { view } = useReins();
  const theme = useView((view) => view.theme);
  const file = useApp((state) => state.settings.file);
  const info = useLink((link) => link.info);
  return (
    <>
      <div className="card rows">
        <Setting name="Theme" text="For this device.">
          <Segmented label="Theme" value={theme} options={THEMES} onPick={view.getState().setTheme} />
        </Setting>
        <NotificationSetting />
        <Setting name="Keyboard shortcuts" text="Start, switch and answer sessions without the mouse.">
          <button className="button" onClick={() => view.setState({ shortcutsOpen: true })}>
            Show
          </button>
        </Setting>
        <Setting
          name="Settings file"
          text={
            <>
              You can also edit <code>{withTilde(file, info?.home)}</code> by hand. Changes apply when you
              save it.
            </>
          }
        >
          <CopyButton text={file} label="Copy path" caption="Copy path" />
        </Setting>
      </div>
      <p className="muted">Reins {info?.version}</p>
    </>
  );
}
