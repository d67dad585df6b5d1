import { useId } from "react";
import type { Option } from "./Menu";

interface Props<Value> {
  label: string;
  value: Value;
  options: Option<Value>[];
  onPick(value: Value): void;
}

/** A few short choices, all in view. */
export function Segmented<Value>({ label, value, options, onPick }: Props<Value>) {
  const name = useId();
  return (
    <div className="segmented" role="radiogroup" aria-label={label}>
      {options.map((option) => (
        <label key={option.label}>
          <input
            type="radio"
            className="covering"
            name={name}
            checked={option.value === value}
            onChange={() => onPick(option.value)}
          />
          {option.icon && <option.icon />}
          {option.label}
        </label>
      ))}
    </div>
  );
}

const ON_OFF = [
  { value: true, label: "On" },
  { value: false, label: "Off" },
];

export function OnOff(props: Omit<Props<boolean>, "options">) {
  return <Segmented {...props} options={ON_OFF} />;
}
