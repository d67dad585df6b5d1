import { Minus, Plus } from "lucide-react";
import { useReins, useLocalSettings } from "../app/context";
import { FONT_SIZES, TERMINAL_THEMES, type TerminalTheme } from "../app/localSettings";
import { IconButton } from "../kit/IconButton";
import { Picker } from "../kit/Menu";
import { Setting } from "./Setting";

const THEMES = Object.entries(TERMINAL_THEMES).map(([value, label]) => ({
  value: value as TerminalTheme,
  label,
}));

export function TerminalSettings() {
  const { setLocalSetting } = useReins();
  const { terminalTheme, fontSize } = useLocalSettings((localSettings) => localSettings);
  return (
    <>
      <Setting name="Terminal colours" text="Some programs choose their own to suit, as they start.">
        <Picker
          label="Terminal colours"
          className="outlined"
          align="end"
          value={terminalTheme}
          options={THEMES}
          onPick={(theme) => setLocalSetting("terminalTheme", theme)}
        />
      </Setting>
      <Setting name="Terminal text size" text="For every terminal on this device.">
        <div className="setting-tools">
          <IconButton
            icon={Minus}
            label="Smaller"
            disabled={fontSize <= FONT_SIZES.least}
            onClick={() => setLocalSetting("fontSize", fontSize - 1)}
          />
          <output>{fontSize} px</output>
          <IconButton
            icon={Plus}
            label="Larger"
            disabled={fontSize >= FONT_SIZES.most}
            onClick={() => setLocalSetting("fontSize", fontSize + 1)}
          />
        </div>
      </Setting>
    </>
  );
}
