//! A transcript as Markdown, for people and for an agent that takes a conversation over.

use super::{Action, Answer, Body, ChangeKind, FileChange, Request, RequestOutcome, TodoStatus, ToolStatus};

/// A code block that nothing in the text can close.
fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", text.trim_end_matches('\n'))
}

fn edit(change: &FileChange) -> String {
    let verb = match change.kind {
        ChangeKind::Write => "Write",
        ChangeKind::Update => "Edit",
        ChangeKind::Delete => "Delete",
    };
    let moved = change.moved_to.as_ref().map(|to| format!(", and move it to {to}")).unwrap_or_default();
    format!("**{verb}** {}{moved}\n\n{}", change.path, fenced("diff", &change.diff))
}

fn action(action: &Action) -> String {
    match action {
        Action::Command { command, .. } => format!("**Run**\n\n{}", fenced("sh", command)),
        Action::Edit { changes } => changes.iter().map(edit).collect::<Vec<_>>().join("\n\n"),
        Action::Read { path } => format!("**Read** {path}"),
        Action::Search { query, .. } => format!("**Search** {query}"),
        Action::Fetch { url } => format!("**Fetch** {url}"),
        Action::Subagent { description, prompt } => {
            format!("**Subagent** {description}\n\n{}", fenced("", prompt))
        }
        Action::Other { name, fields } if fields.is_empty() => format!("**{name}**"),
        Action::Other { name, fields } => {
            let lines: String =
                fields.iter().map(|field| format!("{}: {}\n", field.name, field.value)).collect();
            format!("**{name}**\n\n{}", fenced("", &lines))
        }
    }
}

/// An approval is left to its call's row, unless the person added a note.
fn request(request: &Request, outcome: Option<&RequestOutcome>) -> Option<String> {
    let answer = match outcome {
        Some(RequestOutcome::Answered { answer: Answer::Replies { replies } }) => {
            Some(replies.iter().map(|reply| reply.join(", ")).collect::<Vec<_>>().join("; "))
        }
        Some(RequestOutcome::Answered { answer: Answer::Deny { note } }) => {
            note.as_ref().map(|note| format!("No. {note}"))
        }
        _ => None,
    };
    let asked = match request {
        Request::Approval { .. } => None,
        Request::PlanReview { plan } => Some(format!("**Plan**\n\n{plan}")),
        Request::Questions { questions } => Some(
            questions.iter().map(|it| format!("**Question** {}", it.text)).collect::<Vec<_>>().join("\n\n"),
        ),
    };
    let parts: Vec<_> =
        asked.into_iter().chain(answer.map(|it| format!("**The user's answer** {it}"))).collect();
    (!parts.is_empty()).then(|| parts.join("\n\n"))
}

impl Body {
    /// Without a heading that says whose it is. Thinking, and what Reins did not understand, have none.
    pub fn markdown(&self) -> Option<String> {
        Some(match self {
            Self::User { message } => match message.images.len() {
                0 => message.text.clone(),
                count => format!("{}\n\n_Images attached: {count}_", message.text).trim_start().to_owned(),
            },
            Self::Text { text } => text.clone(),
            Self::Plan { text } => format!("**Plan**\n\n{text}"),
            Self::Tool { action: call, status, output } => {
                let ending = match status {
                    ToolStatus::Done => "",
                    ToolStatus::Running => "\n\n_Still running._",
                    ToolStatus::Failed => "\n\n_Failed._",
                    ToolStatus::Denied => "\n\n_Denied._",
                    ToolStatus::Stopped => "\n\n_Stopped._",
                };
                let output =
                    if output.is_empty() { String::new() } else { format!("\n\n{}", fenced("", output)) };
                format!("{}{output}{ending}", action(call))
            }
            Self::Todos { todos } => {
                let mark = |status| if status == TodoStatus::Done { 'x' } else { ' ' };
                todos
                    .iter()
                    .map(|todo| format!("- [{}] {}", mark(todo.status), todo.text))
                    .collect::<Vec<_>>()
                    .join("\n")
            }
            Self::Request { request: asked, outcome } => request(asked, outcome.as_ref())?,
            Self::Notice { text, .. } => format!("> {}", text.replace('\n', "\n> ")),
            Self::Thinking { .. } | Self::Unknown { .. } => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_output_closes_its_own_block() {
        let action = Action::Command { command: "cat a.md".into(), cwd: None, description: None };
        let call = Body::Tool { action, status: ToolStatus::Failed, output: "````\n# Mine\n".into() };
        let expected = "**Run**\n\n```sh\ncat a.md\n```\n\n`````\n````\n# Mine\n`````\n\n_Failed._";
        assert_eq!(call.markdown().as_deref(), Some(expected));
    }
}
