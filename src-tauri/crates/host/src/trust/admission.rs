//! How much of a repository one process of an agent is given, and whether that is still right.

use std::{path::Path, sync::Arc};

use reins_agents::{
    hooks::Hooked,
    repository::{Repository, Stance},
};
use reins_gate::Rules;
use reins_process::real_path;
use reins_types::{
    rules::{RuleLists, RuleScope},
    trust::{Content, ContentKind, Reader},
};

use super::{scan::Scan, user};
use crate::{environment::Variables, files, services::Services};

#[derive(Clone)]
pub struct Admission {
    agent: Hooked,
    folder: String,
    terms: Terms,
    /// The deny and ask rules of a repository that is kept out, which the gate applies in the agent's place.
    pub carried: Arc<Rules>,
}

#[derive(Clone, PartialEq)]
enum Terms {
    /// With the ids of its content, of which there may be none.
    Loaded(Vec<String>),
    KeptOut(RuleLists),
}

fn content_of(scan: &Scan, agent: Hooked) -> impl Iterator<Item = &Content> {
    let reader = match agent {
        Hooked::Claude => Reader::Claude,
        Hooked::Codex => Reader::Codex,
    };
    scan.content.iter().filter(move |content| content.reader == reader)
}

impl Terms {
    fn of(scan: &Scan, agent: Hooked) -> Self {
        if content_of(scan, agent).all(|content| content.trusted) {
            return Self::Loaded(content_of(scan, agent).map(|content| content.id.clone()).collect());
        }
        Self::KeptOut(match agent {
            Hooked::Claude => scan.claude_rules.clone(),
            Hooked::Codex => scan.codex_rules.clone(),
        })
    }
}

impl Services {
    /// For a process that is about to start with this environment.
    pub async fn admit(&self, agent: Hooked, folder: &str, env: &Variables) -> (Admission, Repository) {
        let scan = match agent {
            Hooked::Claude => self.scan_deeply(folder).await,
            Hooked::Codex => self.scan(folder),
        };
        let (terms, top) = (Terms::of(&scan, agent), &scan.checkout.top);
        let mut folders: Vec<_> =
            Path::new(folder).ancestors().take_while(|it| it.starts_with(top)).collect();
        folders.reverse();
        let (stance, carried) = match &terms {
            Terms::Loaded(ids) if ids.is_empty() => (Stance::Plain, Rules::default()),
            Terms::Loaded(_) => {
                let settings =
                    content_of(&scan, agent).filter(|content| content.kind == ContentKind::Setting);
                (Stance::Trusted { settings: settings.map(|it| it.name.clone()).collect() }, Rules::default())
            }
            Terms::KeptOut(rules) => {
                // A link could otherwise put any file of the user's on a command line.
                let read = |path: &Path| {
                    let path = real_path(path).ok().filter(|path| path.starts_with(top))?;
                    files::read_text(&path, super::scan::MAX_FILE).ok()
                };
                let instructions = agent.instructions(&folders, &user::codex_config(env), read);
                (
                    Stance::KeptOut { instructions },
                    Rules::compile(rules, RuleScope::Project).unwrap_or_default(),
                )
            }
        };
        let folders = folders.into_iter().chain(scan.checkout.main.as_deref());
        let repository = Repository { stance, folders: folders.map(|it| it.display().to_string()).collect() };
        (Admission { agent, folder: folder.to_owned(), terms, carried: Arc::new(carried) }, repository)
    }
}

impl Admission {
    /// Whether a process that started now would be given something else.
    pub fn is_behind(&self, services: &Services) -> bool {
        Terms::of(&services.scan(&self.folder), self.agent) != self.terms
    }

    /// Whether the process reads the repository, and that has since gained untrusted content of such a kind.
    pub async fn is_exposed(&self, services: &Services, to: impl Fn(ContentKind) -> bool) -> bool {
        if matches!(self.terms, Terms::KeptOut(_)) {
            return false;
        }
        let scan = services.scan_deeply(&self.folder).await;
        let exposed = content_of(&scan, self.agent).any(|content| !content.trusted && to(content.kind));
        if exposed && let Err(error) = services.publish_projects() {
            tracing::warn!("{error}");
        }
        exposed
    }
}
