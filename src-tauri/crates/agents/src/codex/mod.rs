//! Codex's app-server protocol: the state of one process, and where each input goes.

mod actions;
mod background;
mod calls;
mod checkup;
mod commands;
mod driver;
mod handshake;
mod hook;
mod items;
mod launch;
mod models;
mod modes;
mod notifications;
mod observer;
mod past;
mod policy;
mod project;
mod proof;
mod repository;
mod requests;
mod rules;
mod sign_in;
mod steering;
mod terminal;
mod turns;
mod wiring;

use std::collections::{BTreeMap, HashMap};

use reins_gate::ToolCall;
use reins_types::{PermissionMode, chat::Usage};
use serde_json::{Value, json};

use crate::{
    Adapter, ForkPoint, Input, Outgoing, Output, Setup, Steering, json::Json, outbox::Outbox, vendor::Vendor,
};

pub use driver::CodexDriver;

/// Older versions run a call whose hook has failed, and some hide a command's `workdir` from the hook.
pub const CODEX: Vendor = Vendor { name: "Codex", id: "codex", minimum_version: "0.177.3" };

pub struct CodexChat {
    launch: launch::Launch,
    folder: String,
    out: Outbox,
    /// Our requests that have no reply yet.
    unanswered: HashMap<u64, RpcRequest>,
    requests_sent: u64,
    /// Codex's effective configuration.
    config: Value,
    /// The thread's `hooks.state`, if the repository has hooks.
    hook_trust: Option<Value>,
    handshake: handshake::EarlyAnswers,
    /// Empty until the chat's thread is open.
    thread: String,
    conversation: Option<String>,
    /// Until the fork has been asked for.
    fork: Option<ForkPoint>,
    /// The chat's thread and its subagents'.
    threads: BTreeMap<String, Thread>,
    turn: Option<turns::Turn>,
    /// The id and text of each message that waits for the next step.
    steered: Vec<(String, String)>,
    /// Whatever starts is stopped, until the next message.
    stopped: bool,
    planning: bool,
    /// The next message is to be planned for.
    plans_next: bool,
    /// An answer that waits for a change of mode to be confirmed.
    delayed_answer: Option<String>,
    modes: modes::Modes,
    models: models::Models,
    /// What each unfinished tool call does, since a request to change files names only its item.
    running: HashMap<String, items::Running>,
    /// The commands that the gate has let through, and whose end is not yet known.
    commands: Vec<commands::AllowedCommand>,
    requests: requests::Requests,
    usage: Usage,
}

#[derive(Default)]
struct Thread {
    /// The id of its running turn.
    turn: Option<String>,
    subagent: Option<items::Subagent>,
    /// Its input and output totals when last seen.
    counted: Option<(u64, u64)>,
}

/// What we have asked of Codex, so that its reply can be acted on.
enum RpcRequest {
    Initialize,
    Account,
    Hooks,
    Config,
    Fork,
    /// Lets go of a new fork, to open it as any other thread.
    LeaveFork,
    Open(PermissionMode),
    /// Lets go of a thread that was opened under the wrong policy.
    Close,
    Models,
    Skills,
    Loosen,
    Turn,
    /// Words for the running turn, which begin a new one if they come too late.
    Steer(String),
    /// The person's message of this id, for the running turn.
    Message(String),
    /// A denial's note. The denial itself follows, so that the model reads both together.
    Note(Option<Value>),
    Interrupt(String),
    KillCommands,
    /// The command of the item of this key.
    KillOne(String),
}

impl CodexChat {
    pub fn new(setup: Setup) -> Self {
        Self {
            launch: launch::Launch::read(&setup.args),
            folder: setup.folder,
            out: Outbox::new(&CODEX),
            unanswered: HashMap::new(),
            requests_sent: 0,
            config: Value::Null,
            hook_trust: None,
            handshake: Default::default(),
            thread: String::new(),
            conversation: setup.conversation,
            fork: setup.fork,
            threads: BTreeMap::new(),
            turn: None,
            steered: Vec::new(),
            stopped: false,
            planning: false,
            plans_next: false,
            delayed_answer: None,
            modes: modes::Modes::new(setup.mode),
            models: models::Models::new(setup.choice),
            running: HashMap::new(),
            commands: Vec::new(),
            requests: Default::default(),
            usage: setup.usage,
        }
    }

    fn send_request(&mut self, sent: RpcRequest, method: &str, params: Value) {
        self.requests_sent += 1;
        self.out.write(json!({ "id": self.requests_sent, "method": method, "params": params }));
        self.unanswered.insert(self.requests_sent, sent);
    }

    /// Codex numbers its requests as we do ours, so only the method tells a request from a reply.
    fn message(&mut self, message: &Value) {
        match (message["method"].as_str(), message.get("id")) {
            (Some(method), Some(id)) => self.request(id, method, &message["params"]),
            (Some(method), None) => self.notification(method, &message["params"]),
            (None, id) => match id.and_then(Value::as_u64).and_then(|id| self.unanswered.remove(&id)) {
                Some(sent) => self.reply(sent, message),
                None => self.out.unknown(None, "message", message),
            },
        }
    }

    fn reply(&mut self, sent: RpcRequest, reply: &Value) {
        let outcome = reply.get("result").ok_or(reply["error"]["message"].text());
        match (sent, outcome) {
            (RpcRequest::Initialize, Ok(server)) => self.initialized(server),
            (RpcRequest::Account, account) => self.account_read(account.unwrap_or(&Value::Null)),
            (RpcRequest::Hooks, listing) => self.hooks_listed(listing.unwrap_or(&Value::Null)),
            (RpcRequest::Config, Ok(config)) => self.config_read(config),
            (RpcRequest::Initialize | RpcRequest::Config, Err(error)) => {
                self.out.push(Output::Fatal(CODEX.start_failed(error)))
            }

            (RpcRequest::Fork, Ok(forked)) => self.forked(forked["thread"]["id"].text()),
            (RpcRequest::Fork, Err(_)) => self.out.push(Output::Fatal(CODEX.conversation_lost())),
            (RpcRequest::LeaveFork, _) => self.open(self.modes.wanted()),
            (RpcRequest::Open(mode), Ok(opened)) => self.opened(mode, opened),
            (RpcRequest::Open(mode), Err(error)) => self.not_opened(mode, error),
            (RpcRequest::Close, _) => self.open(PermissionMode::Ask),
            (RpcRequest::Models, Ok(models)) => self.list_models(models),
            (RpcRequest::Skills, skills) => self.list_commands(skills.unwrap_or(&Value::Null)),
            (RpcRequest::Loosen, Err(_)) => self.restart(),

            (RpcRequest::Turn, Err(error)) => self.turn_refused(error),
            (RpcRequest::Steer(text), Err(_)) => self.steer_refused(&text),
            (RpcRequest::Message(id), Err(_)) => self.message_refused(id),
            (RpcRequest::Note(denial), outcome) => self.note_given(denial, outcome.err()),
            (RpcRequest::Interrupt(thread), outcome) => self.interrupted(&thread, outcome.err()),
            (RpcRequest::KillCommands, Ok(_)) => self.end_turn_if_quiet(),
            (RpcRequest::KillCommands, Err(_)) => {
                self.restart_to_stop();
                self.end_turn_if_quiet();
            }
            (RpcRequest::KillOne(key), Err(error)) => self.not_killed(&key, error),
            (RpcRequest::Models, Err(_))
            | (RpcRequest::KillOne(_), Ok(_))
            | (
                RpcRequest::Loosen | RpcRequest::Turn | RpcRequest::Steer(_) | RpcRequest::Message(_),
                Ok(_),
            ) => {}
        }
    }

    /// The key of the call that started this thread, if it is a subagent's.
    fn parent(&self, thread: &str) -> Option<String> {
        Some(self.threads.get(thread)?.subagent.as_ref()?.key.clone())
    }
}

impl Adapter for CodexChat {
    fn arguments(&self) -> Vec<String> {
        self.launch.arguments.clone()
    }

    fn parent_of(&self, call: &ToolCall) -> Option<String> {
        self.parent(call.subagent.as_ref()?)
    }

    fn has_background_work(&self) -> bool {
        self.threads.values().any(|thread| thread.turn.is_some())
            || self.running.values().any(|call| call.action.is_some() && !call.killed)
    }

    fn background(&self) -> Vec<String> {
        self.background_calls()
    }

    fn stop_background(&mut self, key: &str) -> Vec<Output> {
        self.stop_one(key);
        self.out.take()
    }

    fn plan_from_next(&mut self) -> bool {
        self.plans_next = true;
        true
    }

    fn steering(&self) -> Steering {
        self.can_steer()
    }

    fn steer(&mut self, id: &str, message: Outgoing<'_>) -> Vec<Output> {
        self.send_into_turn(id, message);
        self.out.take()
    }

    fn handle(&mut self, input: Input<'_>) -> Vec<Output> {
        match input {
            Input::Start => self.start(),
            Input::Line(line) => {
                if let Some(message) = self.out.read(line) {
                    self.message(&message);
                }
            }
            Input::Send(message) => self.send(message),
            Input::Interrupt => self.stop_all(),
            Input::SetMode(mode) => self.set_mode(mode),
            Input::SetModel(choice) => self.set_model(choice),
            Input::Answer { key, answer } => self.answer(key, answer),
            Input::Ruled { call, ruling, .. } => self.ruled(call, ruling),
            Input::HookStarted | Input::Silence => {}
        }
        self.out.take()
    }
}
