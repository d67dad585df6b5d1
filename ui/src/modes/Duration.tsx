import { useState } from "react";
import { Form } from "../kit/Form";
import { Modal } from "../kit/Modal";
import { Segmented } from "../kit/Segmented";

const UNITS = [
  { value: 1, label: "Minutes" },
  { value: 60, label: "Hours" },
];

/** Asks how long Full access is to last. */
export function Duration({ onPick, onClose }: { onPick(minutes: number): void; onClose(): void }) {
  const [amount, setAmount] = useState("10");
  const [unit, setUnit] = useState(1);
  const minutes = Math.round(Number(amount) * unit);
  const valid = minutes >= 1;
  return (
    <Modal title="Full access for how long?" onClose={onClose}>
      <Form
        onSubmit={() => {
          onClose();
          onPick(minutes);
        }}
      >
        <div className="duration">
          <input
            className="input"
            aria-label="How long"
            aria-invalid={!valid}
            inputMode="decimal"
            maxLength={4}
            data-autofocus
            value={amount}
            onFocus={(event) => event.target.select()}
            onChange={(event) => setAmount(event.target.value)}
          />
          <Segmented label="Unit" value={unit} options={UNITS} onPick={setUnit} />
        </div>
        <p className={valid ? "muted" : "field-error"} role="status">
          {valid
            ? "Then the session falls back by itself. Your deny and ask rules hold throughout."
            : "Give a number that comes to at least a minute."}
        </p>
        <footer>
          <button className="button danger" disabled={!valid}>
            Give Full access
          </button>
        </footer>
      </Form>
    </Modal>
  );
}
