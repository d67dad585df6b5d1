/** The one picker of modes: in Settings, before a session starts, in a chat's pill and in the title bar. */

import { CornerDownRight } from "lucide-react";
import { useApp, useReins } from "../app/context";
import { MODES, type LaunchMode, type PermissionMode } from "../generated/host";
import { Picker, type Option, type PickerProps } from "../kit/Menu";
import { describeMode } from "./describe";
import { ModeName } from "./ModeName";

interface Props extends Omit<PickerProps<LaunchMode | null>, "options" | "onPick"> {
  /** The modes on offer; all of them if absent. */
  modes?: PermissionMode[];
  /** False where Ask is only the agent's own default. */
  asks?: boolean;
  onPick(mode: PermissionMode): void;
  /** Offers making no choice, which is the value `null`. */
  inherit?: { label: string; description: string; onPick(): void };
}

export function ModePicker({ modes, asks = true, onPick, inherit, children, ...picker }: Props) {
  // A mode that this version does not know is shown as Ask, and picking Ask must then replace it.
  const warned = useApp(({ settings }) => settings.warnings.length > 0);
  const { remote } = useReins().platform;
  const again = picker.value === "ask" && (warned || remote !== undefined);
  const options: Option<LaunchMode | null>[] = MODES.filter(
    ({ value }) => modes?.includes(value) ?? true,
  ).map(({ value }) => ({ value, ...describeMode(value, { enforced: asks }) }));
  if (inherit)
    options.unshift({
      value: null,
      label: inherit.label,
      description: inherit.description,
      icon: CornerDownRight,
    });
  return (
    <Picker
      again={again}
      {...picker}
      options={options}
      onPick={(mode) => (mode === null ? inherit?.onPick() : mode !== "custom" && onPick(mode))}
    >
      {children ?? (picker.value && <ModeName mode={picker.value} enforced={asks} />)}
    </Picker>
  );
}
