import { Folder } from "lucide-react";
import { useApp, useLink } from "../app/context";
import { Empty } from "../kit/Empty";
import { splitPath, withTilde } from "../kit/paths";
import { ModePicker } from "../modes/ModePicker";
import { useFolderChooser } from "../start/useFolderChooser";
import { ProjectSetup } from "../tasks/ProjectSetup";
import { ProjectTrust } from "../trust/ProjectTrust";
import { controlId, useChange, useSettings } from "./context";
import { Setting } from "./Setting";

export function ProjectsPage() {
  const settings = useSettings();
  const projects = useApp((state) => state.projects);
  const home = useLink((link) => link.info?.home);
  const change = useChange();
  const chooser = useFolderChooser(() => undefined);
  // The settings file can give a mode to a folder that is not in the sidebar.
  const paths = [...new Set([...projects.map(({ path }) => path), ...Object.keys(settings.projects)])];
  return (
    <>
      <p className="muted">
        A project's own mode comes before every other setting, for each new session in its folder.
      </p>
      <div className="card rows">
        {paths.map((project) => {
          const name = splitPath(project)[1] || project;
          return (
            <Setting key={project} name={name} text={withTilde(project, home)}>
              <ProjectTrust folder={project} name={name} />
              <ProjectSetup project={project} name={name} />
              <ModePicker
                id={controlId("project", project)}
                label={`Permissions for ${name}`}
                className="outlined"
                align="end"
                value={settings.projects[project]?.mode ?? null}
                onPick={(mode) => change({ type: "project_mode", project, mode })}
                inherit={{
                  label: "Default",
                  description: "Follows the settings for chats and agents.",
                  onPick: () => change({ type: "project_mode", project, mode: null }),
                }}
              />
            </Setting>
          );
        })}
        {paths.length === 0 && (
          <Empty
            icon={Folder}
            title="No projects yet"
            text="Add a folder, and you can give it a mode of its own."
          >
            <button className="button" onClick={chooser.open}>
              Add a project…
            </button>
          </Empty>
        )}
      </div>
      {chooser.dialog}
    </>
  );
}
