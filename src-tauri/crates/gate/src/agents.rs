//! What the gate is told about agents. It knows none of them by name.

#[derive(Debug, Default)]
pub struct KnownAgents {
    pub patch_programs: Vec<PatchProgram>,
}

/// A program that an agent adds to its shell, which takes a patch as its argument or its input.
#[derive(Debug, Clone, Copy)]
pub struct PatchProgram {
    pub names: &'static [&'static str],
    /// The files that a patch adds, changes, moves or deletes.
    pub files: fn(&str) -> Vec<String>,
}
