//! The one table of commands. The host's dispatch, the Tauri commands and the TypeScript client are all
//! made from it, by handing [`command_table!`](crate::command_table) a macro to call with its rows.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{
    PermissionMode,
    app::{FolderListing, HostInfo, Project},
    chat::{Answer, Image, Item, ModelChoice, Offer, QueueChange},
    comparison::{ChangedPath, Comparison, HunkRange, ReviewScope, ScopeChoice, ScopeFiles},
    device::{DeviceAccess, DeviceId, DeviceList, OwnDevice, Pairing, PushTarget},
    doctor::DoctorReport,
    editor::Editor,
    import::{ImportPreview, ImportRequest},
    inbox::InboxItem,
    launch::{Launch, LaunchRequest},
    log::{LogEntry, LogFilter, SuggestedRule},
    past::PastSessions,
    pull_request::{
        Feedback, Linked, MergeMethod, Proposal, PullRequest, PullRequestDetails, PullRequestText,
    },
    review::{Changes, FileDiff, Merge, Update},
    rewind::{Before, Rewind, RewindRequest},
    rules::{Checked, ProjectRules, RuleChange},
    search::Hit,
    session::{Session, SessionId, Surface},
    settings::{SettingsChange, SettingsState},
    task::{Bases, Port, ProjectFile, Task, TaskId},
    terminal::{TerminalColours, TerminalSize},
    trust::{OfferedRules, Trust},
    turn::Turn,
    usage::UsageReport,
    wire::{LinkId, StreamId},
    worker::ChatReport,
    workspace::{FolderEntries, MergedText, PathLink},
};

/// What a caller is trusted with. Each level includes those before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Access {
    /// All that a process inside an agent's session gets.
    Agent,
    View,
    Approve,
    Control,
    /// The person at this machine. No paired device gets it, so none can let itself or another in.
    Owner,
}

/// A command's parameters.
pub trait Command: Serialize + DeserializeOwned {
    const NAME: &'static str;
    const ACCESS: Access;
    type Result: Serialize + DeserializeOwned;
}

/// Each row is `Access name: Params { fields } -> Result;`.
#[macro_export]
macro_rules! command_table {
    ($rows:ident) => {
        $rows! {
            /// The handshake. With `link`, that page's earlier connection is ended.
            Agent hello: Hello { protocol: u32, link: Option<LinkId> } -> HostInfo;
            /// Streams `AppEvent`s.
            View watch_app: WatchApp { stream: StreamId } -> ();
            View unwatch: Unwatch { stream: StreamId } -> ();
            /// Opens the web UI on loopback and returns its link. No port: any free one.
            Owner serve_web: ServeWeb { port: Option<u16> } -> String;
            /// Returns once every agent has ended; the host then exits.
            Owner stop_host: StopHost {} -> ();
            /// From `reins relay`: the socket of the agent that ssh forwards, for as long as this connection lasts.
            Owner offer_ssh_agent: OfferSshAgent { socket: String } -> ();
            Control finish_onboarding: FinishOnboarding {} -> ();
            /// Reads the login shell's environment again, and looks for agents in it.
            Control detect_agents: DetectAgents {} -> ();
            /// Has each installed agent asked whether it is signed in. The answers follow in the list of agents.
            Control check_sign_in: CheckSignIn {} -> ();
            /// Tries the modes and the gate on the installed agents, in a throwaway home. Takes some seconds.
            Control run_doctor: RunDoctor {} -> DoctorReport;

            /// Opens a code, which ends the one before. Fails, and says why, if the host cannot listen.
            Owner start_pairing: StartPairing { access: DeviceAccess, seconds: Option<u32> } -> Pairing;
            /// Ends the code that is meant for this device, if it is still open.
            Owner cancel_pairing: CancelPairing { device: DeviceId } -> ();
            Owner list_devices: ListDevices {} -> DeviceList;
            /// Streams `DeviceList`s.
            Owner watch_devices: WatchDevices { stream: StreamId } -> ();
            /// Closes its sockets.
            Owner set_device_access: SetDeviceAccess { device: DeviceId, access: DeviceAccess } -> ();
            Owner rename_device: RenameDevice { device: DeviceId, name: String } -> ();
            Owner revoke_device: RevokeDevice { device: DeviceId } -> ();
            /// A window says that it is being used, or has lost the focus. Push waits for someone who is there.
            Owner report_presence: ReportPresence { present: bool } -> ();
            View get_own_device: GetOwnDevice {} -> OwnDevice;
            /// For the device that calls. No target: no push.
            View set_push_target: SetPushTarget { target: Option<PushTarget> } -> ();

            /// Here and in `watch_app`, a device gets masks in place of the values of variables.
            Control get_settings: GetSettings {} -> SettingsState;
            /// Applies all of the changes in one write, or none.
            Control change_settings: ChangeSettings { changes: Vec<SettingsChange> } -> SettingsState;
            Control explain_launch: ExplainLaunch { request: LaunchRequest } -> Launch;
            /// Those of the named variables that agents inherit, for previews.
            Control read_variables: ReadVariables { names: Vec<String> } -> BTreeMap<String, String>;
            /// Those of the files that Arguments name by an absolute path and that can be read, for previews.
            Control read_launch_files: ReadLaunchFiles { paths: Vec<String> } -> BTreeMap<String, String>;

            /// Fails with `not_found` where there is no profile.
            Control preview_orca: PreviewOrca { request: ImportRequest } -> ImportPreview;
            /// Refused unless the preview is still the one that was shown.
            Control import_orca: ImportOrca { request: ImportRequest, shown: ImportPreview } -> ();

            Control list_projects: ListProjects {} -> Vec<Project>;
            Control add_project: AddProject { path: String } -> Project;
            /// Deletes its sessions and tasks too, once the warning of that is `accepted`. Its folder is not touched.
            Control remove_project: RemoveProject { path: String, accepted: Option<String> } -> ();
            /// An empty name gives it its folder's again.
            Control rename_project: RenameProject { path: String, name: String } -> ();
            /// No path: the home folder.
            Control list_folders: ListFolders { path: Option<String> } -> FolderListing;
            /// The top of the git checkout that holds the folder, or else the folder.
            Control find_repository: FindRepository { folder: String } -> String;
            /// The best matches among a project's files and folders, as relative paths.
            Control find_files: FindFiles { folder: String, query: String } -> Vec<String>;

            View list_tasks: ListTasks {} -> Vec<Task>;
            /// Fails, and says why, where no task can be made.
            Control list_bases: ListBases { folder: String } -> Bases;
            /// Makes a branch and a worktree in the folder's project. With no name, the prompt gives one.
            /// No base: what the project has checked out. With `branch`, it works on that one, which may be a remote's.
            Control create_task: CreateTask {
                folder: String,
                name: Option<String>,
                prompt: Option<String>,
                base: Option<String>,
                branch: Option<String>,
                mode: Option<PermissionMode>
            } -> Task;
            /// Its branch follows, if that was named after it and has not been pushed.
            Control rename_task: RenameTask { task: TaskId, name: String } -> Task;
            /// Fetches, removes the project's merged tasks with their branches, and returns them.
            Control clear_merged: ClearMerged { folder: String } -> Vec<Task>;
            Control dismiss_notice: DismissNotice { task: TaskId } -> ();
            /// Changes the mode of all of its sessions too. With no mode, they keep theirs.
            Control set_task_mode: SetTaskMode { task: TaskId, mode: Option<PermissionMode> } -> ();
            /// Unforced, it fails with `unmerged` where the task has work that its base lacks.
            Control remove_task: RemoveTask { task: TaskId, force: bool } -> Task;
            /// Brings back a task that is removed or missing.
            Control restore_task: RestoreTask { task: TaskId } -> Task;
            /// Deletes a removed task's files and sessions for good.
            Control delete_task: DeleteTask { task: TaskId } -> ();
            Control run_setup: RunSetup { task: TaskId } -> ();
            /// Returns once the task's set-up has ended.
            View await_setup: AwaitSetup { task: TaskId } -> Task;
            /// Stops a set-up that is running, and forgets how it went.
            Control dismiss_setup: DismissSetup { task: TaskId } -> ();
            /// Runs a script of the folder's project in a terminal there. One that is running already is returned.
            Control run_script: RunScript { folder: String, name: String, size: Option<TerminalSize> } -> Session;
            /// Those that the sessions in the folder, or below it, listen on.
            Control list_ports: ListPorts { folder: String } -> Vec<Port>;
            /// Streams that list.
            Control watch_ports: WatchPorts { stream: StreamId, folder: String } -> ();
            Control get_project_file: GetProjectFile { project: String } -> ProjectFile;
            Control set_project_file: SetProjectFile { project: String, file: ProjectFile } -> ProjectFile;

            /// In a task's folder, against its base; elsewhere, against the last commit.
            Control list_changes: ListChanges { folder: String } -> Changes;
            /// `path` and `from` are those of a `Change`.
            Control read_diff: ReadDiff { folder: String, path: String, from: Option<String> } -> FileDiff;
            /// Streams `ChangesEvent`s.
            Control watch_changes: WatchChanges { stream: StreamId, folder: String } -> ();
            /// Takes a file out of the changes, and returns the id of the `Discard`.
            Control discard_file: DiscardFile { folder: String, path: String, scope: Option<ReviewScope> } -> String;
            /// Here and below, `accepted` is the message of an `unconfirmed` error that the person has agreed to.
            Control undo_discard: UndoDiscard { folder: String, discard: String, accepted: Option<String> } -> ();
            /// Commits everything, untracked files too.
            Control commit_changes: CommitChanges { folder: String, message: String, accepted: Option<String> } -> ();
            /// Commits these files and folders alone. Their paths are from the top of the checkout.
            Control commit_files: CommitFiles {
                folder: String,
                paths: Vec<String>,
                message: String,
                accepted: Option<String>
            } -> ();
            /// Has an agent write the message for these uncommitted files, or for all. No agent: the folder's latest.
            Control draft_commit: DraftCommit { folder: String, paths: Option<Vec<String>>, agent: Option<String> } -> String;
            /// As `draft_commit`, for all of a task's changes.
            Control draft_squash: DraftSquash { task: TaskId, agent: Option<String> } -> String;
            /// Returns the remote branch. A task keeps the link that the remote prints.
            Control push_branch: PushBranch { folder: String, accepted: Option<String> } -> String;
            /// Into its base. With a message, it commits first. With conflicts, the base is not changed.
            Control merge_task: MergeTask { task: TaskId, message: Option<String>, accepted: Option<String> } -> Merge;
            /// As `merge_task`, but the base gets one commit, with this message.
            Control squash_task: SquashTask { task: TaskId, message: String, accepted: Option<String> } -> Merge;
            /// Fetches, and merges the base into the task. Conflicts are left in its files. During a merge, it reports
            /// that one's.
            Control update_from_base: UpdateFromBase { task: TaskId } -> Update;
            /// Fetches, and rebases the task on its base. With conflicts, nothing is changed.
            Control rebase_task: RebaseTask { task: TaskId, accepted: Option<String> } -> Update;
            /// Gives up the merge under way. The files that were edited for it are kept as `Discard`s.
            Control abort_merge: AbortMerge { folder: String } -> ();
            /// One message to the agent of a chat or a terminal, which is started if need be.
            Control tell_agent: TellAgent { session: SessionId, text: String } -> ();

            /// The issue or pull request that a link leads to.
            Control read_link: ReadLink { link: String } -> Linked;
            /// As `create_task`, for an issue or on a pull request's branch. No name: from its title, or that branch.
            Control create_linked_task: CreateLinkedTask {
                folder: String,
                link: String,
                name: Option<String>,
                base: Option<String>,
                mode: Option<PermissionMode>
            } -> Task;
            /// Lets the project's trust reach into a task that holds a stranger's code, and sets the task up.
            Control trust_fork: TrustFork { task: TaskId } -> Task;
            /// Says that somebody is looking. Tasks' pull requests are read again, unless that was done lately.
            View refresh_pull_requests: RefreshPullRequests {} -> ();
            /// Asks GitHub now. Null: the task has none.
            Control read_pull_request: ReadPullRequest { task: TaskId } -> Option<PullRequestDetails>;
            Control propose_pull_request: ProposePullRequest { task: TaskId } -> Proposal;
            /// Has an agent write the title, and fill in `body`. No agent: the task's latest.
            Control draft_pull_request: DraftPullRequest { task: TaskId, body: String, agent: Option<String> } -> PullRequestText;
            /// Pushes first, and with a message commits before that. No title or body: the proposal's.
            Control create_pull_request: CreatePullRequest {
                task: TaskId,
                title: Option<String>,
                body: Option<String>,
                draft: bool,
                commit_message: Option<String>,
                accepted: Option<String>
            } -> PullRequest;
            /// A message for an agent, with the logs or the comments as quoted data.
            Control read_feedback: ReadFeedback { task: TaskId, about: Feedback } -> String;
            /// Returns once the checks of the last push have ended, or none has appeared for a minute.
            Control await_checks: AwaitChecks { task: TaskId } -> PullRequest;
            /// True for the first caller after a task's checks have ended, so that one window of many announces that.
            View claim_checks: ClaimChecks { task: TaskId } -> bool;
            Control mark_pull_request_ready: MarkPullRequestReady { task: TaskId } -> PullRequest;
            /// Refused unless it is still at the commit `head`. No method: the person's usual one.
            Control merge_pull_request: MergePullRequest {
                task: TaskId,
                method: Option<MergeMethod>,
                head: Option<String>,
                accepted: Option<String>
            } -> PullRequest;
            /// After the merge: removes the task, and deletes its branch here and on GitHub. Says what was done.
            Control tidy_pull_request: TidyPullRequest { task: TaskId } -> String;

            View list_sessions: ListSessions {} -> Vec<Session>;
            /// The bytes of memory that each running session's process tree uses, measured now.
            View read_memory: ReadMemory {} -> BTreeMap<SessionId, u64>;
            /// Adds the folder as a project, records the session's mode and starts its process.
            /// With a task, it runs in that task's folder instead. A folder inside a task joins that task.
            Control create_session: CreateSession {
                folder: String,
                task: Option<TaskId>,
                agent: String,
                account: Option<String>,
                surface: Surface,
                mode: Option<PermissionMode>,
                prompt: Option<String>,
                own_args: Option<String>,
                size: Option<TerminalSize>,
                without_gate: Option<bool>
            } -> Session;
            /// Starts the process again, in the session's own mode, if it is not running.
            Control start_session: StartSession { session: SessionId } -> ();
            /// Returns once the whole process tree has ended.
            Control stop_session: StopSession { session: SessionId } -> ();
            /// Stops it, and deletes it with its transcript.
            Control remove_session: RemoveSession { session: SessionId } -> ();
            Control rename_session: RenameSession { session: SessionId, title: String } -> ();
            Approve mark_read: MarkRead { session: SessionId } -> ();
            /// A running terminal is restarted, on the same conversation if it has one.
            Control set_session_mode: SetSessionMode { session: SessionId, mode: PermissionMode } -> ();
            /// Full access for so many minutes or, with none, until the end of the next turn.
            Control allow_full_access: AllowFullAccess { session: SessionId, minutes: Option<u32> } -> ();
            /// After `gate_missing`: lets the session start though its hook cannot be verified, and starts it.
            Control waive_gate: WaiveGate { session: SessionId } -> ();

            /// Takes the input of an agent's hook, and returns the hook's output.
            Agent hook: Hook { input: String } -> String;
            /// What the gate would decide. No mode: the one that a new session in the folder would get.
            Agent check_call: CheckCall { folder: String, mode: Option<PermissionMode>, tool: String, subject: String } -> Checked;
            View list_inbox: ListInbox {} -> Vec<InboxItem>;
            /// Streams `InboxEvent`s.
            View watch_inbox: WatchInbox { stream: StreamId } -> ();
            /// The first answer wins; a later one fails with `already_answered`.
            Approve answer_request: AnswerRequest { session: SessionId, position: u32, answer: Answer } -> ();
            /// Whether saving these allow rules would spare a call like this open request's.
            Control would_allow: WouldAllow { session: SessionId, position: u32, rules: Vec<String> } -> bool;
            /// True for the first caller only, so that one window of many announces a request. With no `position`,
            /// it is about the end of the session's last turn.
            View claim_notification: ClaimNotification { session: SessionId, position: Option<u32> } -> bool;
            Control get_project_rules: GetProjectRules { folder: String } -> ProjectRules;
            Control change_project_rules: ChangeProjectRules { folder: String, changes: Vec<RuleChange> } -> ProjectRules;
            Control suggest_rules: SuggestRules {} -> Vec<SuggestedRule>;
            /// For a project's first session: allow rules for its own test, lint and build commands.
            Control starter_rules: StarterRules { session: SessionId } -> Vec<String>;
            /// Newest first.
            View read_log: ReadLog { filter: LogFilter } -> Vec<LogEntry>;
            /// Streams `LogEvent`s.
            View watch_log: WatchLog { stream: StreamId } -> ();

            /// Starts a chat as a worker of the agent that calls. No agent: its own. Waits for the person if need be.
            Agent start_worker: StartWorker {
                agent: Option<String>,
                prompt: String,
                mode: Option<PermissionMode>,
                own_task: bool
            } -> ChatReport;
            Agent list_workers: ListWorkers {} -> Vec<ChatReport>;
            /// For the person, any chat. For an agent, its own worker, which is as unattended as it is itself.
            Agent message_chat: MessageChat { session: SessionId, text: String, unattended: bool } -> ChatReport;
            /// Returns once that chat has nothing left to do, or after so many seconds.
            Agent await_chat: AwaitChat { session: SessionId, seconds: Option<u32> } -> ChatReport;
            Agent read_worker_diff: ReadWorkerDiff { session: SessionId, path: Option<String> } -> String;

            /// What the folder would run or allow. An `AppEvent::Projects` says when to ask again.
            Control get_trust: GetTrust { folder: String } -> Trust;
            /// `shown` holds the ids of the content that the person saw. Refused if there is now any other.
            Control trust_project: TrustProject { folder: String, shown: Vec<String> } -> Trust;
            Control revoke_trust: RevokeTrust { folder: String } -> Trust;
            /// The agent's own allow rules, from the session's arguments and the user's configuration.
            Control list_allowed: ListAllowed { session: SessionId } -> Vec<String>;
            Control list_offered_rules: ListOfferedRules {} -> Vec<OfferedRules>;

            /// Streams `ChatEvent`s. `since` is the revision that the viewer already has.
            View watch_chat: WatchChat { stream: StreamId, session: SessionId, since: Option<u64> } -> ();
            /// The page of items that ends just before a position.
            View earlier_items: EarlierItems { session: SessionId, before: u32 } -> Vec<Item>;
            View whole_item: WholeItem { session: SessionId, position: u32 } -> Item;
            /// Items of any chat that hold all of the query's words, newest first.
            View search_chats: SearchChats { query: String, limit: u32 } -> Vec<Hit>;
            /// Queues a message, clears a draft that equals it, and returns its id. Starts the agent if need be.
            /// With `now` it joins the turn under way.
            Control send_message: SendMessage {
                session: SessionId,
                text: String,
                images: Vec<String>,
                unattended: bool,
                verbatim: Option<bool>,
                now: Option<bool>
            } -> String;
            Control unqueue_message: UnqueueMessage { session: SessionId, message: String } -> ();
            Control change_queued: ChangeQueued { session: SessionId, message: String, change: QueueChange } -> ();
            Control resume_queue: ResumeQueue { session: SessionId } -> ();
            /// At a usage limit: tells the agent to go on once that has been reset. A stop calls it off.
            Control resume_at_reset: ResumeAtReset { session: SessionId } -> ();
            /// Of so many days, in a time zone that is so far ahead of UTC.
            Control read_usage: ReadUsage { days: u32, ahead_minutes: i32 } -> UsageReport;
            /// Stops the turn, or the subagents that outlived it, and pauses the queue. Its workers stop too.
            Approve interrupt_chat: InterruptChat { session: SessionId } -> ();
            /// The end of what a `Background` has printed, or of a subagent's steps.
            View read_background: ReadBackground { session: SessionId, position: u32 } -> String;
            /// Stops that one alone. The turn, the queue and the others go on.
            Approve stop_background: StopBackground { session: SessionId, position: u32 } -> ();
            Control get_offer: GetOffer { agent: String, folder: String } -> Offer;
            /// Starts the agent to ask, with no prompt and outside any project. For an agent that has had no chat.
            Control ask_for_offer: AskForOffer { agent: String, account: Option<String> } -> Offer;
            Control set_chat_model: SetChatModel { session: SessionId, choice: ModelChoice } -> ();
            /// The agent goes on from the transcript, since the conversation stays in the other account's folder.
            /// With `resume`, a chat at a usage limit is told to go on.
            Control set_chat_account: SetChatAccount { session: SessionId, account: String, resume: Option<bool> } -> ();
            /// `base` is the draft that was edited. If another has been saved since, both are kept, and returned.
            Control save_draft: SaveDraft { session: SessionId, text: String, base: Option<String> } -> Option<String>;
            /// Stores a PNG, JPEG, GIF or WebP for a message, and returns its id. No session: for any chat.
            Control add_image: AddImage { session: Option<SessionId>, image: Image } -> String;
            /// Keeps a copy of a dropped file where agents may read it, and returns its path.
            Control add_file: AddFile { name: String, base64: String } -> String;
            View read_image: ReadImage { session: Option<SessionId>, image: String } -> Image;

            /// Of a chat or a terminal, oldest first.
            View list_turns: ListTurns { session: SessionId } -> Vec<Turn>;
            /// Streams `TurnsEvent`s.
            View watch_turns: WatchTurns { stream: StreamId, session: SessionId } -> ();
            Control preview_rewind: PreviewRewind { session: SessionId, request: RewindRequest } -> Rewind;
            /// Refused while the agent is at work.
            Control rewind_session: RewindSession { session: SessionId, request: RewindRequest } -> Rewind;
            /// A new chat with all of the ended turns, or those before a message. Its agent starts when it is needed.
            Control fork_session: ForkSession {
                session: SessionId,
                before: Option<Before>,
                agent: Option<String>,
                mode: Option<PermissionMode>,
                own_task: bool
            } -> Session;
            /// A terminal that goes on from a chat, or a chat from a terminal. The first one's agent is stopped.
            Control switch_surface: SwitchSurface { session: SessionId } -> Session;
            /// What agents have done in the folder's project and its worktrees, outside Reins.
            Control list_past_sessions: ListPastSessions { folder: String, words: String } -> PastSessions;
            /// As a chat with its history, in the mode of a new chat.
            Control open_past_session: OpenPastSession { folder: String, agent: String, id: String } -> Session;

            /// The folder's newest commits, and then its sessions' newest turns that changed files.
            Control list_scopes: ListScopes { folder: String } -> Vec<ScopeChoice>;
            Control list_scope_files: ListScopeFiles { folder: String, scope: ReviewScope } -> ScopeFiles;
            /// Answers for the first of the files, and for as many after it as make a short reply.
            Control compare_files: CompareFiles { folder: String, scope: ReviewScope, files: Vec<ChangedPath> } -> Vec<Comparison>;
            /// Refused if the file has changed since. Returns the id of the `Discard`, which holds the whole file.
            Control discard_hunk: DiscardHunk { folder: String, scope: ReviewScope, file: ChangedPath, hunk: HunkRange } -> String;

            /// Here and below, `path` is from the top of the folder's workspace, and cannot lead out of it.
            Control list_entries: ListEntries { folder: String, path: String } -> FolderEntries;
            /// Streams `FileEvent`s.
            Control watch_file: WatchFile { stream: StreamId, folder: String, path: String } -> ();
            /// Refused unless the file on disk is still that version.
            Control save_file: SaveFile { folder: String, path: String, text: String, version: String } -> ();
            /// Carries an edit of `base` over to a newer text. Nothing is written.
            Control merge_edit: MergeEdit { folder: String, base: String, edited: String, on_disk: String } -> MergedText;
            /// Searches the files' text, and sends one `MatchesEvent`. Unwatching ends the search.
            Control watch_matches: WatchMatches { stream: StreamId, folder: String, query: String } -> ();
            /// The files that each text names, relative to the folder or to the path `within`.
            Control find_links: FindLinks { folder: String, texts: Vec<String>, within: Option<String> } -> Vec<Vec<PathLink>>;
            /// `ssh` is how the caller's machine reaches this one.
            Control get_editor_link: GetEditorLink { folder: String, path: String, line: u32, editor: Editor, ssh: Option<String> } -> String;

            /// Streams `TerminalEvent`s and bytes.
            View watch_terminal: WatchTerminal { stream: StreamId, session: SessionId } -> ();
            /// Says that so many more of a stream's bytes have been drawn. Output waits for this.
            View ack_terminal: AckTerminal { stream: StreamId, bytes: u32 } -> ();
            Control write_terminal: WriteTerminal { session: SessionId, data: Vec<u8> } -> ();
            Control resize_terminal: ResizeTerminal { session: SessionId, size: TerminalSize } -> ();
            /// What terminals that start from now on tell a program that asks.
            Control set_terminal_colours: SetTerminalColours { colours: TerminalColours } -> ();
        }
    };
}

macro_rules! define {
    ($($(#[$doc:meta])* $access:ident $name:ident: $params:ident { $($field:ident: $type:ty),* } -> $result:ty;)*) => {
        $(
            $(#[$doc])*
            #[derive(Debug, Clone, Serialize, Deserialize)]
            #[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
            pub struct $params {
                $(pub $field: $type),*
            }

            impl Command for $params {
                const NAME: &'static str = stringify!($name);
                const ACCESS: Access = Access::$access;
                type Result = $result;
            }
        )*

        /// Every command's name, and the access that it needs.
        pub const ALL: &[(&str, Access)] = &[$(($params::NAME, $params::ACCESS)),*];
    };
}

command_table!(define);
