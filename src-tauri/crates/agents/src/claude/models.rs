//! The models, efforts and slash commands that Claude Code offers, and switching between the first two.

use reins_types::chat::{Level, Model, ModelChoice, SlashCommand};
use serde_json::{Value, json};

use super::{ClaudeChat, ControlRequest, modes::Change, planning};
use crate::{Output, json::Json, vendor::sentence};

/// These act on Claude Code's own screen, or are its plumbing.
const NOT_FOR_CHATS: [&str; 4] = ["color", "focus", "heapdump", "workflow-launch-exec"];

const EFFORTS: [&str; 5] = ["low", "medium", "high", "xhigh", "max"];

pub struct Models {
    choice: ModelChoice,
    /// Each listed id, and the model that it stands for.
    aliases: Vec<(String, String)>,
    /// The full name of the model in use.
    pub current: String,
    shown: String,
    /// What the last slash command asked for, until Claude Code has said what came of it.
    typed: Option<Typed>,
}

/// A slash command that changes the choice, with its argument.
pub enum Typed {
    Model(String),
    Effort(String),
}

impl Models {
    pub fn new(choice: ModelChoice) -> Self {
        Self { choice, aliases: Vec::new(), current: String::new(), shown: String::new(), typed: None }
    }
}

impl ClaudeChat {
    pub(super) fn list_models(&mut self, models: &Value) {
        let alias = |model: &Value| (model["value"].text().into(), model["resolvedModel"].text().into());
        self.models.aliases = models.list().iter().map(alias).collect();
        let model = |model: &Value| Model {
            id: model["value"].text().into(),
            name: model["displayName"].text().into(),
            description: model["description"].text().into(),
            efforts: model["supportedEffortLevels"].list().iter().filter_map(Json::some_text).collect(),
        };
        self.out.push(Output::Models(models.list().iter().map(model).collect()));
    }

    pub(super) fn list_commands(&mut self, commands: &Value) {
        let command = |command: &Value| {
            let name = command["name"].some_text()?;
            (!name.starts_with("__") && !NOT_FOR_CHATS.contains(&name.as_str())).then(|| SlashCommand {
                name,
                description: command["description"].text().into(),
                hint: command["argumentHint"].some_text(),
            })
        };
        let own = commands.list().iter().filter_map(command).filter(|command| command.name != planning::NAME);
        self.out.push(Output::Commands(own.chain([planning::command()]).collect()));
    }

    pub(super) fn set_model(&mut self, choice: &ModelChoice) {
        self.report_mode(Change::UnderWay);
        self.modes.model_changed();
        let before = std::mem::replace(&mut self.models.choice, choice.clone());
        // A named model is always set, since `/model` may have moved away from it.
        if choice.model.is_some() || before.model.is_some() {
            self.send_request(
                ControlRequest::SetModel,
                json!({ "subtype": "set_model", "model": choice.model }),
            );
        }
        if choice.effort.is_some() || before.effort.is_some() {
            let settings = json!({ "effortLevel": choice.effort });
            self.send_request(
                ControlRequest::SetEffort,
                json!({ "subtype": "apply_flag_settings", "settings": settings }),
            );
        }
        self.read_model();
    }

    pub(super) fn read_model(&mut self) {
        self.send_request(ControlRequest::ReadModel, json!({ "subtype": "get_settings" }));
    }

    /// The command's result does not say whether it took effect.
    pub(super) fn read_choice(&mut self, typed: Typed) {
        self.report_mode(Change::UnderWay);
        self.modes.model_changed();
        self.models.typed = Some(typed);
        self.send_request(ControlRequest::ReadChoice, json!({ "subtype": "get_settings" }));
    }

    pub(super) fn choice_read(&mut self, applied: &Value) {
        // Something that was picked since the command stands.
        if self.unanswered.values().any(|call| *call == ControlRequest::ReadModel) {
            return;
        }
        let model = applied["model"].text();
        let mut choice = self.models.choice.clone();
        match self.models.typed.take() {
            Some(Typed::Model(id)) if self.models.aliases.contains(&(id.clone(), model.to_owned())) => {
                choice.model = Some(id);
            }
            Some(Typed::Model(id)) if !id.is_empty() && model != self.models.current => {
                self.model_seen(model);
                choice.model = Some(self.models.shown.clone());
            }
            Some(Typed::Effort(level)) if matches!(level.as_str(), "auto" | "unset") => choice.effort = None,
            // Claude Code may have lowered it to a limit, or have ignored a word that is no level.
            Some(Typed::Effort(level)) if choice.effort.is_some() || EFFORTS.contains(&level.as_str()) => {
                choice.effort = applied["effort"].some_text();
            }
            Some(Typed::Model(_) | Typed::Effort(_)) | None => {}
        }
        if std::mem::replace(&mut self.models.choice, choice.clone()) != choice {
            self.out.push(Output::Chosen(choice));
        }
        self.model_seen(model);
    }

    pub(super) fn model_refused(&mut self, call: ControlRequest, error: &str) {
        let what = if call == ControlRequest::SetEffort { "effort" } else { "model" };
        self.out.notice(
            None,
            Level::Error,
            format!("The {what} was not changed: {} Pick another.", sentence(error)),
        );
    }

    pub(super) fn model_seen(&mut self, name: &str) {
        let Models { choice, aliases, current, shown, .. } = &mut self.models;
        // Several ids can stand for one model. The one that was picked goes first, then one that names it.
        let fitting = aliases.iter().filter(|(id, model)| model == name || id == name).map(|(id, _)| id);
        let id = fitting.min_by_key(|id| (choice.model.as_ref() != Some(id), *id == "default"));
        let id = id.map_or(name, String::as_str);
        if !name.is_empty() && id != shown {
            (*current, *shown) = (name.to_owned(), id.to_owned());
            self.out.push(Output::Model(id.to_owned()));
        }
    }
}
