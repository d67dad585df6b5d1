/** A task, or a project's own folder: its title bar, its panes of sessions, and its changes. */

import { FileDiff, Files, GitBranch } from "lucide-react";
import { useCommand, useHint } from "../app/commands";
import { useApp, useLink, useReins, useView } from "../app/context";
import { Divider } from "../app/Divider";
import { focusedPane, isTool, keepTabs, panesOf, withTabs } from "../app/layout";
import { useMedia, useNarrow } from "../app/media";
import { TitleBar } from "../app/TitleBar";
import type { Task } from "../generated/host";
import { useCan } from "../host/useCan";
import { Boundary } from "../kit/Boundary";
import { IconButton } from "../kit/IconButton";
import { lazyView } from "../kit/lazy";
import { projectName, withTilde } from "../kit/paths";
import { goBack } from "../app/history";
import { RunControls } from "../running/RunControls";
import { StartScreen } from "../start/StartScreen";
import { TaskMenu } from "../tasks/TaskMenu";
import { TaskMode } from "../tasks/TaskMode";
import { TaskNews } from "../tasks/TaskNews";
import { TaskNotice } from "../tasks/TaskNotice";
import { titleOf, useSession } from "./describe";
import { Panes } from "./Panes";
import { SessionControls } from "./SessionControls";
import { ToolView, useHasTools, useToolCommands } from "./tools";

const ReviewPane = lazyView(async () => (await import("../review/ReviewPane")).ReviewPane);

const NO_TABS = withTabs([]);

export function Space({ id }: { id: string }) {
  const { view, perform } = useReins();
  const narrow = useNarrow();
  const roomy = useMedia("(min-width: 1100px)");
  const home = useLink((link) => link.info?.home);
  const task = useApp((state) => state.tasks.find((task) => task.id === id));
  const project = useApp(({ projects }) => projectName(projects, task?.project ?? id));
  const layout = useView((view) => view.layouts[id] ?? NO_TABS);
  const session = useSession(focusedPane(layout).active);
  const cover = useView((view) => (narrow ? view.cover : undefined));
  const reviews = useCan("watch_changes");
  const runs = useCan("run_script") && task?.state !== "removed" && task?.state !== "missing";
  // The review's tab takes the room of the pane that sums it up.
  const inReview = panesOf(layout).some(({ active }) => active === "review");
  const wanted = !inReview && (layout.changes ?? (roomy && task !== undefined));
  const changes = reviews && (narrow ? cover === "changes" : wanted);
  const changesKey = useHint("changes");
  const divided = panesOf(layout).length > 1;
  const showsTool = isTool(cover) || isTool(focusedPane(layout).active);
  const blank = !task && !session && !showsTool && (narrow || !divided);
  const folder = task?.folder ?? id;
  const hasTools = useHasTools();
  useToolCommands(id, folder);

  function toggleChanges() {
    if (narrow && changes) goBack(view);
    else if (narrow) view.setState({ cover: "changes" });
    else {
      const shown = inReview ? keepTabs(layout, (tab) => tab !== "review") : layout;
      view.getState().arrange(id, () => ({ ...shown, changes: !changes }), { focus: changes });
    }
  }
  useCommand("changes", toggleChanges, { offered: reviews && !blank });

  if (blank) return <StartScreen kind="chat" folder={id} />;

  const name = task?.name ?? (session ? titleOf(session) : project);
  // A task's title bar holds the task's mode, and with several panes each shows its own session's.
  const controlsAbove = !task && (narrow || !divided);
  return (
    <div className="space">
      <div className="space-main">
        <TitleBar
          title={task || narrow ? name : project}
          windowTitle={name}
          detail={task ? <Branch project={project} task={task} /> : narrow ? project : withTilde(id, home)}
        >
          {controlsAbove && session && (
            <SessionControls key={session.id} session={session} badge={session.surface === "terminal"} />
          )}
          {runs && <RunControls key={folder} folder={folder} task={task} />}
          {task && <TaskMode task={task} quiet={Boolean(session?.mode) && !cover} />}
          {task && <TaskMenu task={task} />}
          {hasTools && (
            <IconButton className="wide-only" icon={Files} label="Files" onClick={() => perform("files")} />
          )}
          {reviews && (
            <IconButton
              icon={FileDiff}
              label="Changes"
              title={`Changes ${changesKey ?? ""}`}
              aria-pressed={changes}
              onClick={toggleChanges}
            />
          )}
        </TitleBar>
        {task && <TaskNews task={task} />}
        {task && <TaskNotice task={task} />}
        {isTool(cover) ? (
          <ToolView tool={cover} folder={folder} task={task} />
        ) : narrow && changes ? (
          <Changes folder={folder} task={task} />
        ) : (
          <Panes space={{ id, folder, task, controlsAbove }} layout={layout} />
        )}
      </div>
      {!narrow && changes && <ChangesColumn folder={folder} task={task} />}
    </div>
  );
}

function Branch({ project, task }: { project: string; task: Task }) {
  return (
    <span className="task-branch" title={`${task.branch}, from ${task.base}`}>
      {project}
      <GitBranch />
      {task.branch === task.name ? `from ${task.base}` : task.branch}
    </span>
  );
}

interface ChangesProps {
  folder: string;
  task?: Task;
  width?: number;
}

function Changes({ folder, task, width }: ChangesProps) {
  return (
    <aside className="space-changes" style={{ width }}>
      <Boundary>
        <ReviewPane folder={folder} task={task} />
      </Boundary>
    </aside>
  );
}

function ChangesColumn(props: ChangesProps) {
  const { view } = useReins();
  const width = useView((view) => view.changesWidth);
  return (
    <>
      <Divider
        label="Width of the changes"
        direction="right"
        value={width}
        range={[280, Math.max(280, innerWidth - 560)]}
        perPixel={() => -1}
        onChange={(changesWidth) => view.setState({ changesWidth })}
      />
      <Changes {...props} width={width} />
    </>
  );
}
