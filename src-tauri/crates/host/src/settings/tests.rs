use std::{
    fs,
    os::unix::fs::{PermissionsExt, symlink},
    path::Path,
};

use reins_types::{
    ErrorCode,
    PermissionMode::{AcceptEdits, Ask, Auto, Bypass},
    settings::Settings,
};

use super::*;

struct Fixture {
    folder: tempfile::TempDir,
    store: SettingsStore,
}

fn open(folder: &Path) -> SettingsStore {
    let db = Arc::new(Db::open(&folder.join("reins.db")).unwrap());
    SettingsStore::new(folder.join("settings.toml"), db, Feed::default())
}

fn with(content: impl AsRef<[u8]>) -> Fixture {
    let folder = tempfile::tempdir().unwrap();
    let fixture = Fixture { store: open(folder.path()), folder };
    fixture.write(content);
    fixture
}

impl Fixture {
    fn write(&self, content: impl AsRef<[u8]>) {
        fs::write(&self.store.file, content).unwrap();
    }

    fn text(&self) -> String {
        fs::read_to_string(&self.store.file).unwrap()
    }
}

fn claude_mode(mode: Option<reins_types::PermissionMode>) -> SettingsChange {
    SettingsChange::AgentMode { agent: "claude".into(), mode }
}

#[test]
fn a_bom_crlf_and_other_letter_case_read_like_a_clean_file() {
    let clean = with("mode = \"auto\"\nshell = \"cmd\"\n[agents.claude]\nmode = \"accept-edits\"\n");
    let saved =
        with("\u{feff}Mode = \"AUTO\"\r\nshell = 'Cmd'\r\n[Agents.Claude]\r\nMODE = \"Accept-Edits\"\r\n");
    assert_eq!(clean.store.current().settings.agents["claude"].mode, Some(AcceptEdits));
    assert_eq!(saved.store.current().settings, clean.store.current().settings);
    assert_eq!(saved.store.current().warnings, Vec::<String>::new());
}

#[test]
fn a_write_keeps_comments_unknown_keys_spelling_and_line_endings() {
    let fixture = with("\u{feff}# mine\r\nMode = \"ask\" # careful\r\nlater = [1,\r\n 2]\r\n");
    fixture.store.change(&[SettingsChange::Mode { mode: Auto }, claude_mode(Some(Ask))]).unwrap();
    assert_eq!(
        fixture.text(),
        "\u{feff}# mine\r\nMode = \"auto\" # careful\r\nlater = [1,\r\n 2]\r\n\r\n[agents.claude]\r\nmode = \"ask\"\r\n"
    );
}

#[test]
fn a_file_of_comments_keeps_them_on_top() {
    let fixture = with("# mine");
    fixture.store.change(&[SettingsChange::Mode { mode: Auto }]).unwrap();
    assert_eq!(fixture.text(), "# mine\nmode = \"auto\"\n");
}

#[test]
fn inline_and_dotted_tables_are_edited_in_place() {
    for text in ["agents = { codex = { args = \"-m x\" } }\n", "agents.codex.args = \"-m x\"\n"] {
        let state = with(text).store.change(&[claude_mode(Some(Auto))]).unwrap();
        assert_eq!(state.settings.agents["claude"].mode, Some(Auto));
        assert_eq!(state.settings.agents["codex"].args.as_deref(), Some("-m x"));
    }
}

#[test]
fn going_back_to_default_leaves_no_trace() {
    let fixture = with("mode = \"auto\"\n");
    fixture.store.change(&[claude_mode(Some(Ask))]).unwrap();
    fixture.store.change(&[claude_mode(None)]).unwrap();
    assert_eq!(fixture.text(), "mode = \"auto\"\n");
}

#[test]
fn clearing_a_setting_keeps_the_comments_around_it() {
    let chats = || SettingsChange::ChatMode { mode: None };
    let variable = SettingsChange::AgentVariable { agent: "claude".into(), name: "A".into(), value: None };
    for (before, change, after) in [
        (
            "# Mine\r\n\r\n# Chats\r\nchat_mode = 'auto'\r\nmode = 'ask'\r\n",
            chats(),
            "# Mine\r\n\r\n# Chats\r\nmode = 'ask'\r\n",
        ),
        ("  chat_mode = 'auto' # for now\n", chats(), "# for now\n"),
        ("[agents.claude]\n# Why\nmode = 'auto'\n", claude_mode(None), "[agents.claude]\n# Why\n"),
        ("# Why\nagents.claude.mode = 'auto'\nmode = 'ask'\n", claude_mode(None), "# Why\nmode = 'ask'\n"),
        ("[agents.claude]\n# Keys\nenv = { A = '1' }\n", variable, "[agents.claude]\n# Keys\n"),
        (
            "# Actions\n[actions.a]\nagent = 'claude'\n# Long\nprompt = '''\n# Title\n'''\n\n[devices]\n",
            SettingsChange::Action { name: "a".into(), action: None },
            "# Actions\n# Long\n\n[devices]\n",
        ),
    ] {
        let fixture = with(before);
        fixture.store.change(&[change]).unwrap();
        assert_eq!(fixture.text(), after);
    }
}

#[test]
fn a_project_is_the_same_however_its_path_is_written() {
    let fixture = with("");
    let real = reins_process::real_path(fixture.folder.path()).unwrap().display().to_string();
    symlink(&real, format!("{real}/link")).unwrap();
    fixture
        .write(format!("[projects.'{real}/']\nmode = 'bypass'\n[projects.'{real}/link']\nmode = 'auto'\n"));
    let modes = |state: Arc<SettingsState>| {
        Vec::from_iter(state.settings.projects.iter().map(|(path, project)| (path.clone(), project.mode)))
    };
    let set = |mode| fixture.store.change(&[SettingsChange::ProjectMode { project: real.clone(), mode }]);
    assert_eq!(modes(fixture.store.current()), [(real.clone(), Some(Auto))]);
    assert_eq!(modes(set(Some(Bypass)).unwrap()), [(real.clone(), Some(Bypass))]);
    assert_eq!((modes(set(None).unwrap()), fixture.text()), (vec![], String::new()));
}

#[test]
fn an_unknown_mode_runs_as_ask_and_stays_saved() {
    let fixture = with("mode = \"bypass\"\nchat_mode = 3\n[agents.claude]\nmode = \"turbo\"\n");
    let state = fixture.store.change(&[SettingsChange::Mode { mode: Auto }]).unwrap();
    assert_eq!((state.settings.chat_mode, state.settings.agents["claude"].mode), (Some(Ask), Some(Ask)));
    assert!(state.warnings[1].contains("line 4: `mode` is not one of"), "{:?}", state.warnings);
    assert!(fixture.text().contains("mode = \"turbo\""));
}

#[test]
fn a_wrong_type_costs_only_its_key() {
    let state = with("shell = 7\n[agents.claude]\nargs = 1\nmode = \"auto\"\nenv = { A = 1, B = \"b\" }\n")
        .store
        .current();
    let claude = &state.settings.agents["claude"];
    assert_eq!((claude.mode, &claude.args, claude.env.len()), (Some(Auto), &None, 1));
    assert_eq!((&state.broken, state.warnings.len()), (&None, 3));
}

#[test]
fn a_broken_file_keeps_the_last_good_settings_across_a_restart_and_is_never_overwritten() {
    for broken in [&b"\nmode = \"bypass\",\n"[..], b"\nmode = \"byp", b"\n\0\0\0\0"] {
        let fixture = with("mode = \"accept-edits\"\n");
        fixture.store.current();
        fixture.write(broken);
        for store in [&fixture.store, &open(fixture.folder.path())] {
            let state = store.current();
            assert_eq!(state.settings.mode, AcceptEdits);
            assert!(state.broken.as_ref().unwrap().contains("settings.toml, line 2: "), "{state:?}");
            let refusal = store.change(&[SettingsChange::Mode { mode: Bypass }]).unwrap_err();
            assert_eq!(refusal.code, ErrorCode::SettingsBroken);
        }
        assert_eq!(fs::read(&fixture.store.file).unwrap(), broken);
    }
}

#[test]
fn a_file_that_was_never_good_means_ask() {
    let state = with(b"\xff\xfem\0o\0").store.current();
    let monitor_support = state.settings.monitor_support.clone();
    assert_eq!(state.settings, Settings { monitor_support, ..Settings::default() });
    assert!(state.broken.as_ref().unwrap().contains("UTF-8"));
}

#[test]
fn a_write_does_not_undo_an_edit_made_by_hand() {
    let fixture = with("");
    fixture.store.current();
    fixture.write("chat_mode = \"ask\"\n");
    fixture.store.change(&[SettingsChange::Mode { mode: Auto }]).unwrap();
    assert_eq!(fixture.text(), "chat_mode = \"ask\"\nmode = \"auto\"\n");
}

#[test]
fn a_link_into_dotfiles_stays_a_link() {
    let fixture = with("");
    let target = fixture.folder.path().join("dotfiles.toml");
    fs::rename(&fixture.store.file, &target).unwrap();
    symlink(&target, &fixture.store.file).unwrap();
    fixture.store.change(&[SettingsChange::Mode { mode: Auto }]).unwrap();
    assert!(fixture.store.file.is_symlink());
    assert_eq!(fs::read_to_string(target).unwrap(), "mode = \"auto\"\n");
}

#[test]
fn loading_creates_no_file_and_the_first_write_is_private() {
    let folder = tempfile::tempdir().unwrap();
    let store = open(folder.path());
    store.change(&[claude_mode(None)]).unwrap();
    assert!(!store.file.exists());
    store.change(&[claude_mode(Some(Auto))]).unwrap();
    assert_eq!(fs::metadata(&store.file).unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_typed_bypass_flag_moves_into_the_agents_mode() {
    let args = Some("--model opus --dangerously-skip-permissions".into());
    let state = with("").store.change(&[SettingsChange::AgentArgs { agent: "claude".into(), args }]).unwrap();
    let claude = &state.settings.agents["claude"];
    assert_eq!((claude.mode, claude.args.as_deref()), (Some(Bypass), Some("--model opus")));
}

#[test]
fn a_broken_save_keeps_the_last_good_settings_though_the_file_was_seen_empty_on_the_way() {
    let fixture = with("mode = 'auto'");
    for text in ["mode = 'auto'", "", "mode = "] {
        fixture.write(text);
        fixture.store.current();
    }
    assert_eq!(fixture.store.current().settings.mode, Auto);
    assert_eq!(open(fixture.folder.path()).current().settings.mode, Auto);
}
