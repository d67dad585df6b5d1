import { EDITORS, type Editor } from "../generated/host";
import { useKept } from "../pending/hooks";

/** The editor that this device opens files in. */
export function useEditor() {
  const [chosen, choose] = useKept("editor", "");
  const editor: Editor = EDITORS.find(({ value }) => value === chosen)?.value ?? "vscode";
  return { editor, label: EDITORS.find(({ value }) => value === editor)?.label, choose };
}
