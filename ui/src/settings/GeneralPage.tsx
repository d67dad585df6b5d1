import { Monitor, Moon, Sun } from "lucide-react";
import { useApp, useLink, useReins, useLocalSettings } from "../app/context";
import type { Theme } from "../app/localSettings";
import { useEditor } from "../files/editors";
import { EDITORS } from "../generated/host";
import { useCan } from "../host/useCan";
import { NotificationSetting } from "../inbox/NotificationSetting";
import { CopyButton } from "../kit/Copy";
import { Picker, type Option } from "../kit/Menu";
import { withTilde } from "../kit/paths";
import { Segmented } from "../kit/Segmented";
import { Setting } from "./Setting";
import { TerminalSettings } from "./TerminalSettings";

const THEMES: Option<Theme>[] = [
  { value: "system", label: "System", icon: Monitor },
  { value: "light", label: "Light", icon: Sun },
  { value: "dark", label: "Dark", icon: Moon },
];

export function GeneralPage() {
  const { setLocalSetting, platform } = useReins();
  const { editor, choose } = useEditor();
  const theme = useLocalSettings((localSettings) => localSettings.theme);
  const file = useApp((state) => state.settings.file);
  const info = useLink((link) => link.info);
  const editable = useCan("change_settings");
  return (
    <>
      <div className="card rows">
        <Setting name="Theme" text="For this device.">
          <Segmented
            label="Theme"
            value={theme}
            options={THEMES}
            onPick={(theme) => setLocalSetting("theme", theme)}
          />
        </Setting>
        <TerminalSettings />
        {platform.openEditor && (
          <Setting
            name="Editor"
            text="Where files open outside Reins. For another host, it connects by SSH itself."
          >
            <Picker
              className="outlined"
              label="Editor"
              align="end"
              value={editor}
              options={EDITORS}
              onPick={choose}
            />
          </Setting>
        )}
        <NotificationSetting />
        {editable && (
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
        )}
      </div>
      <p className="muted">Reins {info?.version}</p>
    </>
  );
}
