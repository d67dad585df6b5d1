//! Permission rules as people write them, and the gate's answer to a call. Matching is the gate's job;
//! this is only what the page needs to check a rule as it is typed and to show a verdict.

mod letters;
mod parse;
mod pattern;
mod tools;
mod verdict;

use serde::{Deserialize, Serialize};

pub use parse::{MAX_RULE_CHARS, parse_rule, parse_rule_as};
pub use pattern::{Anchor, CommandPattern, PathPattern, Symbol, wildcard_matches};
pub use tools::{ToolFamily, ToolNames};
pub use verdict::{Decision, Guard, Part, Reason, Verdict};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum RuleKind {
    Deny,
    Ask,
    Allow,
}

impl RuleKind {
    /// In the order in which they are tried.
    pub const ALL: [Self; 3] = [Self::Deny, Self::Ask, Self::Allow];

    /// The list's key in a settings file.
    pub const fn value(self) -> &'static str {
        match self {
            Self::Deny => "deny",
            Self::Ask => "ask",
            Self::Allow => "allow",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum RuleScope {
    User,
    /// The user's own allow rules for one project, kept in their settings.
    Local,
    Project,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct RuleLists {
    pub deny: Vec<String>,
    pub ask: Vec<String>,
    pub allow: Vec<String>,
}

impl RuleLists {
    pub fn list(&self, kind: RuleKind) -> &[String] {
        match kind {
            RuleKind::Deny => &self.deny,
            RuleKind::Ask => &self.ask,
            RuleKind::Allow => &self.allow,
        }
    }

    pub fn list_mut(&mut self, kind: RuleKind) -> &mut Vec<String> {
        match kind {
            RuleKind::Deny => &mut self.deny,
            RuleKind::Ask => &mut self.ask,
            RuleKind::Allow => &mut self.allow,
        }
    }
}

/// An edit to the user's or a project's rules.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum RuleChange {
    Add { kind: RuleKind, rule: String },
    Remove { kind: RuleKind, rule: String },
}

/// A project's `.reins/rules.toml`, which need not exist yet.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ProjectRules {
    pub file: String,
    pub rules: RuleLists,
    /// File, line and cause. While this is set, `rules` are the last good ones and writes are refused.
    pub broken: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Checked {
    pub verdict: Verdict,
    /// The verdict's reason, and then each part's, as sentences.
    pub sentences: Vec<String>,
    /// The files of rules that are broken.
    pub problems: Vec<String>,
    /// What the verdict leaves out: a rule in one agent's own settings, or an allow rule that waits for trust.
    #[serde(default)]
    pub notes: Vec<String>,
}

/// What a rule is about. Without a pattern it covers every call of its tool.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Rule {
    Command(Option<CommandPattern>),
    Read(Option<PathPattern>),
    Edit(Option<PathPattern>),
    /// A host name in lower case, which may hold `*`.
    Fetch(Option<String>),
    /// Any other tool. Both are in lower case and may hold `*`; the subject is a subagent's or a skill's name.
    Tool {
        name: String,
        subject: Option<String>,
    },
}

/// Why a rule is refused. `start` and `end` count characters from the beginning of the rule.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[error("{message}")]
pub struct RuleProblem {
    pub message: String,
    pub start: usize,
    pub end: usize,
}
