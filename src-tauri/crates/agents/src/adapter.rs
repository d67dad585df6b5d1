//! The contract between the host and an agent's protocol.

use reins_types::{
    Error, PermissionMode,
    chat::{Answer, Body, Image, Model, ModelChoice, Request, SlashCommand, TurnOutcome, Usage},
    usage::LimitWindow,
};

use reins_gate::{Ruling, ToolCall};
pub use reins_types::agent::{ForkPoint, ModeReport};

use crate::{HookInput, hooks::proof::Proof};

/// What a chat's process starts with.
#[derive(Debug, Clone, Default)]
pub struct Setup {
    /// Its id in the catalog, or in the user's settings.
    pub agent: String,
    /// The user's own arguments, less any that set permissions.
    pub args: Vec<String>,
    /// The absolute path that the process is started in.
    pub folder: String,
    /// One of the modes that the agent has.
    pub mode: PermissionMode,
    pub choice: ModelChoice,
    /// The conversation to resume.
    pub conversation: Option<String>,
    /// With no `conversation`, the place to start a new one from. Only for a driver that can fork.
    pub fork: Option<ForkPoint>,
    /// The chat's usage before this process.
    pub usage: Usage,
    /// The program of Reins' MCP server, and its arguments.
    pub mcp_server: Vec<String>,
    /// See [`reins_types::launch::Wiring::obstacle`].
    pub obstacle: Option<String>,
}

pub trait Adapter: Send {
    /// The words that follow the agent's command.
    fn arguments(&self) -> Vec<String>;

    /// Variables to set for the process, over all others.
    fn environment(&self) -> Vec<(String, String)> {
        Vec::new()
    }

    /// The key of the subagent's call that a hook's call belongs to.
    fn parent_of(&self, call: &ToolCall) -> Option<String>;

    /// Whether something goes on between turns that would end with the process: a subagent, a command, a timer.
    fn has_background_work(&self) -> bool;

    /// The keys of the calls whose commands or subagents go on by themselves.
    fn background(&self) -> Vec<String> {
        Vec::new()
    }

    /// Brings the output of one of those up to date. Answered in time by `Refreshed`.
    fn refresh_background(&mut self, key: &str) -> Vec<Output> {
        vec![Output::Refreshed { key: key.to_owned() }]
    }

    fn stop_background(&mut self, _key: &str) -> Vec<Output> {
        Vec::new()
    }

    /// Whether another process could go on with its conversation.
    fn can_resume(&self) -> bool {
        true
    }

    fn handle(&mut self, input: Input<'_>) -> Vec<Output>;

    /// Has the agent plan, from the next `Send` on. Returns whether it can.
    fn plan_from_next(&mut self) -> bool {
        false
    }

    fn steering(&self) -> Steering {
        Steering::Never
    }

    /// Gives the turn under way a message. Comes only while [`Steering::Open`], and is answered in time by `Steered`
    /// or `NotSteered`.
    fn steer(&mut self, id: &str, _message: Outgoing<'_>) -> Vec<Output> {
        vec![Output::NotSteered { id: id.to_owned() }]
    }
}

/// Whether the agent takes a message during a turn. Until it does, the message waits in the host's queue.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Steering {
    Never,
    Later,
    Open,
}

#[derive(Debug, Clone)]
pub enum Input<'a> {
    /// The process is up. Answered in time by `Ready` or `Fatal`.
    Start,
    /// A line of its standard output, whatever that holds.
    Line(&'a str),
    /// Begins a turn. Comes only after `Ready`, between turns, and with the mode settled.
    Send(Outgoing<'a>),
    /// Comes only during a turn, and must also end all that the agent is running, in the background too. Until
    /// the next `Send` or `Answer`, the agent begins no turn by itself.
    Interrupt,
    /// Comes only after `Ready`, at any time. Answered in time by a settled `Mode` or by `Restart`.
    /// A stricter mode holds at once, if need be by interrupting the turn.
    SetMode(PermissionMode),
    /// Comes only after `Ready`. The mode last set is kept, or comes back if an earlier model lacked it.
    SetModel(&'a ModelChoice),
    /// An answer that fits the open request of this key.
    Answer { key: &'a str, answer: &'a Answer },
    /// The gate has ruled on a call that is about to run. `key` is that of its [`Output::Hook`], if it had one.
    Ruled { key: Option<&'a str>, call: &'a ToolCall, ruling: &'a Ruling },
    /// The agent's hook has reported the start of its session.
    HookStarted,
    /// It has printed nothing for minutes during a turn, and waits for no answer from us.
    Silence,
}

/// A message for the model.
#[derive(Debug, Clone, Copy)]
pub struct Outgoing<'a> {
    pub text: &'a str,
    pub images: &'a [Image],
    /// The text reaches the model as it is, and makes the agent itself do nothing.
    pub verbatim: bool,
}

/// A key names an item or request for as long as the process lives.
#[derive(Debug, Clone, PartialEq)]
#[allow(clippy::large_enum_variant, reason = "outputs are carried out at once, and never kept")]
pub enum Output {
    /// A line for the process, without its newline.
    Write(String),
    /// The handshake is over. A `Mode` comes before this.
    Ready,
    Mode(ModeReport),
    /// The mode last set needs a new process. The host starts one when the turn is over, and sends no message first.
    Restart {
        reason: String,
    },
    /// The id under which the conversation can be resumed from now on.
    Conversation(String),
    Models(Vec<Model>),
    /// The model in use.
    Model(String),
    /// The person has picked this in the conversation itself, as with `/model`.
    Chosen(ModelChoice),
    Commands(Vec<SlashCommand>),
    TakesImages(bool),
    /// Totals for the chat, `Setup::usage` included.
    Usage(Usage),
    /// All of the plan's windows, in any order.
    Limits(Vec<LimitWindow>),
    /// Adds an item, or replaces the one of this key. `parent` is the key of a subagent's call.
    Item {
        key: String,
        parent: Option<String>,
        body: Body,
    },
    /// More text for the item of this key.
    Append {
        key: String,
        text: String,
    },
    /// `call` is the id under which the gate saw the tool call that this is about.
    Ask {
        key: String,
        parent: Option<String>,
        request: Request,
        call: Option<String>,
    },
    /// A pre-tool hook's input, or a prompt that the gate answers in its place, which waits for [`Input::Ruled`].
    Hook {
        key: String,
        input: HookInput,
    },
    /// Whether the gate's hook is in place. Comes once, before `Ready`.
    Gate(Proof),
    /// The agent's reviewer has refused the call of this id.
    ReviewerDenied {
        call: Option<String>,
        parent: Option<String>,
        why: String,
    },
    /// The agent has refused the call of this id for a reason of its own, such as a managed policy.
    AgentDenied {
        call: String,
        why: String,
    },
    /// The call of this id was allowed, but the agent kept it in a read-only sandbox, where it failed.
    FailedInSandbox {
        call: String,
    },
    /// The call that the gate saw under this id has ended, however it did.
    CallFinished {
        id: String,
    },
    /// The agent's own ids for where the turn starts and ends, to rewind or fork at. Comes before `TurnEnded`.
    /// An empty `end` says that the turn cleared the conversation.
    TurnIds {
        start: Option<String>,
        end: Option<String>,
    },
    /// The model has the message of this id. If its turn has ended, this begins another, as a `Send` does.
    Steered {
        id: String,
    },
    /// The agent has dropped the message of this id, unheard.
    NotSteered {
        id: String,
    },
    /// The item of this key has all of its output so far.
    Refreshed {
        key: String,
    },
    /// The agent no longer waits for this request or hook.
    Withdraw {
        key: String,
    },
    /// The agent began a turn by itself, as when a background task reports back.
    TurnStarted,
    /// Exactly one for each `Send` or `TurnStarted`. A subagent may go on, and ask, after it.
    TurnEnded(TurnOutcome),
    /// Only the end of the process stops what it still has going. The next message starts another.
    Quit,
    /// The process is of no more use. The host ends it.
    Fatal(Error),
}
