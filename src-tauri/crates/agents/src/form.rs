//! A tool's question, or an MCP server's request for input, as a request of ours; and the person's answer as MCP's reply.

use reins_types::chat::{Action, Answer, Field, Question, QuestionOption, Request};
use serde_json::{Map, Value, json};

use crate::json::Json;

pub struct Form {
    properties: Map<String, Value>,
}

impl Form {
    /// A form with no fields, such as a link to visit, is a plain yes or no.
    pub fn read(server: &str, message: &str, url: Option<String>, schema: &Value) -> (Self, Request) {
        let properties = schema["properties"].as_object().cloned().unwrap_or_default();
        let request = if properties.is_empty() {
            let fields = url.map(|value| Field { name: "url".into(), value }).into_iter().collect();
            Request::Approval {
                action: Action::Other { name: server.to_owned(), fields },
                reason: Some(message.to_owned()),
                session_scope: None,
                rules: vec![],
            }
        } else {
            let question = |(index, (name, property)): (usize, (&String, &Value))| {
                let label = property["description"].some_text().or_else(|| property["title"].some_text());
                let label = label.unwrap_or_else(|| name.clone());
                let option = |(label, _)| QuestionOption { label, description: String::new() };
                Question {
                    header: server.to_owned(),
                    text: if index == 0 { format!("{message}\n{label}") } else { label },
                    multiple: property["type"] == "array",
                    options: choices(property).into_iter().map(option).collect(),
                }
            };
            Request::Questions { questions: properties.iter().enumerate().map(question).collect() }
        };
        (Self { properties }, request)
    }

    pub fn reply(&self, answer: &Answer) -> Value {
        match answer {
            Answer::Deny { .. } => json!({ "action": "decline" }),
            Answer::AllowOnce | Answer::AllowAlways { .. } | Answer::AllowSession => {
                json!({ "action": "accept", "content": {} })
            }
            Answer::Replies { replies } => {
                let member = |((name, property), words): ((&String, &Value), &Vec<String>)| {
                    let mut values = words.iter().map(|word| value(property, word));
                    let value = if property["type"] == "array" { values.collect() } else { values.next()? };
                    Some((name.clone(), value))
                };
                let content: Map<_, _> = self.properties.iter().zip(replies).filter_map(member).collect();
                json!({ "action": "accept", "content": content })
            }
        }
    }
}

/// Each choice's label and value.
fn choices(property: &Value) -> Vec<(String, Value)> {
    if property["type"] == "boolean" {
        return vec![("Yes".into(), true.into()), ("No".into(), false.into())];
    }
    let property = property.get("items").unwrap_or(property);
    let plain = property["enum"].list().iter().map(|value| (value.shown(), value.clone()));
    let titled = property["oneOf"].list().iter().chain(property["anyOf"].list());
    plain.chain(titled.map(|choice| (choice["title"].shown(), choice["const"].clone()))).collect()
}

fn value(property: &Value, word: &str) -> Value {
    let numeric = matches!(property["type"].text(), "number" | "integer");
    let picked = choices(property).into_iter().find(|(label, _)| label == word).map(|(_, value)| value);
    let number = || word.trim().parse().ok().filter(|_| numeric).map(Value::Number);
    picked.or_else(number).unwrap_or_else(|| word.into())
}

/// In the form that the question tools of several agents share.
pub fn question(question: &Value) -> Question {
    let option = |option: &Value| QuestionOption {
        label: option["label"].text().into(),
        description: option["description"].text().into(),
    };
    Question {
        header: question["header"].text().into(),
        text: question["question"].text().into(),
        multiple: question["multiSelect"] == true,
        options: question["options"].list().iter().map(option).collect(),
    }
}
