//! What an agent asks of a person, and how each request ends.

use serde::{Deserialize, Serialize};

use super::Action;
use crate::rules::RuleScope;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Request {
    Approval {
        action: Action,
        /// Why it is asked.
        reason: Option<String>,
        /// What allowing it for the session would cover, such as "this exact command". Absent: not offered.
        session_scope: Option<String>,
        /// The allow rules that would spare this request. Empty: "always" is not offered.
        rules: Vec<String>,
    },
    Questions {
        questions: Vec<Question>,
    },
    /// A plan in markdown. Allowing it lets the work begin.
    PlanReview {
        plan: String,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Question {
    pub header: String,
    pub text: String,
    pub multiple: bool,
    /// The person can always answer in their own words instead.
    pub options: Vec<QuestionOption>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct QuestionOption {
    pub label: String,
    pub description: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Answer {
    AllowOnce,
    AllowSession,
    /// Saves these allow rules, and allows the call.
    AllowAlways {
        rules: Vec<String>,
        scope: RuleScope,
    },
    /// Fits every request. The note reaches the agent.
    Deny {
        note: Option<String>,
    },
    /// For each question in order, the labels picked or the words typed.
    Replies {
        replies: Vec<Vec<String>>,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum RequestOutcome {
    Answered {
        answer: Answer,
    },
    /// Denied because nobody was there to ask.
    Unattended,
    /// The person answered the agent's own prompt in its terminal.
    InTerminal,
    /// The agent withdrew it, or its turn was stopped.
    Cancelled,
    /// The agent or the host ended first.
    Expired,
}

impl Request {
    pub fn accepts(&self, answer: &Answer) -> bool {
        match answer {
            Answer::Deny { .. } => true,
            Answer::AllowOnce => !matches!(self, Self::Questions { .. }),
            Answer::AllowSession => matches!(self, Self::Approval { session_scope: Some(_), .. }),
            Answer::AllowAlways { rules, .. } => {
                !rules.is_empty() && matches!(self, Self::Approval { rules, .. } if !rules.is_empty())
            }
            Answer::Replies { replies } => {
                matches!(self, Self::Questions { questions } if questions.len() == replies.len())
            }
        }
    }
}
