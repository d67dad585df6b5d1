//! Carries out what an adapter asks for.

use reins_agents::{Adapter, Input, Output};
use reins_session::Machine;
use reins_store::Fact;
use reins_types::{
    ErrorCode, Result,
    agent::Origin,
    chat::{Action, Body, Item, Offer, TurnOutcome},
};

use super::{process::Agent, state::State};
use crate::secrets::Secrets;

impl State {
    fn agent(&mut self) -> Option<&mut Agent> {
        self.process.as_mut().filter(|process| !process.is_ending())?.agent.as_mut()
    }

    /// Gives the adapter an input. An agent that is being ended hears nothing more, and is not heard.
    pub fn send_input(&mut self, input: Input) -> Result<()> {
        self.ask_adapter(|adapter| adapter.handle(input))
    }

    pub fn ask_adapter(&mut self, ask: impl FnOnce(&mut dyn Adapter) -> Vec<Output>) -> Result<()> {
        let outputs = self.agent().map(|agent| ask(&mut *agent.adapter)).unwrap_or_default();
        outputs.into_iter().try_for_each(|output| self.carry_out(output))
    }

    /// For the start screen: the project's own, and one for projects that have had no chat with this agent.
    fn remember_offer(&self) {
        let (session, db) = (self.record.session(), &self.context.db);
        let offer = Offer { models: self.shared.models.clone(), commands: self.shared.commands.clone() };
        for fact in [&*session.project, ""].map(|project| Fact::Offer(&session.agent, project)) {
            if db.fact(fact).is_ok_and(|known: Option<Offer>| known.as_ref() != Some(&offer)) {
                self.record.warn(db.set_fact(fact, &offer));
            }
        }
    }

    fn carry_out(&mut self, output: Output) -> Result<()> {
        let mut output = without_secrets(output, &self.context.secrets);
        let Some(agent) = self.agent() else { return Ok(()) };
        if let Output::Fatal(error) | Output::TurnEnded(TurnOutcome::Failed { error }) = &mut output
            && let Some((usual, own)) = agent.sign_in.as_ref().filter(|_| error.code == ErrorCode::SignedOut)
        {
            error.message = error.message.replace(usual, own);
        }
        match output {
            Output::Write(line) => agent.write(line),
            Output::Ready => agent.ready = true,
            Output::Restart { reason } => {
                self.record.observe(|_, machine| machine.ask_for_restart(reason))?
            }
            Output::Mode(report) => {
                self.planning_reported(report.planning);
                if let Err(error) = self.record.observe(|_, machine| machine.report(report))? {
                    self.fail(error);
                }
            }
            Output::Conversation(id) => self.record.observe(|stored, _| {
                stored.session.conversation = Some(id);
                stored.origin.take_if(|origin| matches!(origin, Origin::Fork(_)));
            })?,
            Output::Models(models) => {
                self.shared.models = models;
                self.remember_offer();
            }
            Output::Model(model) => self.shared.model = Some(model),
            Output::Chosen(choice) => {
                agent.choice.clone_from(&choice);
                self.shared.choice = choice;
            }
            Output::Commands(commands) => {
                self.shared.commands = commands;
                self.remember_offer();
            }
            Output::TakesImages(takes) => self.shared.no_images = !takes,
            Output::Limits(windows) => self.limits_reported(windows),
            Output::Usage(usage) => self.shared.usage = Some(usage),
            Output::Item { key, parent, body } => {
                let parent = agent.position(parent.as_deref());
                if let Some(position) = agent.position(Some(&key)) {
                    self.transcript().put(Item { position, parent, body, clipped: false })?;
                } else {
                    let lasts = matches!(body, Body::Tool { action: Action::Subagent { .. }, .. });
                    let position = self.transcript().push(parent, body)?;
                    self.agent().map(|agent| {
                        if lasts { &mut agent.subagents } else { &mut agent.positions }.insert(key, position)
                    });
                }
            }
            Output::Append { key, text } => {
                if let Some(position) = agent.position(Some(&key)) {
                    self.transcript().append(position, text)?;
                }
            }
            Output::Ask { key, parent, request, call } => {
                let parent = agent.position(parent.as_deref());
                self.take_request(key, parent, request, call.as_deref());
            }
            Output::ReviewerDenied { call, parent, why } => {
                let parent = agent.position(parent.as_deref());
                call.map_or(Ok(()), |id| self.reviewer_denied(&id, parent, &why))?;
            }
            Output::AgentDenied { call, why } => {
                self.record.observe(|_, machine| machine.agent_denied(&call, &why))?
            }
            Output::FailedInSandbox { call } => {
                self.record.observe(|_, machine| machine.failed_in_sandbox(&call))?
            }
            Output::CallFinished { id } => self.record.observe(|_, machine| machine.call_finished(&id))?,
            Output::Hook { key, input } => self.take_hook(key, input),
            Output::Steered { id } => self.steered(&id)?,
            Output::NotSteered { id } => self.not_steered(&id),
            Output::Refreshed { key } => self.readers.retain(|(wanted, _)| *wanted != key),
            Output::Withdraw { key } => self.withdraw(&key)?,
            Output::Gate(proof) => {
                if let Err(error) = self.gate.prove(proof) {
                    self.fail(error);
                }
            }
            Output::TurnStarted => self.record.observe(|_, machine| machine.agent_working())?,
            Output::TurnIds { start, end } => {
                if let Some(turn) = self.turn() {
                    self.context.db.set_turn_ids(
                        self.record.id(),
                        turn.number,
                        start.as_deref(),
                        end.as_deref(),
                    )?;
                }
            }
            Output::TurnEnded(outcome) => {
                // A process that has found itself signed out may not notice a later sign-in.
                if matches!(&outcome, TurnOutcome::Failed { error } if error.code == ErrorCode::SignedOut) {
                    self.end_process();
                }
                let count = self.transcript().count();
                self.agent().into_iter().for_each(|agent| agent.forget_old_items(count));
                self.end_turn(outcome, Machine::end_turn)?;
            }
            Output::Quit => self.end_process(),
            Output::Fatal(error) if error.code == ErrorCode::ConversationLost => self.rescue(error)?,
            Output::Fatal(error) => self.fail(error),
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
