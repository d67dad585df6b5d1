//! Claude Code's stream-json protocol: the state of one process, its handshake, and where each input goes.

mod background;
mod calls;
mod checkup;
mod driver;
mod hook;
mod launch;
mod models;
mod modes;
mod observer;
mod operations;
mod past;
mod planning;
mod project;
mod proof;
mod repository;
mod requests;
mod sign_in;
pub(crate) mod skills;
mod steering;
mod system;
mod terminal;
mod todos;
mod tools;
mod transcript;
mod turns;
mod usage;
mod user_rules;
mod wiring;

use std::collections::HashMap;

use reins_gate::ToolCall;
use reins_types::{
    PermissionMode,
    chat::{Level, ToolStatus},
};
use serde_json::{Value, json};

use crate::{
    Adapter, Input, Outgoing, Output, Setup, Steering,
    hooks::{format::BEFORE_TOOL, proof::Proof, wiring::AGENT_TIMEOUT},
    json::Json,
    outbox::Outbox,
    vendor::Vendor,
};

pub use driver::ClaudeDriver;

/// Older versions run a call whose hook has failed.
pub const CLAUDE: Vendor = Vendor { name: "Claude Code", id: "claude", minimum_version: "2.1.318" };

pub struct ClaudeChat {
    arguments: Vec<String>,
    out: Outbox,
    /// Our control requests that have no reply yet.
    unanswered: HashMap<String, ControlRequest>,
    requests_sent: u64,
    ready: bool,
    conversation: Option<String>,
    turn: Option<turns::Turn>,
    /// The ids of the messages that wait for its next step, by the ids that it knows them by.
    steered: HashMap<String, String>,
    subagents_at_work: bool,
    /// Subagents, commands and monitors alike.
    tasks_at_work: bool,
    /// The ids of the commands among them.
    background_commands: Vec<String>,
    /// It has been stopped, and may begin no turn until the next message.
    stopped: bool,
    /// The next message is to be planned for.
    plans_next: bool,
    /// It may have set itself a time to wake, and does not say when none is left.
    has_scheduled: bool,
    background: background::Background,
    modes: modes::Modes,
    models: models::Models,
    transcript: transcript::Transcript,
    todos: todos::Todos,
    requests: requests::Requests,
    meter: usage::Meter,
}

/// What we have asked of Claude Code, so that its reply can be acted on.
#[derive(Clone, PartialEq)]
enum ControlRequest {
    Initialize,
    /// With whether the handshake took our hook.
    ListHooks(Proof),
    Restrict,
    SetMode(PermissionMode),
    /// With the message that is to be planned for.
    Plan(planning::Task),
    SetModel,
    SetEffort,
    ReadModel,
    /// Reads what a slash command has made of the model or the effort.
    ReadChoice,
    ReadUsage,
    Interrupt,
    StopTask,
    /// The person's own stop of the task of this id.
    StopOne(String),
    /// Of the call of this id, which had this status.
    ReadOutput(String, ToolStatus),
}

impl ClaudeChat {
    pub fn new(setup: Setup) -> Self {
        Self {
            arguments: launch::arguments(&setup),
            meter: usage::Meter::new(&setup),
            out: Outbox::new(&CLAUDE),
            unanswered: HashMap::new(),
            requests_sent: 0,
            ready: false,
            turn: None,
            steered: HashMap::new(),
            subagents_at_work: false,
            tasks_at_work: false,
            background_commands: Vec::new(),
            stopped: false,
            has_scheduled: false,
            plans_next: false,
            background: Default::default(),
            modes: modes::Modes::new(setup.mode),
            models: models::Models::new(setup.choice),
            transcript: Default::default(),
            todos: Default::default(),
            requests: Default::default(),
            conversation: setup.conversation,
        }
    }

    fn send_request(&mut self, sent: ControlRequest, request: Value) {
        self.requests_sent += 1;
        let id = self.requests_sent.to_string();
        self.out.write(json!({ "type": "control_request", "request_id": id, "request": request }));
        self.unanswered.insert(id, sent);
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
        self.send_request(ControlRequest::Initialize, initialize);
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
            "command_lifecycle" => self.lifecycle(message),
            "conversation_reset" => self.conversation_reset(),
            "keep_alive" | "tool_progress" | "tool_use_summary" | "auth_status" | "prompt_suggestion"
            | "active_goal" => {}
            "" => self.out.unknown(None, "message", message),
            other => self.out.unknown(None, other, message),
        }
    }

    fn reply(&mut self, reply: &Value) {
        let Some(sent) = self.unanswered.remove(reply["request_id"].text()) else { return };
        let outcome =
            if reply["subtype"] == "success" { Ok(&reply["response"]) } else { Err(reply["error"].text()) };
        match (sent.clone(), outcome) {
            (ControlRequest::Initialize, Ok(response)) => self.initialized(response),
            (ControlRequest::Initialize | ControlRequest::Restrict, Err(error)) => {
                return self.out.push(Output::Fatal(CLAUDE.start_failed(error)));
            }
            (ControlRequest::ListHooks(taken), listing) => {
                self.out.push(Output::Gate(proof::callback(taken, listing.unwrap_or(&Value::Null))));
            }
            (ControlRequest::SetMode(mode), outcome) => {
                self.mode_answered(mode, outcome, reply["error_code"].text())
            }
            (ControlRequest::Plan(task), answer) => self.plan_answered(&task, answer),
            (ControlRequest::ReadModel, Ok(response)) => self.model_seen(response["applied"]["model"].text()),
            (ControlRequest::ReadChoice, Ok(response)) => self.choice_read(&response["applied"]),
            (ControlRequest::ReadUsage, Ok(response)) => return self.meter.restored(&response["session"]),
            (ControlRequest::SetModel | ControlRequest::SetEffort, Err(error)) => {
                self.model_refused(sent, error)
            }
            (ControlRequest::Interrupt, Err(error)) => {
                let text = format!("Claude Code did not stop ({error}). Stop the session to end it.");
                return self.out.notice(None, Level::Error, text);
            }
            (ControlRequest::ReadOutput(call, status), read) => return self.output_read(call, status, read),
            (ControlRequest::StopOne(task), Err(error)) => return self.task_not_stopped(&task, error),
            (ControlRequest::Interrupt | ControlRequest::StopOne(_), Ok(_))
            | (ControlRequest::StopTask, _)
            | (ControlRequest::ReadUsage, Err(_)) => return,
            (ControlRequest::Restrict | ControlRequest::SetModel | ControlRequest::SetEffort, Ok(_))
            | (ControlRequest::ReadModel | ControlRequest::ReadChoice, Err(_)) => {}
        }
        self.settle();
    }

    fn initialized(&mut self, response: &Value) {
        self.modes.initial(response["current_permission_mode"].as_str());
        self.list_models(&response["models"]);
        self.list_commands(&response["commands"]);
        self.send_request(
            ControlRequest::Restrict,
            json!({ "subtype": "apply_flag_settings", "settings": launch::restrictions() }),
        );
        let taken = proof::handshake(response);
        self.send_request(ControlRequest::ListHooks(taken), json!({ "subtype": proof::LISTING }));
        self.read_model();
        if self.meter.awaits_totals() {
            self.send_request(
                ControlRequest::ReadUsage,
                json!({ "subtype": "get_usage", "skip_behaviors": true }),
            );
        }
    }
}

impl Adapter for ClaudeChat {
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

    fn background(&self) -> Vec<String> {
        self.background_calls()
    }

    fn refresh_background(&mut self, key: &str) -> Vec<Output> {
        self.read_output(key);
        self.out.take()
    }

    fn stop_background(&mut self, key: &str) -> Vec<Output> {
        self.stop_task(key);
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
            Input::Interrupt => self.interrupt(),
            Input::SetMode(mode) => self.set_mode(mode),
            Input::SetModel(choice) => self.set_model(choice),
            Input::Answer { key, answer } => self.answer(key, answer),
            Input::HookStarted | Input::Silence => {}
            Input::Ruled { key, call, ruling } => {
                key.into_iter().for_each(|key| self.ruled(key, call, ruling))
            }
        }
        self.out.take()
    }
}
