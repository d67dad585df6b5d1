//! The models, efforts and slash commands of a Codex chat. The app-server has no commands of its own, so ours
//! stand for its methods and for skills.

use reins_types::chat::{Model, ModelChoice, SlashCommand};
use serde_json::{Value, json};

use super::{CodexChat, RpcRequest};
use crate::{Output, json::Json};

#[derive(Clone, Copy)]
pub enum Builtin {
    Compact,
    Plan,
    Review,
}

const BUILTINS: [(&str, Builtin, &str, Option<&str>); 3] = [
    ("compact", Builtin::Compact, "Summarize the conversation to free up context", None),
    ("plan", Builtin::Plan, "Plan before changing anything; alone, turns planning on or off", Some("[task]")),
    (
        "review",
        Builtin::Review,
        "Review the uncommitted changes, or what you describe",
        Some("[instructions]"),
    ),
];

pub enum Command<'a> {
    Builtin(Builtin),
    Skill { name: &'a str, path: String },
}

#[derive(Default)]
pub struct Models {
    choice: ModelChoice,
    /// What runs where the person has picked nothing.
    default_model: Option<String>,
    listed: Vec<Model>,
    /// Names and paths.
    skills: Vec<(String, String)>,
}

impl Models {
    pub fn new(choice: ModelChoice) -> Self {
        Self { choice, ..Self::default() }
    }

    /// A resumed thread keeps its last model, whatever is configured, unless one is stated.
    pub fn stated_model(&self, config: &Value) -> Option<String> {
        self.choice.model.clone().or_else(|| config["model"].some_text())
    }

    pub fn model(&self, config: &Value) -> Option<String> {
        self.stated_model(config).or_else(|| self.default_model.clone())
    }

    /// `None` is the model's own default, which also stands in for an effort that the model lacks.
    pub fn effort(&self, config: &Value) -> Option<String> {
        let effort = self.choice.effort.clone().or_else(|| config["model_reasoning_effort"].some_text())?;
        let model = self.model(config);
        let listed = self.listed.iter().find(|listed| Some(&listed.id) == model.as_ref());
        listed.is_none_or(|model| model.efforts.contains(&effort)).then_some(effort)
    }

    /// The command that a message opens with, and the rest of it.
    pub fn command<'a>(&self, text: &'a str) -> Option<(Command<'a>, &'a str)> {
        let text = text.trim().strip_prefix('/')?;
        let (name, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let builtin = BUILTINS.iter().find(|row| row.0 == name).map(|row| Command::Builtin(row.1));
        let skill = || self.skills.iter().find(|skill| skill.0 == name);
        let command =
            builtin.or_else(|| skill().map(|(_, path)| Command::Skill { name, path: path.clone() }))?;
        Some((command, rest.trim()))
    }
}

impl CodexChat {
    pub(super) fn list_models(&mut self, list: &Value) {
        let model = |model: &Value| {
            let efforts = model["supportedReasoningEfforts"].list().iter();
            Model {
                id: model["model"].text().into(),
                name: model["displayName"].text().into(),
                description: model["description"].text().into(),
                efforts: efforts.filter_map(|effort| effort["reasoningEffort"].some_text()).collect(),
            }
        };
        let models = list["data"].list();
        let default = models
            .iter()
            .find(|model| model["isDefault"] == true)
            .and_then(|model| model["model"].some_text());
        self.models.default_model = self.models.default_model.take().or(default);
        self.models.listed = models.iter().filter(|model| model["hidden"] != true).map(model).collect();
        self.out.push(Output::Models(self.models.listed.clone()));
    }

    pub(super) fn model_opened(&mut self, opened: &Value) {
        if self.models.choice.model.is_none() {
            self.models.default_model = opened["model"].some_text();
        }
        self.out.push(Output::Model(opened["model"].text().into()));
    }

    /// Every turn states its model and effort, so there is nothing to send.
    pub(super) fn set_model(&mut self, choice: &ModelChoice) {
        self.models.choice = choice.clone();
        if let Some(model) = self.models.model(&self.config) {
            self.out.push(Output::Model(model));
        }
        self.settle();
    }

    pub(super) fn read_skills(&mut self) {
        self.send_request(RpcRequest::Skills, "skills/list", json!({ "cwds": [self.folder] }));
    }

    pub(super) fn list_commands(&mut self, list: &Value) {
        let builtin = |(name, _, description, hint): (&str, _, &str, Option<&str>)| SlashCommand {
            name: name.into(),
            description: description.into(),
            hint: hint.map(String::from),
        };
        let mut commands = Vec::from(BUILTINS.map(builtin));
        self.models.skills.clear();
        for skill in list["data"].list().iter().flat_map(|folder| folder["skills"].list()) {
            let name = skill["name"].text().to_owned();
            if skill["enabled"] == true && commands.iter().all(|command| command.name != name) {
                self.models.skills.push((name.clone(), skill["path"].text().into()));
                commands.push(SlashCommand {
                    name,
                    description: skill["description"].text().into(),
                    hint: None,
                });
            }
        }
        self.out.push(Output::Commands(commands));
    }
}
