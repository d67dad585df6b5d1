//! The host's parts together, with no agent: calls go straight to a session's gate, over real files and a database.

mod always;
mod answers;
mod rules;
mod workers;

use std::{fs, future::poll_fn, path::PathBuf, pin::pin, process::Command, sync::Arc, task::Poll};

use reins_client::Profile;
use reins_gate::{Operation, Ruling, ToolCall};
use reins_session::{Stage, Started};
use reins_store::StoredSession;
use reins_types::{
    LaunchMode, ModeSource, PermissionMode,
    agent::{CurrentMode, ModeReport, ModeSwitch, Prompting},
    chat::{Action, Answer, Request},
    log::{Decider, LogFilter, LogOutcome},
    session::{GateState, ModeState, Session, Status, Surface},
};
use serde_json::json;

use super::{Host, Options};
use crate::{gate::Gate, ids::new_id, records::Record};

const DENY: Answer = Answer::Deny { note: None };
const USER_RULES: &str = "../profile/settings.toml";
const PROJECT_RULES: &str = ".reins/rules.toml";

/// A host, and a repository with one commit on main.
struct World {
    host: Arc<Host>,
    project: PathBuf,
    _root: tempfile::TempDir,
}

/// A session whose agent has confirmed its mode, and follows no change of it.
struct Agent {
    record: Record,
    gate: Arc<Gate>,
    host: Arc<Host>,
}

/// What became of a call when the person would deny all that they are asked.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Fate {
    Denied,
    Asked,
    Allowed,
    LeftToMode,
}

impl World {
    fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        let [home, profile, project] = ["home", "profile", "project"].map(|name| {
            fs::create_dir(root.path().join(name)).unwrap();
            reins_process::real_path(root.path().join(name)).unwrap()
        });
        let options = Options {
            profile: Profile { config: profile.clone(), data: profile.clone(), root: Some(profile) },
            executable: "reins".into(),
            environment: [("HOME".to_owned(), home.display().to_string())].into(),
            now: || 0,
        };
        let host = Host::open(options, tokio::sync::mpsc::unbounded_channel().0).unwrap();
        let world = Self { host, project, _root: root };
        world.git("init --initial-branch=main");
        world.write("README.md", "# Project\n");
        world.commit();
        world
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.project.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn write_rules(&self, file: &str, lists: &str) {
        self.write(file, &format!("[permission]\n{lists}\n"));
    }

    fn git(&self, words: &str) {
        let mut git = Command::new("git");
        git.env_clear().env("GIT_CONFIG_NOSYSTEM", "1").envs(std::env::var("PATH").map(|it| ("PATH", it)));
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]).args(words.split(' '));
        let output = git.current_dir(&self.project).output().unwrap();
        assert!(output.status.success(), "git {words}: {}", String::from_utf8_lossy(&output.stderr));
    }

    fn commit(&self) {
        self.git("add .");
        self.git("commit --message=Work");
    }

    fn agent(&self, mode: PermissionMode) -> Agent {
        self.start(mode, |_| ())
    }

    fn agent_in(&self, folder: &str, mode: PermissionMode) -> Agent {
        let folder = reins_process::real_path(self.project.join(folder)).unwrap();
        self.start(mode, |session| session.folder = folder.display().to_string())
    }

    fn start(&self, mode: PermissionMode, adjust: impl FnOnce(&mut Session)) -> Agent {
        let (project, launched) = (self.project.display().to_string(), LaunchMode::Known(mode));
        let state = ModeState::new(launched, ModeSource::Session);
        let mut session = Session {
            account: None,
            purpose: None,
            id: new_id(),
            folder: project.clone(),
            project,
            task: None,
            parent: None,
            agent: "agent".into(),
            surface: Surface::Chat,
            title: String::new(),
            status: Status::Idle,
            unread: false,
            turn_began: None,
            error: None,
            running: true,
            mode: Some(ModeState { offered: PermissionMode::ALL.into(), gate: GateState::On, ..state }),
            conversation: None,
            created: 0,
            updated: 0,
        };
        adjust(&mut session);
        self.host.projects.add(&session.project).unwrap();
        let stored = StoredSession {
            session,
            launch: Default::default(),
            note: None,
            grants: Default::default(),
            known_rules: Default::default(),
            gate_waived: false,
            supervisor: None,
            origin: None,
        };
        let record = self.host.records.create(stored).unwrap();
        let started = Started {
            name: "Agent".into(),
            mode: launched,
            modes: PermissionMode::ALL.into(),
            enforced: true,
            note: None,
            switch: ModeSwitch::BetweenTurns,
            monitor: Default::default(),
            held: vec![],
            prompting: Prompting { stays_on_screen: true, ..Prompting::default() },
        };
        record.observe(|_, machine| machine.agent_started(started)).unwrap();
        record.update(|_, machine| machine.report(ModeReport::settled(mode))).unwrap();
        let gate = Gate::new(record.clone(), self.host.sessions.gates.clone());
        Agent { record, gate, host: self.host.clone() }
    }
}

impl Agent {
    /// Gives the ruling, and the request if there was one. `answer` is called while that waits.
    async fn put(
        &self,
        call: Arc<ToolCall>,
        stage: Stage,
        answer: impl FnOnce() -> Answer,
    ) -> (Ruling, Option<Request>) {
        let mut check = pin!(self.gate.check(call, stage, None));
        let unasked = poll_fn(|context| match check.as_mut().poll(context) {
            Poll::Pending if self.record.oldest_request().is_some() => Poll::Ready(None),
            polled => polled.map(Some),
        });
        if let Some(decided) = unasked.await {
            return (decided.unwrap().ruling(), None);
        }
        let position = self.record.oldest_request().unwrap();
        let request = self.record.open_request(position).unwrap().item.request.clone();
        self.gate.answer(position, answer()).unwrap();
        (check.await.unwrap().ruling(), Some(request))
    }

    async fn fate(&self, call: Arc<ToolCall>) -> Fate {
        match self.put(call, before_run(), || DENY).await {
            (Ruling::Deny(_), None) => Fate::Denied,
            (Ruling::Deny(_), Some(_)) => Fate::Asked,
            (Ruling::Allow(_), None) => Fate::Allowed,
            (Ruling::Pass, None) => Fate::LeftToMode,
            other => panic!("{other:?}"),
        }
    }

    async fn fates<const N: usize>(&self, commands: [&str; N]) -> Vec<Fate> {
        let mut fates = Vec::new();
        for command in commands {
            fates.push(self.fate(run(command)).await);
        }
        fates
    }

    /// Why the person is asked about this command.
    async fn reason(&self, command: &str) -> String {
        match self.put(run(command), before_run(), || DENY).await {
            (_, Some(Request::Approval { reason: Some(reason), .. })) => reason,
            other => panic!("{command}: {other:?}"),
        }
    }

    /// Oldest first.
    fn log(&self) -> Vec<(LogOutcome, Decider)> {
        let filter = LogFilter { session: Some(self.record.id().clone()), ..LogFilter::default() };
        let entries = self.host.db.decisions(&filter).unwrap();
        entries.iter().rev().map(|entry| (entry.outcome, entry.decider)).collect()
    }
}

fn before_run() -> Stage {
    Stage::BeforeRun(CurrentMode::default())
}

fn call(tool: &str, subject: &str, operation: Operation, action: Action) -> Arc<ToolCall> {
    Arc::new(ToolCall { id: Some(new_id()), ..ToolCall::new(tool, json!(subject), operation, action) })
}

fn run(command: &str) -> Arc<ToolCall> {
    let action = Action::Command { command: command.into(), cwd: None, description: None };
    call("Bash", command, Operation::Command { command: command.into() }, action)
}

fn edit(path: &str) -> Arc<ToolCall> {
    call("Edit", path, Operation::Edit { paths: vec![path.into()] }, Action::Edit { changes: vec![] })
}
