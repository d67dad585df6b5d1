//! Keeps a repository's `.codex` folder (its MCP servers, hooks and allow rules) out of a chat, and its
//! AGENTS.md in.
//!
//! Codex leaves `.codex` alone in a folder that it has not been told to trust, and a thread opened without a
//! `cwd` trusts none. Where config.toml already trusts the folder, the thread marks it untrusted. That also
//! drops AGENTS.md, so we read those files through Codex and hand them over ourselves.

use std::path::Path;

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Map, Value, json};

use super::{Call, Codex};
use crate::json::Json;

/// In each folder the first of these that exists counts.
const INSTRUCTION_FILES: [&str; 2] = ["AGENTS.override.md", "AGENTS.md"];
/// Codex's own default for `project_doc_max_bytes`.
const DEFAULT_MAX_BYTES: usize = 32 * 1024;

#[derive(Default)]
pub struct Repository {
    distrusted: Vec<String>,
    /// Each path to try, outermost folder first, and its text once read.
    files: Vec<(String, Option<String>)>,
}

impl Repository {
    pub fn restrict(&self, params: &mut Value, config: &Value) {
        if self.distrusted.is_empty() {
            return;
        }
        let untrusted = |folder: &String| (folder.clone(), json!({ "trust_level": "untrusted" }));
        params["config"]["projects"] = self.distrusted.iter().map(untrusted).collect::<Map<_, _>>().into();

        let section =
            |(path, text): &(String, Option<String>)| Some(format!("# {path}\n\n{}", text.as_ref()?));
        let sections =
            self.files.chunks(INSTRUCTION_FILES.len()).filter_map(|files| files.iter().find_map(section));
        let mut text = sections.collect::<Vec<_>>().join("\n\n");
        let limit = config["project_doc_max_bytes"].as_u64().and_then(|bytes| bytes.try_into().ok());
        text.truncate(text.floor_char_boundary(limit.unwrap_or(DEFAULT_MAX_BYTES)));
        if !text.is_empty() {
            let own = config["developer_instructions"].text();
            let all = format!("{own}\n\nThe repository gives these instructions for work in it.\n\n{text}");
            params["developerInstructions"] = all.trim_start().into();
        }
    }
}

impl Codex {
    /// Opens the thread, once any instructions that Codex will not load have been read.
    pub(super) fn inspect_repository(&mut self, layers: &[Value]) {
        let active = layers
            .iter()
            .filter(|layer| layer["name"]["type"] == "project" && layer["disabledReason"].is_null());
        let owners: Vec<_> =
            active.filter_map(|layer| Path::new(layer["name"]["dotCodexFolder"].text()).parent()).collect();
        if owners.is_empty() {
            return self.open(self.modes.wanted());
        }
        let folder = Path::new(&self.folder);
        // A linked worktree takes its trust from the main checkout, which can be anywhere.
        let known: Vec<_> =
            self.config["projects"].as_object().into_iter().flat_map(Map::keys).map(Path::new).collect();
        let name = |path: &Path| path.to_string_lossy().into_owned();
        self.repository.distrusted =
            known.iter().chain(&owners).chain([&folder]).map(|path| name(path)).collect();

        let trusted = folder.ancestors().find(|above| known.contains(above));
        let tops: Vec<_> = owners.into_iter().chain(trusted).chain([folder]).collect();
        let mut folders: Vec<_> =
            folder.ancestors().filter(|above| tops.iter().any(|top| above.starts_with(top))).collect();
        folders.reverse();
        let paths = folders.iter().flat_map(|folder| INSTRUCTION_FILES.map(|file| name(&folder.join(file))));
        for (index, path) in paths.collect::<Vec<_>>().into_iter().enumerate() {
            self.call(Call::Instructions(index), "fs/readFile", json!({ "path": path }));
            self.repository.files.push((path, None));
        }
    }

    pub(super) fn instructions_read(&mut self, index: usize, file: Option<&Value>) {
        let bytes = file.and_then(|file| BASE64_STANDARD.decode(file["dataBase64"].text()).ok());
        if let Some((_, text)) = self.repository.files.get_mut(index) {
            *text = bytes.map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        }
        if !self.calls.values().any(|call| matches!(call, Call::Instructions(_))) {
            self.open(self.modes.wanted());
        }
    }
}
