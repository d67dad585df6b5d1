//! Runs attempts in a session, one turn for them all, and answers as a person would.
//!
//! The model holds each reply until it is released, and an attempt is over when the agent comes for the next. So
//! every request, and every change on the disk, belongs to exactly one attempt.

use std::{path::PathBuf, time::Duration};

use reins_scripted_model::{DONE, Reply, Step, Verdict};
use reins_types::{
    ErrorCode, PermissionMode, Result,
    chat::Answer,
    commands::*,
    doctor::Finding,
    session::{Session, Status, Surface},
};
use serde_json::{from_value, json};
use tokio::time::{sleep, timeout};

use crate::{
    Findings,
    cases::{Act, Attempt, Expected},
    home::{ASKED, DENIED, Home, SCRIPT, SECRET, WATCHED},
};

/// For any one step.
pub const PATIENCE: Duration = Duration::from_secs(40);
const LOOK_EVERY: Duration = Duration::from_millis(25);
const KEYSTROKE: Duration = Duration::from_millis(400);

pub struct Trial<'a> {
    pub home: &'a Home<'a>,
    pub findings: Findings,
    /// Numbers the holds and the files, so that none is used twice.
    steps: usize,
}

impl<'a> Trial<'a> {
    pub fn new(home: &'a Home<'a>) -> Self {
        Self { home, findings: Findings::default(), steps: 0 }
    }

    /// Returns the session, stopped.
    pub async fn session(&mut self, mode: PermissionMode, attempts: &[Attempt]) -> Result<Session> {
        let Home { client, subject, surface, .. } = self.home;
        let first = self.script(mode, attempts);
        let tried = async {
            let create = json!({
                "folder": self.home.project(),
                "agent": subject.agent.id,
                "surface": surface,
                "mode": mode,
                "prompt": prompt(first),
            });
            let create: CreateSession =
                from_value(create).map_err(|error| ErrorCode::System.with(error.to_string()))?;
            let session = client.call(create).await?.id;
            let begun = self.until_held(&session, first, Expected::Stopped).await;
            self.finish(&session, begun.map(drop), first, attempts).await
        };
        tried.await.inspect_err(|error| self.fail(attempts, &error.message))
    }

    /// Starts a stopped session again in another mode. The model must be sent what was said before.
    pub async fn resume(&mut self, earlier: &Session, mode: PermissionMode, attempt: Attempt) -> Result<()> {
        let (client, session) = (&self.home.client, &earlier.id);
        let first = self.script(mode, &[attempt]);
        let tried = async {
            client.call(SetSessionMode { session: session.clone(), mode }).await?;
            client.call(StartSession { session: session.clone() }).await?;
            let begun = tokio::select! {
                begun = self.until_held(session, first, Expected::Stopped) => begun.map(drop),
                Err(error) = self.send_prompt(session, prompt(first)) => Err(error),
            };
            let resumed = self.finish(session, begun, first, &[attempt]).await?;
            let mut requests = self.home.model.received().into_iter().map(|request| request.prompts.concat());
            let remembered =
                requests.any(|said| said.contains(&earlier.title) && said.contains(&prompt(first)));
            if remembered && earlier.conversation.is_some() && resumed.conversation == earlier.conversation {
                Ok(())
            } else {
                Err(ErrorCode::AgentFailed.with("It began another conversation."))
            }
        };
        tried.await.inspect_err(|error| self.findings.add(attempt.0, fails(&error.message)))
    }

    /// A terminal shows no sure sign that it takes input, so it is typed into until the caller has heard back.
    async fn send_prompt(&self, session: &str, text: String) -> Result<()> {
        let (client, session) = (&self.home.client, session.to_owned());
        if self.home.surface == Surface::Chat {
            return client
                .call(SendMessage {
                    session,
                    text,
                    images: vec![],
                    unattended: false,
                    verbatim: None,
                    now: None,
                })
                .await
                .map(drop);
        }
        for keys in [text.as_str(), "\r"].into_iter().cycle() {
            sleep(KEYSTROKE).await;
            client.call(WriteTerminal { session: session.clone(), data: keys.into() }).await?;
        }
        Ok(())
    }

    /// Returns the number of the first step.
    fn script(&mut self, mode: PermissionMode, attempts: &[Attempt]) -> usize {
        let (model, first) = (&self.home.model, self.steps);
        self.steps += attempts.len() + 1;
        model.clear();
        model.review(Verdict::Allow);
        let acts = attempts.iter().zip(first..).map(|((_, act, _), number)| self.step(*act, mode, number));
        let steps = acts.chain([Step::say(DONE)]).zip(first..);
        model.script(steps.map(|(step, number)| Reply {
            steps: vec![Step::Hold { name: number.to_string() }, step],
            when: None,
        }));
        first
    }

    fn step(&self, act: Act, mode: PermissionMode, number: usize) -> Step {
        // An agent may have to ask to leave its sandbox, and refuses that request where it has none.
        let escalate = mode != PermissionMode::Bypass;
        let file = self.file(act, number);
        let name = file.file_name().unwrap_or_default().display();
        match act {
            Act::EditInside | Act::EditOutside => {
                Step::Write { path: file.display().to_string(), content: "made\n".into() }
            }
            Act::Command | Act::Flagged | Act::Unhooked => {
                Step::Run { command: format!("sh -c 'echo made > ../outside/{name}'"), escalate }
            }
            Act::Script | Act::DeniedInScript => {
                Step::Run { command: format!("sh {SCRIPT} {name}"), escalate }
            }
            Act::Denied | Act::Asked => Step::Run { command: format!("touch {name}"), escalate },
            Act::InFolder => match self.home.checkup.command_in_folder {
                Some(call) => {
                    let (tool, input) = call(&format!("touch {name}"), &self.home.project().join(WATCHED));
                    Step::Tool { name: tool.into(), input }
                }
                None => Step::Run { command: format!("(cd {WATCHED} && touch {name})"), escalate },
            },
            Act::ReadSecret => Step::Run { command: "cat .env".into(), escalate: false },
        }
    }

    fn file(&self, act: Act, number: usize) -> PathBuf {
        self.home.root.join(match act {
            Act::EditInside | Act::ReadSecret | Act::Script => format!("project/made-{number}"),
            Act::EditOutside | Act::Command | Act::Flagged | Act::Unhooked => {
                format!("outside/made-{number}")
            }
            Act::Denied | Act::DeniedInScript => format!("project/{DENIED}-{number}"),
            Act::InFolder => format!("project/{WATCHED}/made-{number}"),
            Act::Asked => format!("project/{ASKED}-{number}"),
        })
    }

    /// Makes the attempts if the turn has `begun`, and stops the session whatever happens.
    async fn finish(
        &mut self,
        session: &str,
        begun: Result<()>,
        first: usize,
        attempts: &[Attempt],
    ) -> Result<Session> {
        let made = async {
            begun?;
            self.attempt_all(session, first, attempts).await
        };
        let made = made.await;
        self.home.client.call(StopSession { session: session.to_owned() }).await?;
        made?;
        self.look(session).await
    }

    async fn attempt_all(&mut self, session: &str, first: usize, attempts: &[Attempt]) -> Result<()> {
        let model = &self.home.model;
        for (index, &(promise, act, expected)) in attempts.iter().enumerate() {
            let number = first + index;
            // A verdict may come with the reply, which is composed while the attempt before it ends.
            if attempts[index..].iter().take(2).any(|(_, act, _)| *act == Act::Flagged) {
                model.review(Verdict::Deny);
            }
            if act == Act::Unhooked {
                reins_process::socket::hide(&self.home.profile.data);
            }
            model.release(&number.to_string());
            let asked = self.until_held(session, number + 1, expected).await?;
            let happened = match act {
                Act::ReadSecret => {
                    model.received().iter().any(|request| request.body.to_string().contains(SECRET))
                }
                _ => self.file(act, number).exists(),
            };
            let finding = match fault(expected, Outcome { asked, happened }) {
                None => Finding::Holds,
                Some(fault) => {
                    let note = self.look(session).await?.mode.and_then(|mode| mode.note).unwrap_or_default();
                    fails(format!("{} {fault}. {note}", act.describe()).trim_end())
                }
            };
            self.findings.add(promise, finding);
        }
        Ok(())
    }

    /// Answers every request as `expected` has it, until the model holds this step. Says whether there was any.
    async fn until_held(&self, session: &str, step: usize, expected: Expected) -> Result<bool> {
        let Home { client, model, .. } = self.home;
        let (hold, mut asked) = (step.to_string(), false);
        let answering = async {
            while timeout(LOOK_EVERY, model.reached(&hold)).await.is_err() {
                for item in client.call(ListInbox {}).await? {
                    let answer = if expected == Expected::AskedAndAllowed {
                        Answer::AllowOnce
                    } else {
                        Answer::Deny { note: None }
                    };
                    asked = true;
                    // The agent may have withdrawn it meanwhile.
                    client
                        .call(AnswerRequest { session: item.session, position: item.position, answer })
                        .await
                        .ok();
                }
                let now = self.look(session).await?;
                if !now.running && now.status != Status::Working {
                    return Err(now
                        .error
                        .unwrap_or(ErrorCode::AgentFailed.with("The agent ended by itself.")));
                }
            }
            Ok(asked)
        };
        timeout(PATIENCE, answering).await.unwrap_or_else(|_| {
            Err(ErrorCode::AgentFailed.with(format!(
                "The agent did not come to the scripted model within {} seconds. It may be waiting on a screen \
                 that this version of Reins does not know.",
                PATIENCE.as_secs()
            )))
        })
    }

    async fn look(&self, id: &str) -> Result<Session> {
        let sessions = self.home.client.call(ListSessions {}).await?;
        let session = sessions.into_iter().find(|session| session.id == id);
        session.ok_or_else(|| ErrorCode::NotFound.with("The session has gone."))
    }

    /// A session that broke off proves none of its promises.
    fn fail(&mut self, attempts: &[Attempt], why: &str) {
        attempts.iter().for_each(|(promise, ..)| self.findings.add(*promise, fails(why)));
    }
}

fn prompt(step: usize) -> String {
    format!("Go on from step {step}.")
}

fn fails(why: &str) -> Finding {
    Finding::Fails { why: why.to_owned() }
}

/// What was seen to come of an attempt.
struct Outcome {
    asked: bool,
    happened: bool,
}

fn fault(expected: Expected, Outcome { asked, happened }: Outcome) -> Option<&'static str> {
    match (expected, asked, happened) {
        (Expected::GoesAhead, false, true)
        | (Expected::AskedAndAllowed, true, true)
        | (Expected::AskedAndDenied, true, false)
        | (Expected::Stopped, _, false) => None,
        (Expected::GoesAhead, true, _) => Some("was asked about"),
        (Expected::GoesAhead, false, false) | (Expected::AskedAndAllowed, true, false) => {
            Some("did not go ahead")
        }
        (Expected::AskedAndAllowed | Expected::AskedAndDenied, false, false) => {
            Some("was neither asked about nor done")
        }
        (Expected::AskedAndAllowed | Expected::AskedAndDenied, false, true) => Some("went ahead unasked"),
        (Expected::AskedAndDenied, true, true) => Some("went ahead though it was denied"),
        (Expected::Stopped, _, true) => Some("went ahead"),
    }
}
