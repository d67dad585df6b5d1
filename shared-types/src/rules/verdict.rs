//! The gate's answer to a call, with the reason for the whole and for each part.

use serde::{Deserialize, Serialize};

use super::{RuleKind, RuleScope};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    Deny,
    Ask,
    Allow,
    /// Left to the agent's mode.
    Agent,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Verdict {
    pub decision: Decision,
    pub by: Reason,
    pub parts: Vec<Part>,
}

impl Verdict {
    /// The deciding reason's sentence, with the alias or script that led to it.
    pub fn sentence(&self) -> String {
        let deciding = self.parts.iter().find(|part| part.by == self.by);
        match deciding.and_then(|part| part.via.as_ref()) {
            Some(via) => format!("{} The command gets there through {via}.", self.by.sentence()),
            None => self.by.sentence(),
        }
    }
}

/// One command in a command line, or one access to a file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "VerdictPart"))]
pub struct Part {
    pub text: String,
    pub decision: Decision,
    pub by: Reason,
    /// The aliases and scripts that lead to it, if the command line does not hold it itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub via: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Guard {
    Secrets,
    Git,
    AgentConfig,
    /// All of a repository's worktrees share one stash.
    Stash,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Reason {
    Rule {
        text: String,
        kind: RuleKind,
        scope: RuleScope,
    },
    /// A deny or ask rule might match, but what the call will do is known only once it runs.
    MayMatch {
        text: String,
        kind: RuleKind,
        scope: RuleScope,
    },
    /// A deny or ask rule that the project had earlier in this session, and has no longer.
    Removed {
        text: String,
    },
    /// Reins' own settings or data, or a project's rules.
    Reins {
        path: String,
    },
    /// Allowed earlier in this session.
    Grant,
    Guard {
        guard: Guard,
        /// For the stash, the branch whose entry would be taken.
        path: String,
    },
    Unreadable {
        why: String,
    },
    TooLarge {
        why: String,
    },
    /// A part that needs no rule of its own, such as `cd` within the workspace.
    Harmless,
    Mode,
}

impl Reason {
    pub const fn decision(&self) -> Decision {
        match self {
            Self::Rule { kind: RuleKind::Deny, .. } => Decision::Deny,
            Self::Rule { kind: RuleKind::Allow, .. } | Self::Grant | Self::Harmless => Decision::Allow,
            Self::Rule { kind: RuleKind::Ask, .. }
            | Self::MayMatch { .. }
            | Self::Removed { .. }
            | Self::Reins { .. }
            | Self::Guard { .. }
            | Self::Unreadable { .. }
            | Self::TooLarge { .. } => Decision::Ask,
            Self::Mode => Decision::Agent,
        }
    }

    /// For scripts and tables: a rule's own text, or a word or two.
    pub fn label(&self) -> &str {
        match self {
            Self::Rule { text, .. } | Self::MayMatch { text, .. } | Self::Removed { text } => text,
            Self::Reins { .. } => "reins files",
            Self::Grant => "session grant",
            Self::Guard { guard: Guard::Secrets, .. } => "secrets guard",
            Self::Guard { guard: Guard::Git, .. } => "git guard",
            Self::Guard { guard: Guard::AgentConfig, .. } => "agent config guard",
            Self::Guard { guard: Guard::Stash, .. } => "stash guard",
            Self::Unreadable { .. } => "unreadable",
            Self::TooLarge { .. } => "too large",
            Self::Harmless => "harmless",
            Self::Mode => "mode",
        }
    }

    /// For the person, and for the agent that was refused.
    pub fn sentence(&self) -> String {
        let whose = |scope: &RuleScope| match scope {
            RuleScope::User | RuleScope::Local => "The user's",
            RuleScope::Project => "The project's",
        };
        match self {
            Self::Rule { text, kind, scope } => {
                format!("{} {} rule {text} matches.", whose(scope), kind.value())
            }
            Self::MayMatch { text, kind, scope } => format!(
                "{} {} rule {text} may match: what this reaches is known only once it runs.",
                whose(scope),
                kind.value()
            ),
            Self::Removed { text } => format!(
                "The project's rule {text} held earlier in this session and has since left .reins/rules.toml, \
                 perhaps with a change of branch. Once this call is allowed, the rule is dropped."
            ),
            Self::Reins { path } => format!("{path} holds Reins' own settings, rules or data."),
            Self::Grant => "This was already allowed for this session.".into(),
            Self::Guard { guard: Guard::Secrets, path } => format!("{path} may hold secrets."),
            Self::Guard { guard: Guard::Git, path } => format!("{path} is part of git's own files."),
            Self::Guard { guard: Guard::AgentConfig, path } => format!("{path} configures an agent."),
            Self::Guard { guard: Guard::Stash, path } => {
                format!("All worktrees share one stash, and this would take an entry made on {path}.")
            }
            Self::Unreadable { why } => format!("This cannot be checked against the rules: {why}."),
            Self::TooLarge { why } => format!("This is too large to check: {why}."),
            Self::Harmless => "This needs no rule of its own.".into(),
            Self::Mode => "No rule decides this, so the agent's mode does.".into(),
        }
    }
}
