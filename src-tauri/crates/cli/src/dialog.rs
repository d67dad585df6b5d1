//! Puts one request to the person at the terminal, and makes an answer of the lines that they type.

use reins_client::Client;
use reins_types::{
    chat::{Answer, Question, Request},
    commands::AnswerRequest,
    inbox::InboxItem,
    rules::RuleScope,
};

use crate::{describe, output};

pub struct Dialog {
    pub session: String,
    pub position: u32,
    request: Request,
    replies: Vec<Vec<String>>,
}

impl Dialog {
    pub fn of(item: InboxItem) -> Self {
        if !item.above.is_empty() {
            output::prompt(&format!("\nFrom worker {}:", item.session));
        }
        Self::open(&item.session, item.position, item.request)
    }

    pub fn open(session: &str, position: u32, request: Request) -> Self {
        // Whatever was typed ahead was not meant for this request.
        reins_process::console::discard_input();
        if !matches!(request, Request::Questions { .. }) {
            output::note(&format!("\nThe agent asks for approval:\n{}", describe::request(&request)));
        }
        let dialog = Self { session: session.to_owned(), position, request, replies: vec![] };
        dialog.prompt();
        dialog
    }

    /// Takes a line, and sends the answer once it is whole. A refused answer is asked for again.
    pub async fn take(&mut self, client: &Client, line: &str) {
        if let Some(answer) = self.answer(line.trim()) {
            let answer = AnswerRequest { session: self.session.clone(), position: self.position, answer };
            let Err(refusal) = client.call(answer).await else { return };
            output::note(&refusal.message);
        }
        self.prompt();
    }

    fn prompt(&self) {
        let offers = match &self.request {
            Request::Questions { questions } => {
                let Some(question) = questions.get(self.replies.len()) else { return };
                let numbers = if question.multiple { "Numbers" } else { "A number" };
                return output::prompt(&format!(
                    "\n{}\n{numbers}, or your own words: ",
                    describe::question(question)
                ));
            }
            Request::PlanReview { .. } => String::new(),
            Request::Approval { session_scope, rules, .. } => {
                let session = session_scope.iter().map(|scope| format!(", [s] {scope} for this session"));
                session
                    .chain(
                        (!rules.is_empty())
                            .then(|| format!(", [a] always {} in this project", rules.join(" and "))),
                    )
                    .collect()
            }
        };
        let offers = output::one_line(&offers);
        output::prompt(&format!("Allow? [y] once{offers}, [N] deny, or a note to deny with: "));
    }

    fn answer(&mut self, typed: &str) -> Option<Answer> {
        Some(match (&self.request, typed.to_lowercase().as_str()) {
            (Request::Questions { questions }, _) => {
                self.replies.extend(questions.get(self.replies.len()).map(|question| reply(question, typed)));
                (self.replies.len() == questions.len())
                    .then(|| Answer::Replies { replies: std::mem::take(&mut self.replies) })?
            }
            (_, "y" | "yes") => Answer::AllowOnce,
            (Request::Approval { session_scope: Some(_), .. }, "s") => Answer::AllowSession,
            (Request::Approval { rules, .. }, "a") if !rules.is_empty() => {
                Answer::AllowAlways { rules: rules.clone(), scope: RuleScope::Local }
            }
            (_, "" | "n" | "no") => Answer::Deny { note: None },
            _ => Answer::Deny { note: Some(typed.to_owned()) },
        })
    }
}

fn reply(question: &Question, typed: &str) -> Vec<String> {
    let label =
        |word: &str| Some(question.options.get(word.parse::<usize>().ok()?.checked_sub(1)?)?.label.clone());
    let picked: Option<Vec<_>> = typed.split([' ', ',']).filter(|word| !word.is_empty()).map(label).collect();
    picked.filter(|picked| question.multiple || picked.len() == 1).unwrap_or_else(|| vec![typed.to_owned()])
}
