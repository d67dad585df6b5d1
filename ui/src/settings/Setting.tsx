import type { ReactNode } from "react";

/** A named setting, with its control at the end of the line. */
export function Setting({ name, text, children }: { name: string; text: ReactNode; children?: ReactNode }) {
  return (
    <div className="setting">
      <div>
        <h3>{name}</h3>
        <p className="muted">{text}</p>
      </div>
      {children}
    </div>
  );
}

/** A control in a form, after its name. */
export function Labelled({ name, children }: { name: string; children: ReactNode }) {
  return (
    <div className="labelled">
      <span>{name}</span>
      <div>{children}</div>
    </div>
  );
}
