//! What the gate is told about agents. It knows none of them by name.

use reins_types::{agent::Footprint, rules::ToolNames};

/// mise's configuration, which the host has it run for every agent's environment. It trusts these by their paths,
/// whatever is written to them later. (direnv wants to be asked again after each change.)
pub const ENVIRONMENT_FILES: &str = "mise.toml .mise.toml mise.local.toml .mise.local.toml .mise mise/config.toml mise/conf.d .config/mise.toml .config/mise";

/// A path, name by name.
pub(crate) type Names = Vec<&'static str>;

#[derive(Debug)]
pub struct KnownAgents {
    pub(crate) tools: Vec<ToolNames>,
    pub(crate) config: Vec<Names>,
    pub(crate) notes: Vec<Names>,
    pub(crate) credentials: Vec<Names>,
    pub(crate) folders: Vec<(&'static str, &'static str)>,
    pub(crate) patch_programs: Vec<PatchProgram>,
}

impl KnownAgents {
    pub fn new(footprints: &[Footprint], patch_programs: Vec<PatchProgram>) -> Self {
        let split = |list: &'static str| {
            Vec::from_iter(list.split_whitespace().map(|path| path.split('/').collect()))
        };
        let paths = |list: fn(&Footprint) -> &'static str| {
            Vec::from_iter(footprints.iter().flat_map(|footprint| split(list(footprint))))
        };
        Self {
            tools: footprints.iter().flat_map(|footprint| footprint.tools).copied().collect(),
            config: [paths(|footprint| footprint.config), split(ENVIRONMENT_FILES)].concat(),
            notes: paths(|footprint| footprint.notes),
            credentials: paths(|footprint| footprint.credentials),
            folders: footprints.iter().filter_map(|footprint| footprint.folder).collect(),
            patch_programs,
        }
    }
}

/// A program that an agent adds to its shell, which takes a patch as its argument or its input.
#[derive(Debug, Clone, Copy)]
pub struct PatchProgram {
    pub names: &'static [&'static str],
    /// The files that a patch adds, changes, moves or deletes.
    pub files: fn(&str) -> Vec<String>,
}
