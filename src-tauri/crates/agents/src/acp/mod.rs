//! The Agent Client Protocol, version 1: the state of one process, and where each input goes.
//!
//! The agent stays in the mode in which it asks the most, and every request goes to the gate, which answers it by the
//! session's mode. What differs between agents is in their rows of the catalog.

mod calls;
pub(crate) mod errors;
mod handshake;
mod models;
mod modes;
mod planning;
mod requests;
mod tools;
mod turns;
mod updates;

use std::collections::HashMap;

use reins_gate::ToolCall;
use reins_types::{
    agent::{Acp, Toolbox},
    chat::Usage,
};
use serde_json::{Value, json};

use crate::{Adapter, Input, Output, Setup, generic::GenericDriver, outbox::Outbox};

pub struct AcpChat {
    driver: &'static GenericDriver,
    quirks: Acp,
    toolbox: Toolbox,
    setup: Setup,
    out: Outbox,
    /// Our requests that have no reply yet.
    unanswered: HashMap<u64, RpcRequest>,
    requests_sent: u64,
    handshake: handshake::Handshake,
    /// Empty until the agent has opened one.
    session: String,
    modes: modes::Modes,
    models: models::Models,
    planning: planning::Planning,
    turn: Option<turns::Turn>,
    /// Until the first message, whatever the agent says is history that it replays.
    has_spoken: bool,
    /// The message or thought that the next piece of text belongs to, for the agent and for each subagent.
    streams: HashMap<Option<String>, updates::Stream>,
    tools: tools::Tools,
    requests: HashMap<String, requests::OpenRequest>,
    usage: Usage,
}

/// What we have asked of the agent, so that its reply can be acted on.
#[derive(Clone, Copy, PartialEq)]
enum RpcRequest {
    Initialize,
    NewSession,
    LoadSession,
    ListHooks,
    SetMode,
    SetPlanning,
    SetModel,
    SetEffort,
    Prompt,
}

impl AcpChat {
    pub fn new(driver: &'static GenericDriver, mut setup: Setup) -> Self {
        let quirks = reins_launch::acp(&setup.agent);
        if !quirks.takes_model_option {
            let typed = models::take_option(&mut setup.args);
            setup.choice.model = setup.choice.model.take().or(typed);
        }
        Self {
            driver,
            quirks,
            toolbox: reins_launch::toolbox(&setup.agent),
            out: Outbox::new(&driver.vendor),
            unanswered: HashMap::new(),
            requests_sent: 0,
            handshake: Default::default(),
            session: String::new(),
            modes: modes::Modes::new(setup.mode),
            models: Default::default(),
            planning: Default::default(),
            turn: None,
            has_spoken: false,
            streams: HashMap::new(),
            tools: Default::default(),
            requests: HashMap::new(),
            usage: setup.usage.clone(),
            setup,
        }
    }

    fn send_request(&mut self, sent: RpcRequest, method: &str, mut params: Value) {
        if !self.session.is_empty() {
            params["sessionId"] = self.session.clone().into();
        }
        self.requests_sent += 1;
        self.out
            .write(json!({ "jsonrpc": "2.0", "id": self.requests_sent, "method": method, "params": params }));
        self.unanswered.insert(self.requests_sent, sent);
    }

    fn awaits(&self, sent: RpcRequest) -> bool {
        self.unanswered.values().any(|unanswered| *unanswered == sent)
    }

    /// Both sides number their requests, so only the method tells a request from a reply.
    fn message(&mut self, message: &Value) {
        match (message["method"].as_str(), message.get("id")) {
            (Some(method), Some(id)) => self.request(id, method, &message["params"]),
            (Some("session/update"), None) => self.update(&message["params"]["update"]),
            // The protocol has a client ignore the notifications that it does not know.
            (Some(_), None) => {}
            (None, id) => match id.and_then(Value::as_u64).and_then(|id| self.unanswered.remove(&id)) {
                Some(sent) => self.reply(sent, message.get("result").ok_or(&message["error"])),
                None => self.out.unknown(None, "message", message),
            },
        }
    }

    fn reply(&mut self, sent: RpcRequest, outcome: Result<&Value, &Value>) {
        match (sent, outcome) {
            (RpcRequest::Initialize, Ok(agent)) => self.initialized(agent),
            (RpcRequest::NewSession | RpcRequest::LoadSession, Ok(session)) => self.opened(session),
            (RpcRequest::Initialize | RpcRequest::NewSession | RpcRequest::LoadSession, Err(error)) => {
                self.not_opened(sent, error)
            }
            (RpcRequest::ListHooks, _) => self.hooks_listed(),
            (RpcRequest::SetMode, outcome) => self.mode_set(outcome.err()),
            (RpcRequest::SetPlanning, outcome) => self.planning_set(outcome.err()),
            (RpcRequest::SetModel | RpcRequest::SetEffort, outcome) => self.choice_set(sent, outcome),
            (RpcRequest::Prompt, outcome) => self.prompt_ended(outcome),
        }
    }
}

impl Adapter for AcpChat {
    fn arguments(&self) -> Vec<String> {
        self.setup.args.clone()
    }

    fn parent_of(&self, call: &ToolCall) -> Option<String> {
        self.tools.subagent_call(call.subagent.as_ref()?)
    }

    fn has_background_work(&self) -> bool {
        self.tools.has_gone_to_background
    }

    fn can_resume(&self) -> bool {
        self.handshake.can_load || !self.has_spoken
    }

    fn plan_from_next(&mut self) -> bool {
        self.plan_next()
    }

    fn handle(&mut self, input: Input<'_>) -> Vec<Output> {
        match input {
            Input::Start => self.start(),
            Input::Line(line) => {
                if let Some(message) = self.out.read(line) {
                    self.message(&message);
                }
            }
            Input::Send(message) => self.send_or_plan(message),
            Input::Interrupt => self.interrupt(),
            Input::SetMode(mode) => self.set_mode(mode),
            Input::SetModel(choice) => self.set_choice(choice),
            // Every request goes to the gate as a hook does, and comes back as a ruling.
            Input::Answer { .. } => {}
            Input::Ruled { key, call, ruling } => self.ruled(key, call, ruling),
            Input::HookStarted => self.handshake.has_heard_hook = true,
            Input::Silence => self.explain_silence(),
        }
        self.out.take()
    }
}
