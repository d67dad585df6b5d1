//! Every import here goes through the real settings store, and is held to its preview and to a second import.

mod meaning;
mod mutation;

use std::{fs, path::PathBuf, sync::Arc};

use reins_store::Db;
use reins_types::{
    LaunchMode, PermissionMode,
    launch::{Launch, LaunchMachine, LaunchRequest, Shell},
    settings::Settings,
};
use serde_json::{Value, json};

use super::*;
use crate::{feed::Feed, settings::SettingsStore};

const SKIP: &str = "--dangerously-skip-permissions";
const CODEX_SKIP: &str = "--dangerously-bypass-approvals-and-sandbox";

struct Fixture {
    root: tempfile::TempDir,
    store: SettingsStore,
    machine: LaunchMachine,
}

impl Fixture {
    /// With this settings.toml in Reins.
    fn to(toml: &str) -> Self {
        let root = tempfile::tempdir().unwrap();
        let file = root.path().join("settings.toml");
        fs::write(&file, toml).unwrap();
        let store =
            SettingsStore::new(file, Arc::new(Db::open(&root.path().join("db")).unwrap()), Feed::default());
        let variables =
            [("HOME", "/home/me"), ("X", "expanded")].map(|(name, value)| (name.into(), value.into()));
        Self {
            root,
            store,
            machine: LaunchMachine {
                shell: Shell::Posix,
                variables: variables.into(),
                files: [].into(),
                wiring: Default::default(),
            },
        }
    }

    fn orca(&self, file: &str) -> PathBuf {
        let path = self.root.path().join("orca").join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        fs::write(self.orca(file), content).unwrap();
    }

    fn plan(&self) -> Result<Plan> {
        let stored = reins_orca::read(&[self.orca(".").display().to_string()], self.root.path())?;
        let answered = saves_mode(&self.root.path().join("settings.toml"));
        Ok(reins_orca::plan(
            stored,
            &self.settings(),
            &self.machine,
            History { answered, chats_filled: false },
        ))
    }

    fn run(&self) -> Result<ImportPreview> {
        let Plan { preview, changes } = self.plan()?;
        self.store.change(&changes).unwrap();
        let settings = self.settings();
        assert_eq!((preview.shared.mode, preview.chats.mode), (Some(settings.mode), settings.chat_mode));
        for agent in &preview.agents {
            let launch = self.try_launch(&settings, &agent.id).ok();
            let launched = launch.map(|launch| (launch.mode, launch.source));
            assert_eq!(agent.mode.zip(agent.source), launched, "{} differs from its preview", agent.id);
        }
        assert_eq!(self.plan()?.changes, [], "a second import would change something");
        Ok(preview)
    }

    fn import(&self, settings: Value) -> ImportPreview {
        self.write("orca-data.json", json!({ "settings": settings }).to_string());
        self.run().unwrap()
    }

    fn settings(&self) -> Settings {
        self.store.current().settings.clone()
    }

    fn try_launch(&self, settings: &Settings, agent: &str) -> Result<Launch> {
        reins_launch::compose(
            settings,
            &self.machine,
            &LaunchRequest { agent: agent.into(), ..Default::default() },
        )
    }

    fn launch(&self, agent: &str) -> Launch {
        self.try_launch(&self.settings(), agent).unwrap()
    }

    /// Absent for Custom.
    fn mode(&self, agent: &str) -> Option<PermissionMode> {
        self.launch(agent).mode.known()
    }
}

fn shipped(preview: &ImportPreview) -> Vec<&str> {
    preview.agents.iter().filter(|agent| agent.shipped_default).map(|agent| agent.id.as_str()).collect()
}

#[track_caller]
fn assert_lists(sentences: &[String], part: &str) {
    assert!(sentences.iter().any(|sentence| sentence.contains(part)), "no {part:?} in {sentences:#?}");
}
