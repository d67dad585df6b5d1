import { useKept } from "../pending/hooks";
import { Form } from "./Form";
import { Modal } from "./Modal";

interface Props {
  title: string;
  label: string;
  /** The key under which the typed text is kept. */
  kept: string;
  name: string;
  onRename(name: string): unknown;
  onClose(): void;
}

export function RenameDialog({ title, label, kept, name, onRename, onClose }: Props) {
  const [typed, setTyped] = useKept<string | undefined>(kept, undefined);
  const text = typed ?? name;
  function close() {
    setTyped(undefined);
    onClose();
  }
  return (
    <Modal title={title} onClose={close}>
      <Form
        onSubmit={() => {
          close();
          onRename(text.trim());
        }}
      >
        <input
          className="input"
          aria-label={label}
          data-autofocus
          value={text}
          onFocus={(event) => event.target.select()}
          onChange={(event) => setTyped(event.target.value)}
        />
        <footer>
          <button className="button primary" disabled={!text.trim()}>
            Rename
          </button>
        </footer>
      </Form>
    </Modal>
  );
}
