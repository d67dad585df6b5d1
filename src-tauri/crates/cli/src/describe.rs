//! Modes, actions and requests in words. Nothing in a request is hidden, and none of its lines can pass for ours.

use reins_types::{
    LaunchMode,
    chat::{Action, Request},
    session::ModeState,
};

use crate::output::{one_line, with_margin_bar};

/// The mode in force.
pub fn mode(state: &ModeState) -> &'static str {
    match state.in_force {
        LaunchMode::Known(_) if !state.enforced => "agent's own default",
        mode => mode.label(),
    }
}

/// An action in one line.
pub fn headline(action: &Action) -> String {
    one_line(&match action {
        Action::Command { command, .. } => match command.trim().split_once('\n') {
            Some((first, _)) => format!("Run {first} …"),
            None => format!("Run {}", command.trim()),
        },
        Action::Edit { changes } => {
            format!(
                "Edit {}",
                changes.iter().map(|change| change.path.as_str()).collect::<Vec<_>>().join(", ")
            )
        }
        Action::Read { path } => format!("Read {path}"),
        Action::Search { query, .. } => format!("Search for {query}"),
        Action::Fetch { url } => format!("Fetch {url}"),
        Action::Subagent { description, .. } => format!("Subagent: {description}"),
        Action::Other { name, .. } => name.clone(),
    })
}

/// A request in one line.
pub fn summary(request: &Request) -> String {
    match request {
        Request::Approval { action, .. } => headline(action),
        Request::Questions { .. } => "Answer a question".to_owned(),
        Request::PlanReview { .. } => "Review a plan".to_owned(),
    }
}

/// All that a person needs in order to answer.
pub fn request(request: &Request) -> String {
    match request {
        Request::Approval { action, reason, .. } => {
            let lines =
                in_full(action).into_iter().chain(reason.iter().map(|reason| format!("Why: {reason}")));
            lines.map(|line| with_margin_bar(&line)).collect::<Vec<_>>().join("\n")
        }
        Request::PlanReview { plan } => with_margin_bar(&format!("Review this plan:\n{}", plan.trim_end())),
        Request::Questions { questions } => questions.iter().map(question).collect::<Vec<_>>().join("\n"),
    }
}

pub fn question(question: &reins_types::chat::Question) -> String {
    let options = (1..).zip(&question.options).map(|(number, option)| {
        format!("\n  {number}. {}  {}", one_line(&option.label), one_line(&option.description))
            .trim_end()
            .to_owned()
    });
    std::iter::once(with_margin_bar(&question.text)).chain(options).collect()
}

fn in_full(action: &Action) -> Vec<String> {
    let (first, rest): (_, Vec<_>) = match action {
        Action::Command { command, cwd, .. } => {
            (format!("Run {command}"), cwd.iter().map(|cwd| format!("In {cwd}")).collect())
        }
        Action::Edit { changes } => {
            let change = |change: &reins_types::chat::FileChange| {
                let moved = change.moved_to.as_ref().map(|to| format!(" → {to}")).unwrap_or_default();
                format!("{:?} {}{moved}\n{}", change.kind, change.path, change.diff.trim_end())
            };
            return changes.iter().map(change).collect();
        }
        Action::Subagent { prompt, .. } => (headline(action), vec![format!("Its task: {prompt}")]),
        Action::Search { path, .. } => {
            (headline(action), path.iter().map(|path| format!("In {path}")).collect())
        }
        Action::Other { name, fields } => {
            (name.clone(), fields.iter().map(|field| format!("  {}: {}", field.name, field.value)).collect())
        }
        Action::Read { .. } | Action::Fetch { .. } => (headline(action), vec![]),
    };
    [vec![first], rest].concat()
}

/// With its named account, as "claude (work)".
pub fn agent(agent: &str, account: Option<&str>) -> String {
    account.map_or_else(|| agent.to_owned(), |account| format!("{agent} ({account})"))
}
