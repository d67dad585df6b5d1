/** Offers a project's first session the allow rules for its own checks. */

import { ListChecks, X } from "lucide-react";
import { Fragment } from "react";
import { useApp, useReins } from "../app/context";
import type { Session } from "../generated/host";
import { useCall } from "../host/useCall";
import { IconButton } from "../kit/IconButton";
import { steady } from "../kit/steady";
import { useKept } from "../pending/hooks";

export function StarterRules({ session: { id, project } }: { session: Session }) {
  const { run } = useReins();
  const [declined, setDeclined] = useKept(`starter rules ${project}`, false);
  const settings = useApp((state) => state.settings);
  const rules = useCall("starter_rules", declined ? null : { session: id }, settings).value;
  if (!rules?.length) return null;
  const changes = rules.map(
    (rule) => ({ type: "project_rule", project, change: { type: "add", kind: "allow", rule } }) as const,
  );
  return (
    <div ref={steady} className="callout wrapping" role="note" aria-label="This project's checks">
      <ListChecks />
      <p>
        Let agents run this project's checks without asking?
        {rules.map((rule, index) => (
          <Fragment key={rule}>
            {index ? ", " : " "}
            <code>{rule}</code>
          </Fragment>
        ))}
      </p>
      <button
        type="button"
        className="button small push-right"
        onClick={() => run("change_settings", { changes })}
      >
        Allow in this project
      </button>
      <IconButton icon={X} label="Keep asking" onClick={() => setDeclined(true)} />
    </div>
  );
}
