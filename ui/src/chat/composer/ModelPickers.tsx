import { useNarrow } from "../../app/media";
import type { Model, ModelChoice } from "../../generated/host";
import { useCan } from "../../host/useCan";
import { Picker } from "../../kit/Menu";

const capitalised = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

interface Props {
  models: Model[];
  choice: ModelChoice;
  /** The one in use, where none is picked. */
  model: string | null;
  choose(choice: ModelChoice): void;
  /** Where the models may not be known yet: asks for them, and says how that is going. */
  asking?: { onOpen(): void; note?: string };
}

export function ModelPickers({ models, choice, model, choose, asking }: Props) {
  const fixed = !useCan("set_chat_model");
  const narrow = useNarrow();
  if (models.length === 0 && !asking) return null;
  const effortsOf = (id: string | null) => models.find((model) => model.id === id)?.efforts ?? [];
  const current = choice.model ?? model;
  const efforts = effortsOf(current);
  return (
    <>
      <Picker
        {...asking}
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
