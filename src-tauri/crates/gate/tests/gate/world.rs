//! A home folder with a project, secrets and Reins' own files in it.

use std::{
    collections::BTreeMap,
    fs,
    os::unix::fs::symlink,
    path::{Path, PathBuf},
    process::Command,
};

use reins_agents::HookEvent;
use reins_gate::{Context, Disk, Grants, Operation, Rules, judge};
use reins_types::{
    PermissionMode,
    rules::{Decision, RuleLists, RuleScope, Verdict},
};
use serde_json::{Value, json};
use tempfile::TempDir;

pub struct World {
    _folder: TempDir,
    pub home: PathBuf,
    pub workspace: PathBuf,
    pub cwd: PathBuf,
    pub mode: PermissionMode,
    pub git_folders: Vec<PathBuf>,
    pub agent_folders: Vec<(PathBuf, String)>,
    pub variables: BTreeMap<String, String>,
    pub aliases: BTreeMap<String, String>,
    pub rules: Rules,
    pub grants: Grants,
    own: Vec<PathBuf>,
    exempt: Vec<PathBuf>,
}

const FILES: &str = "app/.env app/.env.example app/.git/config app/.reins/rules.toml app/src/main.rs app/README.md \
    app/secrets/token app/server.key app/.claude/settings.json app/venv/.env/bin/activate .ssh/id_rsa .ssh/id_rsa.pub \
    .ssh/config .aws/credentials notes/todo state/settings.toml state/worktrees/task/a.rs";

pub fn lists(deny: &[&str], ask: &[&str], allow: &[&str]) -> RuleLists {
    let list = |rules: &[&str]| rules.iter().map(|rule| rule.to_string()).collect();
    RuleLists { deny: list(deny), ask: list(ask), allow: list(allow) }
}

impl World {
    pub fn new(mode: PermissionMode) -> Self {
        let folder = TempDir::with_prefix("world").unwrap();
        let home = folder.path().canonicalize().unwrap().join("me");
        for file in FILES.split(' ') {
            let path = home.join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, "").unwrap();
        }
        for (target, link) in [
            (".env", "settings"),
            ("../.ssh", "keys"),
            ("../../notes", "src/out"),
            (".git/hooks/x", "dangling"),
        ] {
            symlink(target, home.join("app").join(link)).unwrap();
        }
        Self {
            workspace: home.join("app"),
            cwd: home.join("app"),
            own: vec![home.join("state")],
            exempt: vec![home.join("state/worktrees")],
            git_folders: Vec::new(),
            agent_folders: Vec::new(),
            variables: BTreeMap::new(),
            aliases: BTreeMap::new(),
            rules: Rules::default(),
            grants: Grants::default(),
            _folder: folder,
            home,
            mode,
        }
    }

    pub fn with(mut self, deny: &[&str], ask: &[&str], allow: &[&str]) -> Self {
        self.rules =
            Rules::compile(&lists(deny, ask, allow), RuleScope::User, reins_launch::tools()).unwrap();
        self
    }

    pub fn in_workspace(mut self, folder: impl AsRef<Path>) -> Self {
        self.workspace = self.home.join(folder);
        self.cwd = self.workspace.clone();
        self
    }

    pub fn write(&self, file: &str, text: &str) {
        let path = self.workspace.join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// Runs the real git where calls are made.
    pub fn git(&self, words: &str) {
        let mut git = Command::new("git");
        git.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", &self.home);
        git.args(["-c", "user.name=A", "-c", "user.email=a@example.com"]).args(words.split(' '));
        let output = git.current_dir(&self.cwd).output().unwrap();
        assert!(output.status.success(), "git {words}: {output:?}");
    }

    pub fn context(&self) -> Context<'_> {
        Context {
            mode: self.mode,
            cwd: &self.cwd,
            workspace: &self.workspace,
            home: &self.home,
            own: &self.own,
            exempt: &self.exempt,
            git_folders: &self.git_folders,
            agent_folders: &self.agent_folders,
            variables: &self.variables,
            aliases: &self.aliases,
            agents: reins_agents::known_agents(),
            files: &Disk,
            is_monitored: false,
        }
    }

    pub fn judge(&self, call: &Operation) -> Verdict {
        judge(call, &[&self.rules], &self.grants, &self.context())
    }

    /// A command, or `Tool: subject`.
    pub fn check(&self, text: &str) -> Verdict {
        self.judge(&call(text))
    }

    pub fn grant(&mut self, text: &str) {
        let mut grants = self.grants.clone();
        grants.add(&call(text), &self.context());
        self.grants = grants;
    }

    #[track_caller]
    pub fn expect(&self, decision: Decision, calls: &[&str]) {
        self.all(calls, |verdict| verdict.decision == decision);
    }

    #[track_caller]
    pub fn expect_by(&self, label: &str, calls: &[&str]) {
        self.all(calls, |verdict| verdict.by.label() == label);
    }

    #[track_caller]
    fn all(&self, calls: &[&str], right: impl Fn(&Verdict) -> bool) {
        let verdicts = calls.iter().map(|text| (text, self.check(text)));
        let wrong = verdicts.filter(|(_, verdict)| !right(verdict));
        let wrong = Vec::from_iter(wrong.map(|(text, verdict)| format!("{text:?}: {:?}", verdict.by)));
        assert!(wrong.is_empty(), "in {}:\n{}", self.mode, wrong.join("\n"));
    }
}

/// What a driver makes of this input of its hook.
pub fn hooked(tool: &str, input: &Value) -> Operation {
    let agent = if matches!(tool, "apply_patch" | "view_image") { "codex" } else { "claude" };
    let payload = json!({ "hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": input });
    match reins_agents::driver(agent).unwrap().read_hook(&payload).event {
        HookEvent::BeforeTool(call) => call.operation,
        other => panic!("{other:?}"),
    }
}

pub fn call(text: &str) -> Operation {
    match text.split_once(": ") {
        Some((tool, subject)) if tool.len() > 1 && tool.chars().all(|c| c.is_alphabetic() || c == '_') => {
            reins_agents::call_named(tool, subject).operation
        }
        _ => Operation::Command { command: text.into() },
    }
}
