use reins_types::PermissionMode::Ask;
use rusqlite::Connection;

use super::*;

const DATABASE: &str = "profiles/local-default/profile-state.db";
const JSON: &str = "profiles/local-default/orca-data.json";

fn with_model(model: &str) -> Value {
    json!({ "agentDefaultArgs": { "claude": format!("--model {model}") } })
}

fn file_with_model(model: &str) -> String {
    json!({ "settings": with_model(model) }).to_string()
}

/// Open, as in a running Orca, with everything still in the log.
pub fn database(reins: &Move, settings: &Value) -> Connection {
    let db = Connection::open(reins.orca(DATABASE)).unwrap();
    db.execute_batch("PRAGMA journal_mode = WAL; CREATE TABLE profile_state_documents (domain, payload)")
        .unwrap();
    db.execute("INSERT INTO profile_state_documents VALUES ('settings', ?)", [settings.to_string()]).unwrap();
    db
}

fn files(reins: &Move) -> Vec<(PathBuf, Vec<u8>, std::time::SystemTime)> {
    let folder = reins.orca(DATABASE).parent().unwrap().to_owned();
    let mut paths: Vec<_> = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.extend([folder]);
    paths.sort();
    let modified = |path: &Path| path.metadata().unwrap().modified().unwrap();
    paths.iter().map(|path| (path.clone(), fs::read(path).unwrap_or_default(), modified(path))).collect()
}

#[test]
fn a_locked_database_is_read_with_its_log_and_left_exactly_as_it_was() {
    let reins = Move::to("");
    reins.write(JSON, file_with_model("stale"));
    let db = database(&reins, &with_model("live"));
    db.execute_batch("BEGIN EXCLUSIVE; UPDATE profile_state_documents SET payload = '{}'").unwrap();
    let before = files(&reins);
    reins.run().unwrap();
    assert_eq!(reins.launch("claude").args, ["--model", "live"]);
    assert_eq!(files(&reins), before);
}

#[test]
fn a_closed_database_gains_no_files_and_its_copy_is_removed() {
    let reins = Move::to("");
    drop(database(&reins, &with_model("live")));
    let before = files(&reins);
    reins.run().unwrap();
    assert_eq!(reins.launch("claude").args, ["--model", "live"]);
    assert_eq!(files(&reins), before);
    assert_eq!(
        fs::read_dir(reins.root.path())
            .unwrap()
            .filter(|entry| entry.as_ref().unwrap().path().is_dir())
            .count(),
        1
    );
}

#[test]
fn the_stale_file_never_stands_in_for_the_database() {
    type Fault = fn(&Move);
    let faults: [(&str, Fault); 4] = [
        ("it is missing", |reins| reins.write(&format!("{DATABASE}.authority"), "")),
        ("not a database", |reins| reins.write(DATABASE, "text that is long enough to have a header")),
        ("no such table", |reins| reins.write(DATABASE, "")),
        ("holds no settings", |reins| {
            database(reins, &json!({})).execute_batch("DELETE FROM profile_state_documents").unwrap();
        }),
    ];
    for (cause, make) in faults {
        let reins = Move::to("");
        reins.write(JSON, file_with_model("stale"));
        make(&reins);
        assert_lists(&[reins.run().unwrap_err().message], cause);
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
        let reins = Move::to("");
        reins.write("orca-profile-index.json", index);
        reins.write("orca-data.json", file_with_model("oldest"));
        reins.write(JSON, file_with_model("default"));
        reins.write("profiles/work/orca-data.json", file_with_model("work"));
        reins.write("../outside/orca-data.json", file_with_model("outside"));
        let problems = reins.run().unwrap().problems;
        assert_eq!(reins.launch("claude").args, ["--model", model], "{index}");
        assert_eq!(problems.len(), problem.iter().len());
        problem.iter().for_each(|problem| assert_lists(&problems, problem));
    }
}

#[test]
fn a_file_that_is_cut_off_gives_what_is_whole_and_loosens_nothing() {
    let settings = format!(
        r#"{{"settings": {{"odd": "\ud83d", "agentDefaultArgs": {{"claude": "{SKIP} --model opus"}}"#
    );
    let reins = Move::to("");
    reins.write(JSON, format!(r#"{settings}, "agentPermissionMode": "auto", "agentCmdOverrides": {{"cla"#));
    let preview = reins.run().unwrap();
    assert_eq!(reins.launch("claude").args, ["--model", "opus"]);
    assert!(preview.agents.iter().all(|agent| agent.mode == Some(LaunchMode::Known(Ask))));
    assert_lists(&preview.problems, "Later settings are lost");

    let reins = Move::to("");
    reins.write(JSON, format!("\u{feff}{settings}}},\r\n\"repos\": [{{"));
    assert_lists(&reins.run().unwrap().problems, "Its settings are whole");
    assert_eq!(reins.mode("claude"), Some(PermissionMode::Bypass));
}

#[test]
fn a_file_without_settings_is_not_taken_for_orcas_defaults() {
    for content in
        ["", "{}", "[]", "null", r#"{"settings": null}"#, r#"{"settings": "hunter2"}"#, r#"{"settings": {"#]
    {
        let reins = Move::to("");
        reins.write(JSON, content);
        let error = reins.run().unwrap_err();
        assert_eq!(error.code, ErrorCode::Invalid, "{content}");
        assert!(!error.message.contains("hunter2"));
    }
    assert_eq!(Move::to("").run().unwrap_err().code, ErrorCode::NotFound);
}
