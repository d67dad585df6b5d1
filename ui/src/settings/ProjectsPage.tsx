import { Folder } from "lucide-react";
import { useApp, useLink } from "../app/context";
import { Empty } from "../kit/Empty";
import { projectName, splitPath, withTilde } from "../kit/paths";
import { ModeName } from "../modes/ModeName";
import { ModePicker } from "../modes/ModePicker";
import { useFolderChooser } from "../start/useFolderChooser";
import { ProjectSetup } from "../tasks/ProjectSetup";
import { ProjectTrust } from "../trust/ProjectTrust";
import { controlId, useChange, useSettings, useShared } from "./context";
import { ProjectAccounts } from "./ProjectAccounts";
import { ProjectMonitor } from "./ProjectMonitor";
import { Setting } from "./Setting";

export function ProjectsPage() {
  const settings = useSettings();
  const projects = useApp((state) => state.projects);
  const home = useLink((link) => link.info?.home);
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
          const name = projectName(projects, project);
          return (
            <Setting key={project} name={name} text={withTilde(project, home)}>
              <ProjectTrust folder={project} name={name} />
              <ProjectSetup project={project} name={name} />
              <ProjectMonitor project={project} name={name} />
              <ProjectMode project={project} name={name} />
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
      <ProjectAccounts projects={paths} />
      {chooser.dialog}
    </>
  );
}

/** A project with no mode of its own shows the one that it gets from a project around it. */
function ProjectMode({ project, name }: { project: string; name: string }) {
  const settings = useSettings();
  const change = useChange();
  const { logic } = useShared();
  const { [project]: own, ...others } = settings.projects;
  const [outer, inherited] = logic.decidingProject({ ...settings, projects: others }, project) ?? [];
  const outerName = outer && (splitPath(outer)[1] || outer);
  return (
    <ModePicker
      id={controlId("project", project)}
      label={`Permissions for ${name}`}
      className="outlined"
      align="end"
      value={own?.mode ?? null}
      onPick={(mode) => change({ type: "project_mode", project, mode })}
      inherit={{
        label: outerName ? `As ${outerName}` : "Default",
        description: outerName
          ? "Follows the project that this one is inside."
          : "Follows the settings for chats and agents.",
        onPick: () => change({ type: "project_mode", project, mode: null }),
      }}
    >
      {!own?.mode && inherited ? (
        <>
          <ModeName mode={inherited} />
          <span className="muted truncate">from {outerName}</span>
        </>
      ) : undefined}
    </ModePicker>
  );
}
