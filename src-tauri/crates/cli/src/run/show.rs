//! Prints a turn as it happens, each part once.

use std::{collections::BTreeMap, io::IsTerminal};

use reins_types::chat::{Body, Item, Level, Request, RequestOutcome, ToolStatus};

use crate::{
    describe::{headline, summary},
    output::{self, Format},
};

pub struct Turn {
    /// The agent's words are printed as they arrive only in `Text`.
    format: Format,
    /// Our message, and all that came after it.
    items: BTreeMap<u32, Item>,
    /// The text item whose last line is still open on standard output.
    open_line: Option<u32>,
    /// Somebody else has a message queued, for which the agent must stay.
    pub others_wait: bool,
}

impl Turn {
    pub fn new(format: Format) -> Self {
        Self { format, items: BTreeMap::new(), open_line: None, others_wait: false }
    }

    pub fn put(&mut self, message: &str, item: Item) {
        let ours = match self.items.first_key_value() {
            Some((first, _)) => item.position >= *first,
            None => matches!(&item.body, Body::User { message: sent } if sent.id == message),
        };
        let before = self.items.get(&item.position).map(|old| old.body.clone());
        match (&item.body, before) {
            _ if !ours => return,
            (body, Some(before)) if *body == before => {}
            (Body::Text { text }, before) if item.parent.is_none() => {
                let said = if let Some(Body::Text { text }) = &before { text.as_str() } else { "" };
                self.say(item.position, text.strip_prefix(said).unwrap_or_default());
            }
            (Body::Tool { action, status, .. }, before) => {
                if before.is_none() {
                    self.note(&format!("• {}", headline(action)));
                }
                if matches!(status, ToolStatus::Failed | ToolStatus::Denied) {
                    self.note(&format!("  {}: {}", output::word(status), headline(action)));
                }
            }
            (Body::Request { request, outcome: Some(RequestOutcome::Unattended) }, _) => {
                self.note(&format!("  denied, with nobody to ask: {}", summary(request)));
            }
            // An error that ends the turn is printed last, by the caller.
            (Body::Notice { level: Level::Info | Level::Warning, text }, _) => self.note(text),
            _ => {}
        }
        self.items.insert(item.position, item);
    }

    pub fn has_begun(&self) -> bool {
        !self.items.is_empty()
    }

    pub fn append(&mut self, position: u32, more: &str) {
        if let Some(Item { body: Body::Text { text }, parent: None, .. }) = self.items.get_mut(&position) {
            text.push_str(more);
            self.say(position, more);
        }
    }

    /// The oldest request that waits for an answer.
    pub fn open_request(&self) -> Option<(u32, &Request)> {
        self.items.values().find_map(|item| match &item.body {
            Body::Request { request, outcome: None } => Some((item.position, request)),
            _ => None,
        })
    }

    /// The agent's last words.
    pub fn reply(&self) -> &str {
        let reply = self.items.values().rev().find_map(|item| match &item.body {
            Body::Text { text } if item.parent.is_none() => Some(text.as_str()),
            _ => None,
        });
        reply.unwrap_or_default()
    }

    pub fn finish(&mut self) {
        if self.open_line.take().is_some() {
            output::print("\n");
        }
    }

    /// Ends the line for a note that follows it on the same screen. A pipe gets the words unbroken.
    pub fn finish_at_terminal(&mut self) {
        if std::io::stdout().is_terminal() {
            self.finish();
        }
    }

    fn say(&mut self, position: u32, text: &str) {
        if self.format == Format::Json || text.is_empty() {
            return;
        }
        if self.open_line != Some(position) {
            self.finish();
        }
        output::print(text);
        self.open_line = (!text.ends_with('\n')).then_some(position);
    }

    fn note(&mut self, text: &str) {
        self.finish();
        output::note(text);
    }
}
