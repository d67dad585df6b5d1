//! Why a launch is refused, and where in which text the cause is.

use serde::{Deserialize, Serialize};

use crate::{Error, ErrorCode};

/// A text that a person types.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "LaunchField"))]
#[serde(rename_all = "snake_case")]
pub enum Field {
    Agent,
    Command,
    Args,
    OwnArgs,
    Env,
    Flags,
    Prompt,
}

impl Field {
    const fn label(self) -> &'static str {
        match self {
            Self::Agent => "Agent",
            Self::Command => "Command",
            Self::Args => "Arguments",
            Self::OwnArgs => "This launch's arguments",
            Self::Env => "Environment",
            Self::Flags => "Mode flags",
            Self::Prompt => "Prompt",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "LaunchProblem"))]
pub struct Problem {
    pub code: ErrorCode,
    pub field: Field,
    /// The offending part of the field's text, in UTF-16 units. Both are 0 where no part is to blame.
    pub start: usize,
    pub end: usize,
    /// The cause, and what to do about it.
    pub message: String,
}

impl Problem {
    pub fn of(field: Field, message: impl Into<String>) -> Self {
        Self { code: ErrorCode::Invalid, field, start: 0, end: 0, message: message.into() }
    }
}

impl From<Problem> for Error {
    fn from(Problem { code, field, start, end, message }: Problem) -> Self {
        code.with(match (field, end) {
            (Field::Agent, _) => message,
            (_, 0) => format!("{}: {message}", field.label()),
            _ => format!("{}, position {}: {message}", field.label(), start + 1),
        })
    }
}
