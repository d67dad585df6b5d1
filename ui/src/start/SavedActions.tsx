import { Zap } from "lucide-react";
import { useApp } from "../app/context";
import type { SavedAction } from "../generated/host";

interface Props {
  chosen: string | undefined;
  /** With nothing, when the chosen action is pressed again. */
  onChoose(name?: string, action?: SavedAction): void;
}

/** Choosing an action fills the form in, so that its mode is seen before it runs. */
export function SavedActions({ chosen, onChoose }: Props) {
  const actions = useApp((state) => state.settings.settings.actions);
  const agents = useApp((state) => state.agents);
  const args = chosen === undefined ? undefined : actions[chosen]?.args;
  if (Object.keys(actions).length === 0) return null;
  return (
    <div className="saved-actions" role="group" aria-label="Saved actions">
      {Object.entries(actions).map(([name, action]) => {
        const available = agents.some(
          ({ info, presence }) => info.id === action.agent && presence.type !== "missing",
        );
        return (
          <button
            key={name}
            type="button"
            className="button"
            aria-pressed={name === chosen}
            disabled={!available}
            title={available ? action.prompt : `Its agent, ${action.agent}, is not installed.`}
            onClick={() => (name === chosen ? onChoose() : onChoose(name, action))}
          >
            <Zap />
            {name}
          </button>
        );
      })}
      {args && (
        <p className="muted">
          With its own arguments: <code>{args}</code>
        </p>
      )}
    </div>
  );
}
