/** The two kinds of menu: one that picks a value, and one of actions. */

import { Menu } from "@base-ui/react/menu";
import { Check, ChevronDown, Ellipsis, type LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

export interface Option<Value> {
  value: Value;
  label: string;
  description?: string;
  icon?: LucideIcon;
  warning?: boolean;
}

export interface Action {
  label: string;
  icon: LucideIcon;
  run(): void;
}

export function OptionText({ label, description, icon: Icon, warning }: Omit<Option<unknown>, "value">) {
  return (
    <span className="option" data-warning={warning || undefined}>
      {Icon && <Icon />}
      <span>
        <span className="option-label">{label}</span>
        {description && <span className="option-description">{description}</span>}
      </span>
    </span>
  );
}

function Popup({ align, children }: { align: "start" | "end"; children: ReactNode }) {
  return (
    <Menu.Portal>
      <Menu.Positioner className="menu-place" align={align} sideOffset={4} collisionPadding={8}>
        <Menu.Popup className="menu">{children}</Menu.Popup>
      </Menu.Positioner>
    </Menu.Portal>
  );
}

function ActionItems({ actions }: { actions: Action[] }) {
  return actions.map(({ label, icon, run }) => (
    <Menu.Item key={label} className="menu-item" onClick={run}>
      <OptionText label={label} icon={icon} />
    </Menu.Item>
  ));
}

export interface PickerProps<Value> extends Omit<ComponentProps<"button">, "value"> {
  /** What is being picked. The trigger's name is this and its text. */
  label: string;
  value: Value;
  options: Option<Value>[];
  /** Not called for the value that is already selected. */
  onPick(value: Value): void;
  note?: ReactNode;
  actions?: Action[];
  align?: "start" | "end";
}

export function Picker<Value>(props: PickerProps<Value>) {
  const {
    label,
    value,
    options,
    onPick,
    note,
    actions,
    align = "start",
    className = "",
    children,
    ...trigger
  } = props;
  const selected = options.find((option) => option.value === value);
  return (
    <Menu.Root modal={false}>
      <Menu.Trigger className={`picker ${className}`} {...trigger}>
        <span className="visually-hidden">{label}: </span>
        {children ?? (
          <>
            {selected?.icon && <selected.icon />}
            <span className="truncate">{selected?.label}</span>
          </>
        )}
        <ChevronDown className="picker-arrow" />
      </Menu.Trigger>
      <Popup align={align}>
        <Menu.RadioGroup value={value} onValueChange={(picked: Value) => picked !== value && onPick(picked)}>
          {options.map(({ value, ...text }) => (
            <Menu.RadioItem
              key={String(value)}
              className="menu-item"
              value={value}
              label={text.label}
              closeOnClick
            >
              <OptionText {...text} />
              <Menu.RadioItemIndicator className="menu-check">
                <Check />
              </Menu.RadioItemIndicator>
            </Menu.RadioItem>
          ))}
        </Menu.RadioGroup>
        {actions && options.length > 0 && <Menu.Separator className="menu-rule" />}
        {actions && <ActionItems actions={actions} />}
        {note && <p className="menu-note">{note}</p>}
      </Popup>
    </Menu.Root>
  );
}

interface ActionMenuProps {
  label: string;
  actions: Action[];
  icon?: LucideIcon;
  className?: string;
  align?: "start" | "end";
}

export function ActionMenu({
  label,
  actions,
  icon: Icon = Ellipsis,
  className = "",
  align = "end",
}: ActionMenuProps) {
  return (
    <Menu.Root modal={false}>
      <Menu.Trigger className={`icon-button ${className}`} aria-label={label}>
        <Icon />
      </Menu.Trigger>
      <Popup align={align}>
        <ActionItems actions={actions} />
      </Popup>
    </Menu.Root>
  );
}
