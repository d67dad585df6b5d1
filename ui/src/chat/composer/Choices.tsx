/** What the next turn runs with: its mode, model and effort, beside what the chat has used so far. */

import { memo } from "react";
import { useReins } from "../../app/context";
import { useNarrow } from "../../app/media";
import type { ChatState, ModelChoice, Session } from "../../generated/host";
import { useCan } from "../../host/useCan";
import { Picker } from "../../kit/Menu";
import { SessionMode } from "../../modes/SessionMode";
import { useChatView } from "../store";
import { UsageMeter } from "./UsageMeter";

const capitalised = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

export const Choices = memo(function Choices({ session }: { session: Session }) {
  const state = useChatView((view) => view.transcript.state);
  return (
    <div className="choices">
      {session.mode && <SessionMode session={session} mode={session.mode} variant="pill" />}
      {state && state.models.length > 0 && <ModelPickers session={session.id} state={state} />}
      {state?.usage && <UsageMeter usage={state.usage} />}
    </div>
  );
});

function ModelPickers({ session, state: { models, choice, model } }: { session: string; state: ChatState }) {
  const { run } = useReins();
  const fixed = !useCan("set_chat_model");
  const narrow = useNarrow();
  const choose = (choice: ModelChoice) => run("set_chat_model", { session, choice });
  const effortsOf = (id: string | null) => models.find((model) => model.id === id)?.efforts ?? [];
  const current = choice.model ?? model;
  const efforts = effortsOf(current);
  return (
    <>
      <Picker
        label="Model"
        fixed={fixed}
        value={current}
        options={models.map(({ id, name, description }) => ({ value: id, label: name, description }))}
        onPick={(id) =>
          choose({ model: id, effort: effortsOf(id).find((effort) => effort === choice.effort) ?? null })
        }
      >
        <span className="truncate">
          {models.find(({ id }) => id === current)?.name ?? current ?? "Default model"}
        </span>
      </Picker>
      {efforts.length > 0 && (
        <Picker
          label="Effort"
          fixed={fixed}
          value={choice.effort}
          options={[
            { value: null, label: "Default effort" },
            ...efforts.map((effort) => ({ value: effort, label: capitalised(effort) })),
          ]}
          onPick={(effort) => choose({ model: choice.model, effort })}
        >
          <span className="truncate">
            {choice.effort ? capitalised(choice.effort) : narrow && !fixed ? "Effort" : "Default effort"}
          </span>
        </Picker>
      )}
    </>
  );
}
