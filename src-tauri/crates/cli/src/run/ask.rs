//! Puts an agent's requests to the person at the terminal, one at a time. A request that is answered
//! elsewhere, or withdrawn, is dropped mid-question.

use std::{pin::Pin, sync::Arc};

use reins_types::chat::{Action, Answer, Question, Request};
use tokio::{
    io::{AsyncBufReadExt, BufReader, Lines, Stdin},
    sync::Mutex,
};

use super::show::headline;
use crate::output;

type Keyboard = Lines<BufReader<Stdin>>;

pub struct Asker {
    keyboard: Arc<Mutex<Keyboard>>,
    /// The request that was last put.
    position: Option<u32>,
    asking: Option<Pin<Box<dyn Future<Output = Answer>>>>,
}

impl Default for Asker {
    fn default() -> Self {
        let keyboard = Arc::new(Mutex::new(BufReader::new(tokio::io::stdin()).lines()));
        Self { keyboard, position: None, asking: None }
    }
}

impl Asker {
    /// Moves on to the request that is open now.
    pub fn follow(&mut self, open: Option<(u32, &Request)>) {
        if open.map(|(position, _)| position) == self.position {
            return;
        }
        if self.asking.take().is_some() {
            output::note("\nThat request has ended.");
        }
        self.position = open.map(|(position, _)| position);
        if let Some((_, request)) = open {
            let (keyboard, request) = (self.keyboard.clone(), request.clone());
            self.asking = Some(Box::pin(async move {
                // Whatever was typed ahead was not meant for this request.
                rustix::termios::tcflush(std::io::stdin(), rustix::termios::QueueSelector::IFlush).ok();
                ask(&mut *keyboard.lock().await, &request).await.unwrap_or(Answer::Deny { note: None })
            }));
        }
    }

    /// Cancel-safe. Never ends while nothing is being asked.
    pub async fn answer(&mut self) -> (u32, Answer) {
        let (Some(position), Some(asking)) = (self.position, &mut self.asking) else {
            return std::future::pending().await;
        };
        let answer = asking.await;
        self.asking = None;
        (position, answer)
    }
}

/// `None`: the input has ended.
async fn ask(keyboard: &mut Keyboard, request: &Request) -> Option<Answer> {
    let session = match request {
        Request::Questions { questions } => {
            let mut replies = Vec::new();
            for question in questions {
                replies.push(reply(keyboard, question).await?);
            }
            return Some(Answer::Replies { replies });
        }
        Request::PlanReview { plan } => {
            output::note(&format!("\nThe agent's plan:\n{plan}"));
            None
        }
        Request::Approval { action, reason, session_scope } => {
            output::note(&format!("\nThe agent asks for approval:\n{}", in_full(action)));
            reason.iter().for_each(|reason| output::note(&format!("Why: {reason}")));
            session_scope.as_ref()
        }
    };
    let offer = session.map(|scope| format!(", [s] allow {scope} for this session")).unwrap_or_default();
    let typed =
        read(keyboard, &format!("Allow? [y] once{offer}, [N] deny, or a note to deny with: ")).await?;
    Some(match typed.to_lowercase().as_str() {
        "y" | "yes" => Answer::AllowOnce,
        "s" if session.is_some() => Answer::AllowSession,
        "" | "n" | "no" => Answer::Deny { note: None },
        _ => Answer::Deny { note: Some(typed) },
    })
}

async fn reply(keyboard: &mut Keyboard, question: &Question) -> Option<Vec<String>> {
    output::note(&format!("\n{}", question.text));
    for (number, option) in (1..).zip(&question.options) {
        output::note(format!("  {number}. {}  {}", option.label, option.description).trim_end());
    }
    let numbers = if question.multiple { "Numbers" } else { "A number" };
    let typed = read(keyboard, &format!("{numbers}, or your own words: ")).await?;
    let label =
        |word: &str| Some(question.options.get(word.parse::<usize>().ok()?.checked_sub(1)?)?.label.clone());
    let picked: Option<Vec<_>> = typed.split([' ', ',']).filter(|word| !word.is_empty()).map(label).collect();
    Some(picked.filter(|picked| question.multiple || picked.len() == 1).unwrap_or_else(|| vec![typed]))
}

async fn read(keyboard: &mut Keyboard, prompt: &str) -> Option<String> {
    output::prompt(prompt);
    Some(keyboard.next_line().await.ok()??.trim().to_owned())
}

/// All of what would be done.
fn in_full(action: &Action) -> String {
    let lines: Vec<String> = match action {
        Action::Command { command, cwd, .. } => std::iter::once(format!("Run {command}"))
            .chain(cwd.iter().map(|cwd| format!("In {cwd}")))
            .collect(),
        Action::Edit { changes } => changes
            .iter()
            .map(|change| {
                let moved = change.moved_to.as_ref().map(|to| format!(" → {to}")).unwrap_or_default();
                format!("{:?} {}{moved}\n{}", change.kind, change.path, change.diff.trim_end())
            })
            .collect(),
        Action::Subagent { prompt, .. } => vec![headline(action), prompt.clone()],
        Action::Search { path, .. } => {
            std::iter::once(headline(action)).chain(path.iter().map(|path| format!("In {path}"))).collect()
        }
        Action::Other { name, fields } => std::iter::once(name.clone())
            .chain(fields.iter().map(|field| format!("  {}: {}", field.name, field.value)))
            .collect(),
        Action::Read { .. } | Action::Fetch { .. } => vec![headline(action)],
    };
    lines.join("\n")
}
