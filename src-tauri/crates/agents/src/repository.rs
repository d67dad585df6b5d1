//! What keeps a repository out of a launch, or lets it in, for chats and terminals alike. It holds whatever the
//! agent itself trusts, and nothing is written to the agent's own files.

use std::path::Path;

use reins_types::launch::Wiring;
use serde_json::Value;

use crate::{hooks::Hooked, json::Json};

/// Codex's own default for `project_doc_max_bytes`.
const INSTRUCTION_BYTES: usize = 32 << 10;
/// Instructions travel as one word of a command line, which Linux limits to 128 KB with their escapes.
const MAX_INSTRUCTION_BYTES: usize = 56 << 10;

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

impl Hooked {
    pub fn admit(self, Repository { stance, folders }: &Repository, wiring: &mut Wiring) {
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
                    add("--append-system-prompt", instructions);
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
                    add(
                        "--config",
                        &format!("developer_instructions={}", Value::from(instructions.as_str())),
                    );
                }
            }
        }
    }

    /// The instructions that the agent no longer loads once the repository is kept out. `folders` run from its top
    /// down to the session's, and `codex` is the user's config.toml, whose own instructions ours would replace.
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
        let (own, limit, sections): (_, _, Vec<_>) = match self {
            Self::Claude => {
                let above = folders.iter().take(folders.len().saturating_sub(1));
                let shared =
                    above.flat_map(|it| ["CLAUDE.md", ".claude/CLAUDE.md"].map(|name| section(it, name)));
                let local = folders.iter().map(|folder| section(folder, "CLAUDE.local.md"));
                ("", MAX_INSTRUCTION_BYTES, shared.chain(local).flatten().collect())
            }
            Self::Codex => {
                let fallbacks =
                    codex["project_doc_fallback_filenames"].list().iter().filter_map(Value::as_str);
                let names = ["AGENTS.override.md", "AGENTS.md"].into_iter().chain(fallbacks);
                let first = |folder: &&Path| names.clone().find_map(|name| section(folder, name));
                let limit = codex["project_doc_max_bytes"].as_u64().and_then(|bytes| bytes.try_into().ok());
                let limit = limit.unwrap_or(INSTRUCTION_BYTES).min(MAX_INSTRUCTION_BYTES);
                (codex["developer_instructions"].text(), limit, folders.iter().filter_map(first).collect())
            }
        };
        let mut text = sections.join("\n\n");
        text.retain(|letter| !letter.is_control() || matches!(letter, '\n' | '\t'));
        text.truncate(text.floor_char_boundary(limit));
        if text.is_empty() {
            return text;
        }
        format!("{own}\n\nThe repository gives these instructions for work in it.\n\n{text}")
            .trim_start()
            .into()
    }
}
