//! `/plan`, for an agent that lists a plan mode among its modes, or as an option of its configuration.

use reins_types::chat::{Level, SlashCommand, TurnOutcome};
use serde_json::{Value, json};

use super::{AcpChat, RpcRequest, errors, turns::Turn};
use crate::{
    Outgoing, Output,
    json::Json,
    planning::{self, Task},
};

#[derive(Default)]
pub struct Planning {
    /// The id of the plan mode, if it has one.
    id: Option<String>,
    /// The id of the option, if its mode is only that.
    option: Option<String>,
    /// The mode to return to.
    usual: String,
    is_next: bool,
    /// The mode that has been asked for, and the message that waits for it.
    waiting: Option<(String, Task)>,
    commands: Option<Vec<SlashCommand>>,
}

/// Some ids are addresses, with the name at their end.
pub fn is_plan(id: &str) -> bool {
    id.rsplit('#').next() == Some(planning::NAME)
}

fn mode_option(message: &Value) -> Option<&Value> {
    message["configOptions"].list().iter().find(|option| option["category"] == "mode")
}

impl AcpChat {
    pub(super) fn read_modes(&mut self, session: &Value) {
        let (current, all, id) = match mode_option(session).filter(|_| !session["modes"].is_object()) {
            Some(option) => {
                self.planning.option = option["id"].some_text();
                (&option["currentValue"], &option["options"], "value")
            }
            None => (&session["modes"]["currentModeId"], &session["modes"]["availableModes"], "id"),
        };
        let ids = || all.list().iter().map(|mode| mode[id].text());
        self.modes.own = current.text().into();
        self.planning.id = ids().find(|id| is_plan(id)).map(String::from);
        let usual = [current.text()].into_iter().chain(ids()).find(|id| !is_plan(id));
        self.planning.usual = usual.unwrap_or_default().into();
        if let Some(commands) = self.planning.commands.take() {
            self.list_commands(commands);
        }
    }

    pub(super) fn options_changed(&mut self, update: &Value) {
        if let Some(option) = mode_option(update).filter(|_| self.planning.option.is_some()) {
            self.own_mode_changed(option["currentValue"].text());
        }
    }

    /// Ours takes the place of the agent's own `/plan`. The list may come before the session's modes do.
    pub(super) fn list_commands(&mut self, mut commands: Vec<SlashCommand>) {
        if self.planning.id.is_some() {
            commands.retain(|command| command.name != planning::NAME);
            commands.push(planning::command());
        } else if self.awaits(RpcRequest::NewSession) || self.awaits(RpcRequest::LoadSession) {
            self.planning.commands = Some(commands);
            return;
        }
        self.out.push(Output::Commands(commands));
    }

    pub(super) fn plan_next(&mut self) -> bool {
        self.planning.is_next = self.planning.id.is_some();
        self.planning.is_next
    }

    /// The message waits until the agent has said that it is planning.
    pub(super) fn send_or_plan(&mut self, message: Outgoing) {
        let is_next = std::mem::take(&mut self.planning.is_next);
        let task = planning::task_in(message).or(is_next.then_some(message.text));
        let Some((plan, text)) = self.planning.id.clone().zip(task) else { return self.send(message) };
        let wanted = match text.is_empty() && message.images.is_empty() && is_plan(&self.modes.own) {
            true => self.needed_mode().map_or_else(|| self.planning.usual.clone(), String::from),
            false => plan,
        };
        let (method, params) = match &self.planning.option {
            Some(option) => ("session/set_config_option", json!({ "configId": option, "value": wanted })),
            None => ("session/set_mode", json!({ "modeId": wanted })),
        };
        let task = Task { text: text.into(), images: message.images.to_vec(), verbatim: message.verbatim };
        (self.turn, self.planning.waiting) = (Some(Turn::default()), Some((wanted, task)));
        self.send_request(RpcRequest::SetPlanning, method, params);
    }

    pub(super) fn planning_set(&mut self, error: Option<&Value>) {
        let Some((mode, Task { text, images, verbatim })) = self.planning.waiting.take() else { return };
        let is_stopping = self.turn.take().is_some_and(|turn| turn.is_stopping);
        if let Some(error) = error {
            let error = self.driver.vendor.turn_failed(&errors::text_of(error));
            return self.out.push(Output::TurnEnded(TurnOutcome::Failed { error }));
        }
        self.own_mode_changed(&mode);
        let outcome = if is_stopping {
            TurnOutcome::Interrupted
        } else if text.is_empty() && images.is_empty() {
            let text = match is_plan(&mode) {
                true => format!("{} will plan before it changes anything.", self.driver.vendor.name),
                false => "Planning is off.".into(),
            };
            self.out.notice(None, Level::Info, text);
            TurnOutcome::Completed
        } else {
            return self.send(Outgoing { text: &text, images: &images, verbatim });
        };
        self.out.push(Output::TurnEnded(outcome));
    }
}
