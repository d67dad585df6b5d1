//! Carries out what an adapter asks for, and holds the agent to its mode.

use reins_agents::{Input, ModeReport, Output};
use reins_types::{
    ErrorCode, Result,
    chat::{Action, Body, Item, Level, TurnOutcome},
};

use super::{process::Agent, state::State};
use crate::secrets::Secrets;

impl State {
    fn agent(&mut self) -> Option<&mut Agent> {
        self.process.as_mut().filter(|process| !process.is_ending())?.agent.as_mut()
    }

    /// Gives the adapter an input. An agent that is being ended hears nothing more, and is not heard.
    pub fn tell(&mut self, input: Input) -> Result<()> {
        let outputs = self.agent().map(|agent| agent.adapter.handle(input)).unwrap_or_default();
        outputs.into_iter().try_for_each(|output| self.carry_out(output))
    }

    fn carry_out(&mut self, output: Output) -> Result<()> {
        let output = without_secrets(output, &self.entry.services.secrets);
        let Some(agent) = self.agent() else { return Ok(()) };
        match output {
            Output::Write(line) => agent.write(line),
            Output::Ready => agent.ready = true,
            Output::Restart { reason } => agent.restart = Some(reason),
            Output::Mode(report) => self.check_mode(report)?,
            Output::Conversation(id) => self.entry.update(|record| record.session.conversation = Some(id))?,
            Output::Models(models) => self.shared.models = models,
            Output::Model(model) => self.shared.model = Some(model),
            Output::Chosen(choice) => {
                agent.choice.clone_from(&choice);
                self.shared.choice = choice;
            }
            Output::Commands(commands) => self.shared.commands = commands,
            Output::Usage(usage) => self.shared.usage = Some(usage),
            Output::Item { key, parent, body } => {
                let parent = agent.position(parent.as_deref());
                if let Some(position) = agent.position(Some(&key)) {
                    self.transcript.put(Item { position, parent, body, clipped: false })?;
                } else {
                    let lasts = matches!(body, Body::Tool { action: Action::Subagent { .. }, .. });
                    let position = self.transcript.push(parent, body)?;
                    self.agent().map(|agent| {
                        if lasts { &mut agent.subagents } else { &mut agent.positions }.insert(key, position)
                    });
                }
            }
            Output::Append { key, text } => {
                if let Some(position) = agent.position(Some(&key)) {
                    self.transcript.append(position, text)?;
                }
            }
            Output::Ask { key, parent, request, call } => {
                let parent = agent.position(parent.as_deref());
                self.take_request(key, parent, request, call)?;
            }
            Output::ReviewerDenied { call, parent, why } => {
                let parent = agent.position(parent.as_deref());
                self.reviewer_denied(call.as_deref(), parent, &why)?;
            }
            Output::FailedInSandbox { call } => self.gate.allow_retry(&call),
            Output::Hook { key, input } => self.take_hook(key, input),
            Output::CallFinished { .. } | Output::TurnIds { .. } => {}
            Output::Withdraw { key } => self.withdraw(&key)?,
            Output::Gate(proof) => {
                if let Err(error) = self.entry.prove_gate(proof) {
                    self.fail(error);
                }
            }
            Output::TurnStarted => {
                if self.turn.is_none() {
                    self.begin_turn(None);
                }
            }
            Output::TurnEnded(outcome) => {
                // A process that has found itself signed out may not notice a later sign-in.
                if matches!(&outcome, TurnOutcome::Failed { error } if error.code == ErrorCode::SignedOut) {
                    self.end_process(false);
                }
                let count = self.transcript.count();
                self.agent().into_iter().for_each(|agent| agent.forget_old_items(count));
                self.end_turn(outcome)?;
            }
            Output::Quit => self.end_process(false),
            Output::Fatal(error) => self.fail(error),
        }
        Ok(())
    }

    fn check_mode(&mut self, report: ModeReport) -> Result<()> {
        let Some(agent) = self.agent() else { return Ok(()) };
        let (name, told) = (agent.name.clone(), agent.mode);
        let before = agent.report.replace(report.clone());
        if !report.settled {
            return Ok(());
        }
        if report.mode > told {
            let why = report.note.map(|note| format!(" {note}")).unwrap_or_default();
            self.fail(ErrorCode::AgentFailed.with(format!(
                "{name} was in {} though you chose {told}, so Reins stopped it.{why} \
                 Check its own configuration, then send a message to go on.",
                report.mode
            )));
        } else if let Some(note) = report.note
            && before.is_none_or(|before| !before.settled || before.note.as_ref() != Some(&note))
        {
            self.notice(Level::Warning, note)?;
        }
        Ok(())
    }
}

/// A service that refuses a key may quote it, and the agent passes that on.
fn without_secrets(output: Output, secrets: &Secrets) -> Output {
    match output {
        Output::Fatal(error) => Output::Fatal(secrets.hide_in_error(error)),
        Output::TurnEnded(TurnOutcome::Failed { error }) => {
            Output::TurnEnded(TurnOutcome::Failed { error: secrets.hide_in_error(error) })
        }
        Output::Item { key, parent, body: Body::Notice { level, text } } => {
            Output::Item { key, parent, body: Body::Notice { level, text: secrets.hide(text) } }
        }
        other => other,
    }
}
