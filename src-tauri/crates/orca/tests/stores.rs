//! Which of Orca's files an import reads, and what it makes of damaged ones. Tests that write a plan to
//! settings.toml are in the host.
#![cfg(test)]

use std::{
    fs,
    path::{Path, PathBuf},
};

use reins_orca::{History, Plan};
use reins_types::{
    ErrorCode, LaunchMode,
    PermissionMode::{Ask, Bypass},
    Result,
    launch::{LaunchMachine, Shell},
    settings::{Settings, SettingsChange},
};
use rusqlite::Connection;
use serde_json::{Value, json};

const SKIP: &str = "--dangerously-skip-permissions";
const DATABASE: &str = "profiles/local-default/profile-state.db";
const JSON: &str = "profiles/local-default/orca-data.json";

/// A temporary folder that holds Orca's folder, and takes the copy of its database.
struct Orca {
    root: tempfile::TempDir,
}

impl Orca {
    fn new() -> Self {
        Self { root: tempfile::tempdir().unwrap() }
    }

    fn path(&self, file: &str) -> PathBuf {
        let path = self.root.path().join("orca").join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(file), content).unwrap();
    }

    fn plan(&self) -> Result<Plan> {
        let stored = reins_orca::read(&[self.path(".").display().to_string()], self.root.path())?;
        let machine = LaunchMachine {
            shell: Shell::Posix,
            variables: [].into(),
            files: [].into(),
            wiring: Default::default(),
        };
        Ok(reins_orca::plan(stored, &Settings::default(), &machine, History::default()))
    }
}

fn claude_args(plan: &Plan) -> Option<&str> {
    plan.changes.iter().find_map(|change| match change {
        SettingsChange::AgentArgs { agent, args } if agent == "claude" => args.as_deref(),
        _ => None,
    })
}

#[track_caller]
fn assert_lists(sentences: &[String], part: &str) {
    assert!(sentences.iter().any(|sentence| sentence.contains(part)), "no {part:?} in {sentences:#?}");
}

fn with_model(model: &str) -> Value {
    json!({ "agentDefaultArgs": { "claude": format!("--model {model}") } })
}

fn file_with_model(model: &str) -> String {
    json!({ "settings": with_model(model) }).to_string()
}

/// Open, as in a running Orca, with everything still in the log.
fn database(orca: &Orca, settings: &Value) -> Connection {
    let db = Connection::open(orca.path(DATABASE)).unwrap();
    db.execute_batch("PRAGMA journal_mode = WAL; CREATE TABLE profile_state_documents (domain, payload)")
        .unwrap();
    db.execute("INSERT INTO profile_state_documents VALUES ('settings', ?)", [settings.to_string()]).unwrap();
    db
}

fn files(orca: &Orca) -> Vec<(PathBuf, Vec<u8>, std::time::SystemTime)> {
    let folder = orca.path(DATABASE).parent().unwrap().to_owned();
    let mut paths: Vec<_> = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.extend([folder]);
    paths.sort();
    let modified = |path: &Path| path.metadata().unwrap().modified().unwrap();
    paths.iter().map(|path| (path.clone(), fs::read(path).unwrap_or_default(), modified(path))).collect()
}

#[test]
fn a_locked_database_is_read_with_its_log_and_left_exactly_as_it_was() {
    let orca = Orca::new();
    orca.write(JSON, file_with_model("stale"));
    let db = database(&orca, &with_model("live"));
    db.execute_batch("BEGIN EXCLUSIVE; UPDATE profile_state_documents SET payload = '{}'").unwrap();
    let before = files(&orca);
    assert_eq!(claude_args(&orca.plan().unwrap()), Some("--model live"));
    assert_eq!(files(&orca), before);
}

#[test]
fn a_closed_database_gains_no_files_and_its_copy_is_removed() {
    let orca = Orca::new();
    drop(database(&orca, &with_model("live")));
    let before = files(&orca);
    assert_eq!(claude_args(&orca.plan().unwrap()), Some("--model live"));
    assert_eq!(files(&orca), before);
    assert_eq!(
        fs::read_dir(orca.root.path())
            .unwrap()
            .filter(|entry| entry.as_ref().unwrap().path().is_dir())
            .count(),
        1
    );
}

#[test]
fn the_stale_file_never_stands_in_for_the_database() {
    type Fault = fn(&Orca);
    let faults: [(&str, Fault); 4] = [
        ("it is missing", |orca| orca.write(&format!("{DATABASE}.authority"), "")),
        ("not a database", |orca| orca.write(DATABASE, "text that is long enough to have a header")),
        ("no such table", |orca| orca.write(DATABASE, "")),
        ("holds no settings", |orca| {
            database(orca, &json!({})).execute_batch("DELETE FROM profile_state_documents").unwrap();
        }),
    ];
    for (cause, make) in faults {
        let orca = Orca::new();
        orca.write(JSON, file_with_model("stale"));
        make(&orca);
        assert_lists(&[orca.plan().unwrap_err().message], cause);
    }
}

#[test]
fn the_index_chooses_the_profile_but_cannot_lead_out_of_the_folder() {
    for (index, model, problem) in [
        ("\u{feff}{\"activeProfileId\": \"work\"}", "work", None),
        (r#"{"activeProfileId": 7, "profiles": [{"id": "work"}]}"#, "work", None),
        (r#"{"activeProfileId": "../../outside"}"#, "default", Some("not a profile's name")),
        (r#"{"activeProfileId": "gone"}"#, "default", Some("\"gone\", has no settings")),
        (r#"{"activeProf"#, "default", Some("does not say which profile")),
    ] {
        let orca = Orca::new();
        orca.write("orca-profile-index.json", index);
        orca.write("orca-data.json", file_with_model("oldest"));
        orca.write(JSON, file_with_model("default"));
        orca.write("profiles/work/orca-data.json", file_with_model("work"));
        orca.write("../outside/orca-data.json", file_with_model("outside"));
        let plan = orca.plan().unwrap();
        assert_eq!(claude_args(&plan), Some(format!("--model {model}").as_str()), "{index}");
        let problems = plan.preview.problems;
        assert_eq!(problems.len(), problem.iter().len());
        problem.iter().for_each(|problem| assert_lists(&problems, problem));
    }
}

#[test]
fn a_file_that_is_cut_off_gives_what_is_whole_and_loosens_nothing() {
    let settings = format!(
        r#"{{"settings": {{"odd": "\ud83d", "agentDefaultArgs": {{"claude": "{SKIP} --model opus"}}"#
    );
    let orca = Orca::new();
    orca.write(JSON, format!(r#"{settings}, "agentPermissionMode": "auto", "agentCmdOverrides": {{"cla"#));
    let plan = orca.plan().unwrap();
    assert_eq!(claude_args(&plan), Some("--model opus"));
    let preview = plan.preview;
    assert!(preview.agents.iter().all(|agent| agent.mode == Some(LaunchMode::Known(Ask))));
    assert_lists(&preview.problems, "Later settings are lost");

    let orca = Orca::new();
    orca.write(JSON, format!("\u{feff}{settings}}},\r\n\"repos\": [{{"));
    let preview = orca.plan().unwrap().preview;
    assert_lists(&preview.problems, "Its settings are whole");
    let claude = preview.agents.iter().find(|agent| agent.id == "claude").unwrap();
    assert_eq!(claude.mode, Some(LaunchMode::Known(Bypass)));
}

#[test]
fn a_file_without_settings_is_not_taken_for_orcas_defaults() {
    for content in
        ["", "{}", "[]", "null", r#"{"settings": null}"#, r#"{"settings": "hunter2"}"#, r#"{"settings": {"#]
    {
        let orca = Orca::new();
        orca.write(JSON, content);
        let error = orca.plan().unwrap_err();
        assert_eq!(error.code, ErrorCode::Invalid, "{content}");
        assert!(!error.message.contains("hunter2"));
    }
    assert_eq!(Orca::new().plan().unwrap_err().code, ErrorCode::NotFound);
}
