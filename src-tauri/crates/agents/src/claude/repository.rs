//! Keeps a repository's settings out of a launch of Claude Code, and gives the model its instructions all the same.

use std::path::Path;

use reins_types::launch::Wiring;

use crate::repository::{
    INSTRUCTIONS_FILE, MAX_INSTRUCTION_BYTES, Repository, RepositoryUse, join_instructions, section,
};

pub fn admit(repository: &Repository, wiring: &mut Wiring) {
    let RepositoryUse::KeptOut { instructions, .. } = &repository.usage else { return };
    // Reading only the user's settings also drops the folder's CLAUDE.md and `.claude/rules`. Those come
    // back, with nothing that runs, when the folder is added and the variable is set.
    wiring.options.extend(["--setting-sources=user", "--add-dir=."].map(String::from));
    if !instructions.is_empty() {
        wiring.options.extend(["--append-system-prompt-file", INSTRUCTIONS_FILE].map(String::from));
    }
    wiring.outranks.push("--setting-sources".into());
    wiring.set.push(("CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD".into(), "1".into()));
}

pub fn instructions(folders: &[&Path], read: &dyn Fn(&Path) -> Option<String>) -> String {
    let above = folders.iter().take(folders.len().saturating_sub(1));
    let shared = above.flat_map(|folder| ["CLAUDE.md", ".claude/CLAUDE.md"].map(|name| folder.join(name)));
    let local = folders.iter().map(|folder| folder.join("CLAUDE.local.md"));
    let sections = Vec::from_iter(shared.chain(local).filter_map(|path| section(&path, read)));
    join_instructions(&sections, MAX_INSTRUCTION_BYTES)
}
