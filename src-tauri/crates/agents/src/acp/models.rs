//! The model and the effort. An agent offers them as options of its configuration, or else as a list of models.

use reins_types::chat::{Level, Model, ModelChoice};
use serde_json::{Value, json};

use super::{AcpChat, RpcRequest, errors};
use crate::{Output, json::Json};

#[derive(Default)]
pub struct Models {
    model: Choice,
    effort: Choice,
    wanted: ModelChoice,
    /// The model that the agent began with, to go back to.
    first: Option<String>,
}

#[derive(Default)]
struct Choice {
    /// The id of its option. Absent for a list of models.
    option: Option<String>,
    current: String,
    offered: Vec<Model>,
}

impl Choice {
    fn of_option(option: &Value) -> Self {
        let groups = option["options"].list().iter();
        let values = groups.flat_map(|group| group["options"].as_array().map_or(vec![group], Vec::from_iter));
        let offered = values.map(|value| model(value, "value")).collect();
        Self { option: option["id"].some_text(), current: option["currentValue"].text().into(), offered }
    }

    fn has(&self, id: &str) -> bool {
        self.offered.iter().any(|model| model.id == id)
    }
}

fn model(value: &Value, id: &str) -> Model {
    let [id, name, description] = [id, "name", "description"].map(|member| value[member].text().to_owned());
    Model { name: if name.is_empty() { id.clone() } else { name }, id, description, efforts: Vec::new() }
}

/// Takes `--model` and its value out of typed arguments.
pub fn take_option(args: &mut Vec<String>) -> Option<String> {
    let at = args.iter().position(|word| matches!(word.split('=').next(), Some("--model" | "-m")))?;
    match args.remove(at).split_once('=') {
        Some((_, value)) => Some(value.to_owned()),
        None => (at < args.len()).then(|| args.remove(at)),
    }
}

impl AcpChat {
    /// From a new session, a reply or an update.
    pub(super) fn read_models(&mut self, message: &Value) {
        let options = message["configOptions"].list();
        let of = |category: &str| options.iter().find(|option| option["category"] == category);
        let list = &message["models"];
        if let Some(option) = of("model") {
            self.models.model = Choice::of_option(option);
            self.models.effort = of("thought_level").map(Choice::of_option).unwrap_or_default();
        } else if list.is_object() {
            let offered = list["availableModels"].list().iter().map(|it| model(it, "modelId")).collect();
            self.models.model =
                Choice { option: None, current: list["currentModelId"].text().into(), offered };
        } else {
            return;
        }
        let Models { model, effort, first, .. } = &mut self.models;
        first.get_or_insert_with(|| model.current.clone());
        // The agent tells of no other model's efforts.
        for current in model.offered.iter_mut().filter(|offered| offered.id == model.current) {
            current.efforts = effort.offered.iter().map(|effort| effort.id.clone()).collect();
        }
        self.out.push(Output::Models(model.offered.clone()));
        self.out.push(Output::Model(model.current.clone()));
    }

    pub(super) fn set_choice(&mut self, choice: &ModelChoice) {
        self.models.wanted = choice.clone();
        let Models { model, first, .. } = &self.models;
        match choice.model.clone().or_else(|| first.clone()).filter(|id| *id != model.current) {
            Some(id) if model.has(&id) || Some(&id) == first.as_ref() => match model.option.clone() {
                Some(option) => self.set_option(RpcRequest::SetModel, &option, &id),
                None => {
                    self.send_request(RpcRequest::SetModel, "session/set_model", json!({ "modelId": id }))
                }
            },
            Some(id) => {
                let text = format!("{} has no model {id}, so it keeps its own.", self.driver.vendor.name);
                self.out.notice(None, Level::Warning, text);
                self.set_effort();
            }
            None => self.set_effort(),
        }
        self.report_mode();
    }

    fn set_effort(&mut self) {
        let Models { effort, wanted, .. } = &self.models;
        let wanted = wanted.effort.clone().filter(|id| *id != effort.current && effort.has(id));
        if let Some((option, id)) = effort.option.clone().zip(wanted) {
            self.set_option(RpcRequest::SetEffort, &option, &id);
        }
    }

    fn set_option(&mut self, sent: RpcRequest, option: &str, value: &str) {
        self.send_request(sent, "session/set_config_option", json!({ "configId": option, "value": value }));
    }

    pub(super) fn choice_set(&mut self, sent: RpcRequest, outcome: Result<&Value, &Value>) {
        match outcome {
            Ok(reply) if reply["configOptions"].is_array() => self.read_models(reply),
            Ok(_) if sent == RpcRequest::SetModel => {
                let Models { model, wanted, first, .. } = &mut self.models;
                model.current = wanted.model.clone().or_else(|| first.clone()).unwrap_or_default();
                self.out.push(Output::Model(model.current.clone()));
            }
            Ok(_) => {}
            Err(error) => {
                let text =
                    format!("{} refused that choice: {}", self.driver.vendor.name, errors::text_of(error));
                self.out.notice(None, Level::Warning, text);
            }
        }
        if sent == RpcRequest::SetModel {
            self.set_effort();
        }
        self.report_mode();
    }
}
