//! Lenient reading of vendor JSON: a missing or mistyped member reads as empty, and never fails.

use reins_types::chat::Field;
use serde_json::Value;

pub trait Json {
    fn text(&self) -> &str;
    /// The text, unless it is empty.
    fn some_text(&self) -> Option<String>;
    fn list(&self) -> &[Value];
    fn count(&self) -> u64;
    /// Text as it is, and anything else as JSON.
    fn shown(&self) -> String;
    /// An object's members, whole.
    fn fields(&self) -> Vec<Field>;
    /// The text of a list of content blocks, as both vendors and MCP write them.
    fn content(&self) -> String;
}

impl Json for Value {
    fn text(&self) -> &str {
        self.as_str().unwrap_or_default()
    }

    fn some_text(&self) -> Option<String> {
        self.as_str().filter(|text| !text.is_empty()).map(str::to_owned)
    }

    fn list(&self) -> &[Value] {
        self.as_array().map_or(&[], Vec::as_slice)
    }

    fn count(&self) -> u64 {
        self.as_u64().unwrap_or_default()
    }

    fn shown(&self) -> String {
        self.as_str().map_or_else(|| self.to_string(), str::to_owned)
    }

    fn fields(&self) -> Vec<Field> {
        Field::members_of(self)
    }

    fn content(&self) -> String {
        if let Some(text) = self.as_str() {
            return text.to_owned();
        }
        let block = |block: &Value| match block["text"].as_str() {
            Some(text) => text.to_owned(),
            None => format!("[{}]", block["type"].text()),
        };
        self.list().iter().map(block).collect::<Vec<_>>().join("\n")
    }
}
