/** The two kinds of menu: one that picks a value, and one of actions. At phone width both are drawers. */

import { Menu } from "@base-ui/react/menu";
import { Check, ChevronDown, Ellipsis, type LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { useNarrow } from "../app/media";
import { usePaletteActions } from "../palette/actions";
import { MenuSheet } from "./MenuSheet";
import { OptionText } from "./OptionText";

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
  return actions.map(({ run, ...text }) => (
    <Menu.Item key={text.label} className="menu-item" onClick={run}>
      <OptionText {...text} />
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
  /** Whether picking the present value counts as a pick. */
  again?: boolean;
  note?: ReactNode;
  onOpen?(): void;
  actions?: Action[];
  align?: "start" | "end";
  /** Shows the value, and offers no choice. */
  fixed?: boolean;
}

export function Picker<Value>(props: PickerProps<Value>) {
  const {
    label,
    value,
    options,
    onPick: take,
    again,
    note,
    onOpen,
    actions,
    align = "start",
    className = "",
    fixed,
    children,
    ...rest
  } = props;
  const onPick = (picked: Value) => (again || picked !== value) && take(picked);
  const selected = options.find((option) => option.value === value);
  const narrow = useNarrow();
  const trigger = {
    ...rest,
    className: `picker ${className}`,
    children: (
      <>
        <span className="visually-hidden">{label}: </span>
        {children ?? (
          <>
            {selected?.icon && <selected.icon />}
            <span className="truncate">{selected?.label}</span>
          </>
        )}
        {!fixed && <ChevronDown className="picker-arrow" />}
      </>
    ),
  };
  if (fixed)
    return (
      <span className={trigger.className} title={trigger.title}>
        {trigger.children}
      </span>
    );
  if (narrow) return <MenuSheet {...{ label, trigger, value, options, onPick, actions, note, onOpen }} />;
  return (
    <Menu.Root modal={false} onOpenChange={(open) => open && onOpen?.()}>
      <Menu.Trigger {...trigger} />
      <Popup align={align}>
        <Menu.RadioGroup value={value} onValueChange={onPick}>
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
  /** With this, which names what they act on, the actions are in the palette too. */
  about?: string;
  icon?: LucideIcon;
  className?: string;
  align?: "start" | "end";
}

export function ActionMenu({
  label,
  actions,
  about,
  icon: Icon = Ellipsis,
  className = "",
  align = "end",
}: ActionMenuProps) {
  usePaletteActions(about, actions);
  const narrow = useNarrow();
  const trigger = { className: `icon-button ${className}`, "aria-label": label, children: <Icon /> };
  if (actions.length === 0) return null;
  if (narrow) return <MenuSheet label={label} trigger={trigger} actions={actions} />;
  return (
    <Menu.Root modal={false}>
      <Menu.Trigger {...trigger} />
      <Popup align={align}>
        <ActionItems actions={actions} />
      </Popup>
    </Menu.Root>
  );
}
