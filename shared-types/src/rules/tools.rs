//! The tool names that a rule may use: the rule language's own, and those that the catalog gives for each agent. Any
//! other name is refused, since a misspelt deny rule would protect nothing.

/// What a tool's rules are about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ToolFamily {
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

/// Tools of one family, with spaces between their names.
pub type ToolNames = (ToolFamily, &'static str);

const OWN: &[ToolNames] = &[
    (ToolFamily::Command, "Bash"),
    (ToolFamily::Read, "Read"),
    (ToolFamily::Edit, "Edit"),
    (ToolFamily::Fetch, "WebFetch"),
    (ToolFamily::Runs, "PowerShell"),
    (ToolFamily::Named("agent"), "Agent"),
];

pub(super) fn known(tools: &[ToolNames]) -> impl Iterator<Item = (&'static str, ToolFamily)> {
    OWN.iter().chain(tools).flat_map(|(family, names)| names.split(' ').map(|name| (name, *family)))
}

/// The known name that `name` is most likely a slip for.
pub(super) fn nearest(name: &str, tools: &[ToolNames]) -> Option<&'static str> {
    let name = name.to_lowercase();
    known(tools)
        .map(|(known, _)| (strsim::osa_distance(&known.to_lowercase(), &name), known))
        .filter(|(distance, _)| *distance <= 2)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, known)| known)
}
