//! What a repository would run or allow, and whether the person has trusted it. Also the rules that the person
//! keeps in their agents' own settings.

use serde::{Deserialize, Serialize};

use crate::{rules::RuleKind, session::SessionId};

/// The `reader` of the content that Reins itself acts on.
pub const REINS: &str = "reins";

/// In the order in which they are shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum ContentKind {
    Hook,
    Plugin,
    Server,
    Setup,
    Skill,
    Allow,
    Setting,
    Script,
    Unreadable,
}

impl ContentKind {
    /// A heading for content of this kind, and what such content does.
    pub const fn describe(self) -> (&'static str, &'static str) {
        match self {
            Self::Hook => ("Hooks", "Run unasked as the agent works, and can approve its requests."),
            Self::Plugin => ("Plugins, extensions and tools", "Code that the agent runs as it starts."),
            Self::Server => ("MCP servers", "Started or contacted when a session starts."),
            Self::Setup => ("Set-up and scripts", "Run as a task is made or removed, or when you ask."),
            Self::Skill => {
                ("Skills, commands and subagents", "These bring hooks, commands or allowed tools.")
            }
            Self::Allow => ("Allow rules", "What they match runs unasked. Your deny rules still hold."),
            Self::Setting => ("Settings", "Can run programs, add plugins or change where requests go."),
            Self::Script => ("Scripts", "Files in this project that the commands above name."),
            Self::Unreadable => ("Files that Reins cannot interpret", "The agent may still act on them."),
        }
    }
}

/// One thing that a repository would run or allow.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Content {
    /// A digest of exactly this content, in this file.
    pub id: String,
    /// The id of the agent that would act on it, or `reins`. One untrusted piece keeps all of its reader's content off.
    pub reader: String,
    pub kind: ContentKind,
    /// From the top of the repository, or absolute if it is above that.
    pub file: String,
    /// A hook's event, a server's name or a setting's key. May be empty.
    pub name: String,
    pub text: String,
    pub trusted: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ContentGroup {
    pub title: String,
    pub effect: String,
    pub content: Vec<Content>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum TrustState {
    /// There is nothing to trust.
    Empty,
    Untrusted,
    /// The project was trusted, and now has content that the person has not seen.
    Changed,
    Trusted,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Trust {
    /// The checkout that trust is kept for: a linked worktree's is its main one.
    pub project: String,
    pub state: TrustState,
    pub groups: Vec<ContentGroup>,
    /// The project's agents that still have what they loaded earlier: a terminal's until it is restarted, and a
    /// chat's until its turn ends.
    pub behind: Vec<SessionId>,
}

impl Trust {
    pub fn content(&self) -> impl Iterator<Item = &Content> {
        self.groups.iter().flat_map(|group| &group.content)
    }
}

/// The permission rules in the user's own settings for one agent, which Reins offers to copy.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct OfferedRules {
    /// The name of the agent.
    pub agent: String,
    pub file: String,
    /// Why the file cannot be read.
    pub problem: Option<String>,
    pub rules: Vec<OfferedRule>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct OfferedRule {
    pub kind: RuleKind,
    /// As Reins writes it.
    pub rule: String,
    /// Why Reins cannot use it.
    pub problem: Option<String>,
}
