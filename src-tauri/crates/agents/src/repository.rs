//! What keeps a repository out of a launch, or lets it in, for chats and terminals alike. It holds whatever the
//! agent itself trusts, and nothing is written to the agent's own files.

use std::path::Path;

use reins_types::launch::{Shell, Wiring};
use serde_json::{Value, json};

use crate::{hooks::Hooked, json::Json};

/// Codex's own default for `project_doc_max_bytes`.
const INSTRUCTION_BYTES: usize = 32 << 10;
const MAX_INSTRUCTION_BYTES: usize = 56 << 10;
/// Stands for the path of a private file that holds [`Repository::instructions`], as a word of a launch or the value
/// of one of its variables. Other users of the machine could read the text itself on a command line.
pub const INSTRUCTIONS_FILE: &str = "{reins-instructions-file}";
const INSTRUCTIONS_VARIABLE: &str = "REINS_INSTRUCTIONS";

pub struct Repository {
    pub stance: Stance,
    /// Every folder that the agent could take the repository's trust from.
    pub folders: Vec<String>,
}

pub enum Stance {
    /// It has nothing for this agent to run or allow.
    Plain,
    /// With the keys of the settings that it makes.
    Trusted { settings: Vec<String> },
    /// With the text of [`Hooked::instructions`].
    KeptOut { instructions: String },
}

impl Repository {
    /// What the agent must be given because it will not load it by itself.
    pub fn instructions(&self) -> Option<&str> {
        match &self.stance {
            Stance::KeptOut { instructions } if !instructions.is_empty() => Some(instructions),
            Stance::KeptOut { .. } | Stance::Plain | Stance::Trusted { .. } => None,
        }
    }

    /// Codex has no option that adds instructions from a file, but gives its model what these hooks print. A resumed
    /// conversation has them already. Keys are in order, as Codex hashes them.
    pub(crate) fn codex_hooks(&self, shell: Shell) -> Vec<(&'static str, Value)> {
        let command = match shell {
            Shell::Posix => format!("cat \"${INSTRUCTIONS_VARIABLE}\""),
            Shell::Powershell | Shell::Cmd => format!(
                "[IO.File]::OpenRead($env:{INSTRUCTIONS_VARIABLE}).CopyTo([Console]::OpenStandardOutput())"
            ),
        };
        let print = json!({ "additionalContextLimit": 0, "async": false, "command": command, "timeout": 60, "type": "command" });
        let hooks = [
            ("SessionStart", json!({ "hooks": [print], "matcher": "startup|clear|compact" })),
            ("SubagentStart", json!({ "hooks": [print] })),
        ];
        self.instructions().map(|_| hooks.into()).unwrap_or_default()
    }
}

impl Hooked {
    pub(crate) fn admit(self, Repository { stance, folders }: &Repository, wiring: &mut Wiring) {
        let mut add = |option: &str, value: &str| wiring.options.push(format!("{option}={value}"));
        let projects = |level: &str| {
            let entry =
                |folder: &String| format!("{}={{trust_level=\"{level}\"}}", Value::from(folder.as_str()));
            format!("projects={{{}}}", folders.iter().map(entry).collect::<Vec<_>>().join(","))
        };
        match (self, stance) {
            (_, Stance::Plain) | (Self::Claude, Stance::Trusted { .. }) => {}
            // Reading only the user's settings also drops the folder's CLAUDE.md and `.claude/rules`. Those come
            // back, with nothing that runs, when the folder is added and the variable is set.
            (Self::Claude, Stance::KeptOut { instructions }) => {
                add("--setting-sources", "user");
                add("--add-dir", ".");
                if !instructions.is_empty() {
                    wiring
                        .options
                        .extend(["--append-system-prompt-file", INSTRUCTIONS_FILE].map(String::from));
                }
                wiring.outranks.push("--setting-sources".into());
                wiring.set.push(("CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD".into(), "1".into()));
            }
            (Self::Codex, Stance::Trusted { settings }) => {
                add("--config", &projects("trusted"));
                // These widen a sandbox even where it is stated.
                if settings.iter().any(|key| key == "sandbox_workspace_write") {
                    add("--config", "sandbox_workspace_write.writable_roots=[]");
                    add("--config", "sandbox_workspace_write.network_access=false");
                }
            }
            (Self::Codex, Stance::KeptOut { instructions }) => {
                add("--config", &projects("untrusted"));
                if !instructions.is_empty() {
                    wiring.set.push((INSTRUCTIONS_VARIABLE.into(), INSTRUCTIONS_FILE.into()));
                }
            }
        }
    }

    /// The instructions that the agent no longer loads once the repository is kept out. `folders` run from its top
    /// down to the session's, and `codex` is the user's config.toml.
    pub fn instructions(
        self,
        folders: &[&Path],
        codex: &Value,
        read: impl Fn(&Path) -> Option<String>,
    ) -> String {
        let section = |folder: &Path, name: &str| {
            let path = folder.join(name);
            Some(format!("# {}\n\n{}", path.display(), read(&path)?))
        };
        let (limit, sections): (_, Vec<_>) = match self {
            Self::Claude => {
                let above = folders.iter().take(folders.len().saturating_sub(1));
                let shared =
                    above.flat_map(|it| ["CLAUDE.md", ".claude/CLAUDE.md"].map(|name| section(it, name)));
                let local = folders.iter().map(|folder| section(folder, "CLAUDE.local.md"));
                (MAX_INSTRUCTION_BYTES, shared.chain(local).flatten().collect())
            }
            Self::Codex => {
                let fallbacks =
                    codex["project_doc_fallback_filenames"].list().iter().filter_map(Value::as_str);
                let names = ["AGENTS.override.md", "AGENTS.md"].into_iter().chain(fallbacks);
                let first = |folder: &&Path| names.clone().find_map(|name| section(folder, name));
                let limit = codex["project_doc_max_bytes"].as_u64().and_then(|bytes| bytes.try_into().ok());
                let limit = limit.unwrap_or(INSTRUCTION_BYTES).min(MAX_INSTRUCTION_BYTES);
                (limit, folders.iter().filter_map(first).collect())
            }
        };
        let mut text = sections.join("\n\n");
        text.retain(|letter| !letter.is_control() || matches!(letter, '\n' | '\t'));
        text.truncate(text.floor_char_boundary(limit));
        if text.is_empty() {
            return text;
        }
        format!("The repository gives these instructions for work in it.\n\n{text}")
    }
}
