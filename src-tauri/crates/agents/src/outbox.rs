//! Collects an adapter's outputs, and bounds how much of what it does not understand reaches the transcript.

use std::collections::HashMap;

use reins_types::chat::{Body, Field, Level};
use serde_json::Value;

use crate::{Output, json::Json, vendor::Vendor};

const MAX_CHARS: usize = 1000;
const MAX_LABEL_CHARS: usize = 100;
const MAX_FIELDS: usize = 20;
/// Of one kind, and of kinds, in a turn. A newer agent may send something new with every token.
const MAX_UNKNOWN: usize = 10;

pub struct Outbox {
    vendor: &'static Vendor,
    outputs: Vec<Output>,
    keys: u64,
    unknown: HashMap<String, usize>,
}

impl Outbox {
    pub fn new(vendor: &'static Vendor) -> Self {
        Self { vendor, outputs: Vec::new(), keys: 0, unknown: HashMap::new() }
    }

    pub fn take(&mut self) -> Vec<Output> {
        std::mem::take(&mut self.outputs)
    }

    pub fn push(&mut self, output: Output) {
        if matches!(output, Output::TurnEnded(_)) {
            self.unknown.clear();
        }
        self.outputs.push(output);
    }

    pub fn write(&mut self, message: Value) {
        self.push(Output::Write(message.to_string()));
    }

    /// A key for something that the agent gave no id.
    pub fn key(&mut self) -> String {
        self.keys += 1;
        format!("#{}", self.keys)
    }

    pub fn item(&mut self, key: &str, parent: Option<String>, body: Body) {
        self.push(Output::Item { key: key.to_owned(), parent, body });
    }

    pub fn notice(&mut self, parent: Option<String>, level: Level, text: impl Into<String>) {
        let (key, text) = (self.key(), text.into());
        if !text.trim().is_empty() {
            self.item(&key, parent, Body::Notice { level, text });
        }
    }

    pub fn unknown(&mut self, parent: Option<String>, label: &str, message: &Value) {
        let label = clip(label, MAX_LABEL_CHARS);
        if self.admits(&label) {
            let bounded = |field: Field| Field {
                name: clip(&field.name, MAX_LABEL_CHARS),
                value: clip(&field.value, MAX_CHARS),
            };
            let fields = message.fields().into_iter().take(MAX_FIELDS).map(bounded).collect();
            let key = self.key();
            self.item(&key, parent, Body::Unknown { label, fields });
        }
    }

    /// The message on a line. Anything else is reported and skipped.
    pub fn read(&mut self, line: &str) -> Option<Value> {
        let line = line.trim_start_matches('\u{feff}').trim();
        let message = serde_json::from_str(line).ok().filter(Value::is_object);
        if message.is_none() && !line.is_empty() && self.admits("not a message") {
            let name = self.vendor.name;
            let text = format!(
                "{name} printed a line that Reins cannot read, so it was skipped. If this keeps happening, update \
                 {name}, and check that its Command in Settings prints nothing of its own. The line: {}",
                clip(line, MAX_CHARS)
            );
            self.notice(None, Level::Warning, text);
        }
        message
    }

    fn admits(&mut self, kind: &str) -> bool {
        if self.unknown.len() >= MAX_UNKNOWN && !self.unknown.contains_key(kind) {
            return false;
        }
        let seen = self.unknown.entry(kind.to_owned()).or_default();
        *seen += 1;
        *seen <= MAX_UNKNOWN
    }
}

fn clip(text: &str, chars: usize) -> String {
    match text.char_indices().nth(chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
