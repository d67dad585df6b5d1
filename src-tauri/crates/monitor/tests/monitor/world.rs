//! A home and a project on disk, and a session of `support/agent.mjs` in them for which the test is the host.

use std::{
    fs,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    process::Command,
    time::Duration,
};

use reins_gate::Operation;
use reins_monitor::{
    Answer, Attempt, Clearance, Duty, FromMonitor, Link, Outcome, Policy, Reports, RuleSet, ToMonitor,
};
use reins_process::{Environment, Monitoring, Spec, Tree, spawn_piped};
use reins_types::{
    PermissionMode,
    monitor::Habits,
    rules::{RuleLists, RuleScope},
};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines},
    process::{ChildStdin, ChildStdout},
};

pub const SECRET: &str = "hunter2";
const PATIENCE: Duration = Duration::from_secs(120);

pub struct World {
    _folder: tempfile::TempDir,
    pub root: PathBuf,
    pub policy: Policy,
    pub supervisor: PathBuf,
}

impl World {
    pub fn new(duty: Duty, mode: PermissionMode) -> Self {
        // Not in /tmp, which is free to every agent.
        let folder = tempfile::tempdir_in("/var/tmp").unwrap();
        let root = folder.path().canonicalize().unwrap();
        let policy = Policy {
            rules: vec![],
            rule_files: vec![],
            mode,
            duty,
            workspace: root.join("project"),
            home: root.join("home"),
            own: vec![root.join("home/.config/reins")],
            exempt: vec![],
            git_folders: vec![],
            agent_folders: vec![],
            habits: Habits { state: vec!["~/.agent*".into()], ..Habits::default() },
        };
        let world =
            Self { _folder: folder, root, policy, supervisor: env!("CARGO_BIN_EXE_test-monitor").into() };
        world.write("../agent.mjs", include_str!("../support/agent.mjs"));
        world.write(
            "../home/.gitconfig",
            "[user]\nname = A\nemail = a@example.com\n[init]\ndefaultBranch = main\n",
        );
        world.write("../home/.config/reins/settings.toml", "mode = 'ask'\n");
        world.write("a.txt", "TOKEN is not here\n");
        world.write(".env", &format!("TOKEN={SECRET}\n"));
        world.shell("git init -q --bare ../remote; git init -q; git remote add origin ../remote; git add a.txt; git commit -qm one");
        world
    }

    pub fn rules(mut self, deny: &[&str], ask: &[&str], allow: &[&str]) -> Self {
        let [deny, ask, allow] =
            [deny, ask, allow].map(|list| list.iter().map(|rule| (*rule).into()).collect());
        self.policy.rules =
            vec![RuleSet { scope: RuleScope::User, lists: RuleLists { deny, ask, allow }, folder: None }];
        self
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.policy.workspace.join(path)
    }

    pub fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(&self.policy.workspace).unwrap();
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
        if text.starts_with("#!") {
            fs::set_permissions(self.path(path), fs::Permissions::from_mode(0o755)).unwrap();
        }
    }

    pub fn read(&self, path: &str) -> Option<String> {
        fs::read_to_string(self.path(path)).ok()
    }

    fn environment(&self) -> Environment {
        let node = Command::new("node").args(["-p", "process.execPath"]).output().unwrap().stdout;
        let node = Path::new(str::from_utf8(&node).unwrap()).parent().unwrap().display().to_string();
        let home = self.policy.home.display().to_string();
        let variables = [
            ("HOME", home),
            ("PATH", format!("/usr/bin:/bin:{node}")),
            ("npm_config_update_notifier", "false".into()),
        ];
        variables.map(|(name, value)| (name.into(), value)).into()
    }

    /// Runs outside the monitor.
    pub fn shell(&self, script: &str) -> String {
        let mut shell = Command::new("bash");
        shell.args(["-ec", script]).current_dir(self.path("")).env_clear().envs(self.environment());
        let output = shell.output().unwrap();
        assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn has_pushed(&self) -> bool {
        !self.shell("git -C ../remote for-each-ref").is_empty()
    }

    pub fn spec(&self) -> Spec {
        Spec {
            supervisor: self.supervisor.clone(),
            program: "node".into(),
            args: vec![self.root.join("agent.mjs").display().to_string()],
            cwd: self.policy.workspace.clone(),
            env: self.environment(),
            monitoring: Monitoring::On,
        }
    }

    pub async fn start(&self) -> Session {
        let piped = spawn_piped(&self.spec()).unwrap();
        let (link, mut reports) = Link::open(&piped.tree).unwrap();
        link.send(&ToMonitor::Policy(self.policy.clone().into()));
        assert_eq!(reports.next().await, Some(FromMonitor::Started));
        let results = BufReader::new(piped.stdout).lines();
        Session { tree: piped.tree, input: piped.stdin, results, link: Some(link), reports, log: Vec::new() }
    }
}

pub struct Session {
    pub tree: Tree,
    input: ChildStdin,
    results: Lines<BufReader<ChildStdout>>,
    pub link: Option<Link>,
    reports: Reports,
    pub log: Vec<(Outcome, Attempt)>,
}

#[derive(Debug, PartialEq)]
#[allow(clippy::large_enum_variant, reason = "only one exists at a time")]
pub enum Next {
    Result(String),
    Ask(u64, Attempt),
    Withdrawn(u64),
}

impl Session {
    /// It is in the socket before the agent can be told to act on it.
    pub async fn send(&mut self, message: ToMonitor) {
        self.link.as_ref().unwrap().deliver(&message).await;
    }

    pub async fn begin(&mut self, tool: &[&str]) {
        self.input.write_all(format!("{}\n", serde_json::json!(tool)).as_bytes()).await.unwrap();
    }

    pub async fn next(&mut self) -> Next {
        loop {
            tokio::select! {
                biased;
                Some(report) = self.reports.next() => match report {
                    FromMonitor::Ask { id, attempt } => return Next::Ask(id, attempt),
                    FromMonitor::Withdrawn { id } => return Next::Withdrawn(id),
                    FromMonitor::Decided { attempt, outcome } => self.log.push((outcome, attempt)),
                    other => panic!("{other:?}"),
                },
                line = self.results.next_line() => return Next::Result(serde_json::from_str(&line.unwrap().unwrap()).unwrap()),
                () = tokio::time::sleep(PATIENCE) => panic!("nothing happens"),
            }
        }
    }

    pub async fn result(&mut self) -> String {
        match self.next().await {
            Next::Result(result) => result,
            other => panic!("expected a result: {other:?}"),
        }
    }

    pub async fn request(&mut self) -> (u64, Attempt) {
        match self.next().await {
            Next::Ask(id, attempt) => (id, attempt),
            other => panic!("expected a request: {other:?}"),
        }
    }

    /// Fails if anything asks.
    pub async fn tool(&mut self, tool: &[&str]) -> String {
        self.begin(tool).await;
        self.result().await
    }

    /// The command's output, and then its code in brackets. Fails if anything asks.
    pub async fn run(&mut self, command: &str) -> String {
        self.tool(&["run", command]).await
    }

    /// Fails unless there is exactly one request.
    pub async fn asked(&mut self, tool: &[&str], answer: Answer) -> (Attempt, String) {
        self.begin(tool).await;
        let (id, attempt) = self.request().await;
        self.send(ToMonitor::Answer { id, answer }).await;
        (attempt, self.result().await)
    }

    pub async fn clear(&mut self, command: &str, clearance: Clearance) {
        self.send(ToMonitor::Cleared {
            call: Operation::Command { command: command.into() },
            cwd: "/".into(),
            clearance,
        })
        .await;
    }

    /// As a command that has passed the hook.
    pub async fn run_cleared(&mut self, command: &str, clearance: Clearance) -> String {
        self.clear(command, clearance).await;
        self.run(command).await
    }

    pub fn logged(&self, wanted: Outcome) -> Vec<String> {
        self.log
            .iter()
            .filter(|(outcome, _)| *outcome == wanted)
            .map(|(_, attempt)| attempt.summary())
            .collect()
    }
}

pub fn deny() -> Answer {
    Answer::Deny { message: "Not now.".into() }
}

pub fn by_person() -> Clearance {
    Clearance::Person { shown: vec![] }
}
