import type { Option } from "./Menu";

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
