//! The tool names that a rule may use. A name outside this table is refused, since a misspelt deny rule
//! would protect nothing.

/// What a tool's rules are about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Family {
    Command,
    Read,
    Edit,
    Notebook,
    Fetch,
    /// Alone it names its own tool; with a pattern it is a rule for commands.
    Runs,
    /// Alone it names its own tool; with a pattern it is a rule for reading.
    Reads,
    /// Its pattern is a name, and the rule is for the tool given here.
    Named(&'static str),
    /// It takes no pattern.
    Plain,
}

const TOOLS: &[(Family, &str)] = &[
    (Family::Command, "Bash"),
    (Family::Read, "Read"),
    (Family::Edit, "Edit Write MultiEdit apply_patch"),
    (Family::Notebook, "NotebookEdit"),
    (Family::Fetch, "WebFetch"),
    (Family::Runs, "Monitor PowerShell"),
    (Family::Reads, "Grep Glob LS LSP NotebookRead view_image"),
    (Family::Named("agent"), "Agent Task"),
    (Family::Named("skill"), "Skill SlashCommand"),
    (
        Family::Plain,
        "Artifact AskUserQuestion BashOutput CronCreate CronDelete CronList EnterPlanMode EnterWorktree \
         ExitPlanMode ExitWorktree KillBash KillShell ListAgents ListMcpResourcesTool OfferChromeSetup \
         Projects ProposeGoal ProposeSkills PushNotification ReadMcpResourceDirTool ReadMcpResourceTool \
         ReadNotifications RefreshMcpTools RemoteTrigger ReportFindings ScheduleWakeup SendMessage \
         SendUserFile TaskCreate TaskGet TaskList TaskOutput TaskStop TaskUpdate TodoRead TodoWrite \
         ToolSearch WebSearch Workflow spawn_agent update_plan",
    ),
];

pub(super) fn known() -> impl Iterator<Item = (&'static str, Family)> {
    TOOLS.iter().flat_map(|(family, names)| names.split(' ').map(|name| (name, *family)))
}

/// The known name that `name` is most likely a slip for.
pub(super) fn nearest(name: &str) -> Option<&'static str> {
    let name = name.to_lowercase();
    known()
        .map(|(known, _)| (strsim::osa_distance(&known.to_lowercase(), &name), known))
        .filter(|(distance, _)| *distance <= 2)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, known)| known)
}
