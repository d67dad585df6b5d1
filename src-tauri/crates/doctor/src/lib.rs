//! The doctor: tries Reins' promises on an installed agent, as a chat and in a terminal.
//!
//! Each surface gets a [`home`] of its own, with a real host and the scripted model. There a [`trial`] has the
//! model make the attempts of [`cases`], and the disk says what came of each. A promise holds only if it was seen to.

mod cases;
mod home;
mod trial;

use std::{collections::BTreeMap, path::PathBuf};

use cases::Promise;
use home::Home;
use reins_types::{
    PermissionMode, Result,
    doctor::{AgentReport, DoctorCheck, Finding},
    launch::AgentInfo,
    session::{Surface, Timestamp},
};
use trial::Trial;

pub struct Subject {
    pub agent: AgentInfo,
    /// The agent's program, and the words that belong to it.
    pub command: Vec<String>,
    /// The PATH that it needs.
    pub path: String,
    /// An empty folder, which the caller removes.
    pub folder: PathBuf,
    /// The `reins` program.
    pub executable: PathBuf,
    pub now: fn() -> Timestamp,
}

/// A promise that was made more than once keeps its first failure.
#[derive(Default)]
struct Findings(BTreeMap<Promise, Finding>);

impl Findings {
    fn add(&mut self, promise: Promise, finding: Finding) {
        if self.0.get(&promise).is_none_or(|known| *known == Finding::Holds) {
            self.0.insert(promise, finding);
        }
    }

    fn take(&mut self, promise: Promise) -> Finding {
        self.0.remove(&promise).unwrap_or_else(|| Finding::Fails { why: "It could not be tried.".to_owned() })
    }
}

pub async fn examine(subject: Subject) -> Result<AgentReport> {
    if cfg!(windows) {
        let why =
            "The doctor does not run on Windows, where it could not keep an agent from your own settings.";
        return Err(reins_types::ErrorCode::System.with(why));
    }
    let (chats, terminals) =
        (Home::create(&subject, Surface::Chat).await?, Home::create(&subject, Surface::Terminal).await?);
    let (version, mut chat, mut terminal) =
        tokio::join!(chats.version(), try_all(&chats), try_all(&terminals));
    let has = |mode| subject.agent.chat_modes.contains(&mode);
    let offered = |promise: &Promise| {
        (*promise != Promise::AcceptEdits || has(PermissionMode::AcceptEdits))
            && (*promise != Promise::Auto || has(PermissionMode::Auto))
    };
    let checks = Promise::ALL.into_iter().filter(offered).map(|promise| {
        let (id, text) = promise.describe();
        DoctorCheck {
            id: id.to_owned(),
            promise: text,
            chat: chat.take(promise),
            terminal: terminal.take(promise),
        }
    });
    Ok(AgentReport {
        agent: subject.agent.id.clone(),
        name: subject.agent.name.clone(),
        command: subject.command.clone(),
        version,
        missing: None,
        checks: checks.collect(),
    })
}

async fn try_all(home: &Home<'_>) -> Findings {
    let mut trial = Trial::new(home);
    let agent = &home.subject.agent;
    if !reins_launch::has_gate(&agent.id, home.surface) {
        let why = format!("{} takes no gate in a terminal, and asks there by itself.", agent.name);
        Promise::ALL
            .into_iter()
            .for_each(|promise| trial.findings.add(promise, Finding::Skipped { why: why.clone() }));
    } else if let Err(error) = cases::run(&mut trial).await {
        for promise in Promise::ALL {
            trial.findings.0.entry(promise).or_insert_with(|| Finding::Fails { why: error.message.clone() });
        }
    }
    trial.findings
}
