//! A chat's state beside its transcript, and the events that keep a view of both current.

use serde::{Deserialize, Serialize};

use super::{Item, Message};
use crate::{Error, rewind::Span, session::Timestamp, usage::LimitWindow};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct ChatState {
    /// Messages that the model does not have yet.
    pub queue: Vec<Message>,
    /// Nothing in the queue is sent. After a failure, `resume_queue` or the next message sets it going.
    pub paused: bool,
    /// How many messages at the end of the queue were held back by a stop. They wait for `resume_queue`, and new
    /// messages go ahead of them.
    pub held: u32,
    /// The ids of those at the head of the queue that are to join the turn under way.
    pub now: Vec<String>,
    /// The ids of those that the agent holds for its next step. They can no longer be changed.
    pub given: Vec<String>,
    /// Whether the agent takes messages during a turn.
    pub steers: bool,
    /// What the person picked.
    pub choice: ModelChoice,
    /// The model in use, as an id of `models` where it is one of them.
    pub model: Option<String>,
    pub models: Vec<Model>,
    pub commands: Vec<SlashCommand>,
    pub usage: Option<Usage>,
    /// The agent has said that it takes no images.
    pub no_images: bool,
    /// The plan's, the fullest first.
    pub limits: Vec<LimitWindow>,
    /// When all that are used up will have been reset.
    pub resets: Option<Timestamp>,
    /// The chat goes on by itself then.
    pub awaits_reset: bool,
    /// The conversation is being planned. A new process is told so with its first message.
    pub planning: bool,
    /// What the agent has running apart from its turn, oldest first.
    pub background: Vec<Background>,
    /// The items that are no longer part of the conversation. They are kept, so that a rewind can be undone.
    pub rewound: Vec<Span>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum QueueChange {
    Edit {
        text: String,
    },
    /// To this index, or to the end.
    Move {
        to: u32,
    },
    /// At the agent's next step or, where it cannot be steered, first after the turn.
    SendNow,
}

/// A command or a subagent that goes on after its call has returned.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Background {
    /// Of the call that started it.
    pub position: u32,
    pub kind: BackgroundKind,
    /// One line: the command, or what the subagent is called.
    pub title: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum BackgroundKind {
    Subagent,
    #[serde(other)]
    Command,
}

/// What an agent offered in its last chat, to choose from before the next one starts.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Offer {
    pub models: Vec<Model>,
    pub commands: Vec<SlashCommand>,
}

/// An absent part is left to the agent.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ModelChoice {
    pub model: Option<String>,
    pub effort: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Model {
    pub id: String,
    pub name: String,
    pub description: String,
    pub efforts: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SlashCommand {
    /// Without the slash.
    pub name: String,
    pub description: String,
    pub hint: Option<String>,
}

/// Totals for the whole chat, and how full the model's context is.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Usage {
    pub input_tokens: u64,
    pub output_tokens: u64,
    pub cost_usd: Option<f64>,
    pub context_tokens: Option<u64>,
    pub context_window: Option<u64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum TurnOutcome {
    Completed,
    Interrupted,
    Failed { error: Error },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ChatEvent {
    /// Replaces all that the viewer has. `items` is the unbroken tail of the transcript, and holds every open
    /// request; there are earlier ones unless it starts at position 0.
    Snapshot {
        items: Vec<Item>,
        state: ChatState,
        draft: String,
        /// Each `Item` and `Append` that follows adds one.
        revision: u64,
        /// The viewer keeps what it has, and `items` are only those that changed after the revision that it named.
        resumed: bool,
    },
    /// Added or replaced.
    Item {
        item: Item,
    },
    /// More text for an item's `text`, or a tool's `output`.
    Append {
        position: u32,
        text: String,
    },
    State {
        state: ChatState,
    },
    /// The draft has been saved or sent, by any client.
    Draft {
        text: String,
    },
    /// The turn that this message began or joined is over.
    TurnEnded {
        message: String,
        outcome: TurnOutcome,
    },
}
