//! Claude Code's stream-json protocol: the state of one process, its handshake, and where each input goes.

mod calls;
mod driver;
mod hook;
mod launch;
mod models;
mod modes;
mod operations;
mod proof;
mod repository;
mod requests;
mod system;
mod terminal;
mod todos;
mod tools;
mod transcript;
mod turns;
mod usage;
mod wiring;

use std::collections::HashMap;

use reins_gate::ToolCall;
use reins_types::{PermissionMode, chat::Level};
use serde_json::{Value, json};

use crate::{
    Adapter, Input, Output, Setup,
    hooks::{format::BEFORE_TOOL, proof::Proof, wiring::AGENT_TIMEOUT},
    json::Json,
    outbox::Outbox,
    vendor::Vendor,
};

pub use driver::ClaudeDriver;

/// Older versions run a call whose hook has failed.
pub const CLAUDE: Vendor = Vendor { name: "Claude Code", id: "claude", minimum_version: "2.1.318" };

pub struct Claude {
    arguments: Vec<String>,
    out: Outbox,
    /// Our control requests that have no reply yet.
    calls: HashMap<String, Call>,
    calls_made: u64,
    ready: bool,
    conversation: Option<String>,
    turn: Option<turns::Turn>,
    subagents_at_work: bool,
    /// Subagents, commands and monitors alike.
    tasks_at_work: bool,
    /// The ids of the commands among them.
    background_commands: Vec<String>,
    /// It has been stopped, and may begin no turn until the next message.
    halted: bool,
    /// It may have set itself a time to wake, and does not say when none is left.
    has_scheduled: bool,
    modes: modes::Modes,
    models: models::Models,
    transcript: transcript::Transcript,
    todos: todos::Todos,
    requests: requests::Requests,
    meter: usage::Meter,
}

#[derive(Clone, PartialEq)]
enum Call {
    Initialize,
    /// With whether the handshake took our hook.
    ListHooks(Proof),
    Restrict,
    SetMode(PermissionMode),
    SetModel,
    SetEffort,
    ReadModel,
    /// Reads what a slash command has made of the model or the effort.
    ReadChoice,
    ReadUsage,
    Interrupt,
    StopTask,
}

impl Claude {
    pub fn new(setup: Setup) -> Self {
        Self {
            arguments: launch::arguments(&setup),
            out: Outbox::new(&CLAUDE),
            calls: HashMap::new(),
            calls_made: 0,
            ready: false,
            turn: None,
            subagents_at_work: false,
            tasks_at_work: false,
            background_commands: Vec::new(),
            halted: false,
            has_scheduled: false,
            modes: modes::Modes::new(setup.mode),
            models: models::Models::new(setup.choice),
            transcript: Default::default(),
            todos: Default::default(),
            requests: Default::default(),
            meter: usage::Meter::new(setup.usage, setup.conversation.is_some()),
            conversation: setup.conversation,
        }
    }

    fn call(&mut self, call: Call, request: Value) {
        self.calls_made += 1;
        let id = self.calls_made.to_string();
        self.out.write(json!({ "type": "control_request", "request_id": id, "request": request }));
        self.calls.insert(id, call);
    }

    fn start(&mut self) {
        // Without the last of these, auto mode behind a gateway that drops its check denies calls with nobody
        // asked.
        let initialize = json!({
            "subtype": "initialize",
            "forwardSubagentText": true,
            "askWhenAutoModeCannotCheck": true,
            "hooks": { BEFORE_TOOL: [{ "hookCallbackIds": ["gate"], "timeout": AGENT_TIMEOUT, "onFailure": "block" }] },
        });
        self.call(Call::Initialize, initialize);
    }

    fn message(&mut self, message: &Value) {
        match message["type"].text() {
            "stream_event" => self.stream_event(message),
            "assistant" => self.assistant(message),
            "user" => self.tool_results(message),
            "system" => self.system(message),
            "result" => self.result(message),
            "control_response" => self.reply(&message["response"]),
            "control_request" => self.request(message),
            "control_cancel_request" => self.withdraw(message["request_id"].text()),
            "rate_limit_event" => self.rate_limit(&message["rate_limit_info"]),
            "conversation_reset" => self.conversation_reset(),
            "keep_alive" | "tool_progress" | "tool_use_summary" | "auth_status" | "prompt_suggestion"
            | "active_goal" | "command_lifecycle" => {}
            "" => self.out.unknown(None, "message", message),
            other => self.out.unknown(None, other, message),
        }
    }

    fn reply(&mut self, reply: &Value) {
        let Some(call) = self.calls.remove(reply["request_id"].text()) else { return };
        let outcome =
            if reply["subtype"] == "success" { Ok(&reply["response"]) } else { Err(reply["error"].text()) };
        match (call.clone(), outcome) {
            (Call::Initialize, Ok(response)) => self.initialized(response),
            (Call::Initialize | Call::Restrict, Err(error)) => {
                return self.out.push(Output::Fatal(CLAUDE.start_failed(error)));
            }
            (Call::ListHooks(taken), listing) => {
                self.out.push(Output::Gate(proof::callback(taken, listing.unwrap_or(&Value::Null))));
            }
            (Call::SetMode(mode), outcome) => self.mode_answered(mode, outcome, reply["error_code"].text()),
            (Call::ReadModel, Ok(response)) => self.model_seen(response["applied"]["model"].text()),
            (Call::ReadChoice, Ok(response)) => self.choice_read(&response["applied"]),
            (Call::ReadUsage, Ok(response)) => return self.meter.restored(&response["session"]),
            (Call::SetModel | Call::SetEffort, Err(error)) => self.model_refused(call, error),
            (Call::Interrupt, Err(error)) => {
                let text = format!("Claude Code did not stop ({error}). Stop the session to end it.");
                return self.out.notice(None, Level::Error, text);
            }
            (Call::Interrupt, Ok(_)) | (Call::StopTask, _) | (Call::ReadUsage, Err(_)) => return,
            (Call::Restrict | Call::SetModel | Call::SetEffort, Ok(_))
            | (Call::ReadModel | Call::ReadChoice, Err(_)) => {}
        }
        self.settle();
    }

    fn initialized(&mut self, response: &Value) {
        self.modes.initial(response["current_permission_mode"].as_str());
        self.list_models(&response["models"]);
        self.list_commands(&response["commands"]);
        self.call(
            Call::Restrict,
            json!({ "subtype": "apply_flag_settings", "settings": launch::restrictions() }),
        );
        let taken = proof::handshake(response);
        self.call(Call::ListHooks(taken), json!({ "subtype": proof::LISTING }));
        self.read_model();
        if self.conversation.is_some() {
            self.call(Call::ReadUsage, json!({ "subtype": "get_usage", "skip_behaviors": true }));
        }
    }
}

impl Adapter for Claude {
    fn arguments(&self) -> Vec<String> {
        self.arguments.clone()
    }

    fn environment(&self) -> Vec<(String, String)> {
        launch::environment()
    }

    fn parent_of(&self, call: &ToolCall) -> Option<String> {
        self.transcript.parent_of(&json!({ "tool_use_id": call.id, "agent_id": call.subagent }))
    }

    fn has_background_work(&self) -> bool {
        self.tasks_at_work || self.has_scheduled
    }

    fn handle(&mut self, input: Input<'_>) -> Vec<Output> {
        match input {
            Input::Start => self.start(),
            Input::Line(line) => {
                if let Some(message) = self.out.read(line) {
                    self.message(&message);
                }
            }
            Input::Send { text, images, verbatim } => self.send(text, images, verbatim),
            Input::Interrupt => self.interrupt(),
            Input::SetMode(mode) => self.set_mode(mode),
            Input::SetModel(choice) => self.set_model(choice),
            Input::Answer { key, answer } => self.answer(key, answer),
            Input::Ruled { key, call, ruling } => {
                key.into_iter().for_each(|key| self.ruled(key, call, ruling))
            }
        }
        self.out.take()
    }
}
