import { Folder, FolderOpen } from "lucide-react";
import { useApp, useLink } from "../app/context";
import { Picker } from "../kit/Menu";
import { withTilde } from "../kit/paths";
import { useFolderChooser } from "./useFolderChooser";

export function FolderPicker({
  folder,
  onPick,
}: {
  folder: string | undefined;
  onPick(folder: string): void;
}) {
  const projects = useApp((state) => state.projects);
  const home = useLink((link) => link.info?.home);
  const chooser = useFolderChooser(onPick);
  return (
    <>
      {folder === undefined ? (
        <button type="button" className="button" onClick={chooser.open}>
          <FolderOpen />
          Choose a folder…
        </button>
      ) : (
        <Picker
          label="Folder"
          className="outlined"
          value={folder}
          options={projects.map(({ path, name }) => ({
            value: path,
            label: name,
            description: withTilde(path, home),
            icon: Folder,
          }))}
          actions={[{ label: "Another folder…", icon: FolderOpen, run: chooser.open }]}
          onPick={onPick}
        />
      )}
      {chooser.dialog}
    </>
  );
}
