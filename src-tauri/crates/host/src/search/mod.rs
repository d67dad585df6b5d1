//! Searching every chat's transcript. A query is only ever words to find, and never the index's own syntax.
//! The store keeps the index, and this module says which words it holds.

#[cfg(test)]
mod tests;
mod words;

use std::{borrow::Cow, collections::HashMap};

use reins_store::Db;
use reins_types::{
    ErrorCode, Result,
    chat::{Action, Body, Item},
    rewind::is_within,
    search::{Author, Hit},
};

use crate::{secrets::Secrets, transcript::clip};

const LONGEST_QUERY: usize = 500;
const MOST_HITS: u32 = 1000;

/// The newest items that hold every word of the query, whole or as the start of a longer one. It can take
/// seconds, so it is for [`Db::in_background`].
pub fn find(db: &Db, secrets: &Secrets, query: &str, limit: u32) -> Result<Vec<Hit>> {
    if query.chars().count() > LONGEST_QUERY {
        return Err(ErrorCode::TooLarge.with(format!("Search for at most {LONGEST_QUERY} characters.")));
    }
    let Some(expression) = words::expression(query) else { return Ok(vec![]) };
    let matches = db.matching_items(indexed_words, &expression, limit.min(MOST_HITS))?;
    let mut rewound = HashMap::new();
    let hit = |(session, position): (String, u32)| {
        let spans = || db.chat_state(&session).map(|state| state.rewound).unwrap_or_default();
        if is_within(rewound.entry(session.clone()).or_insert_with(spans), position) {
            return None;
        }
        // Its chat may have been removed since.
        let item = clip(db.item(&session, position).ok()?);
        let (author, text) = text_of(&item.body)?;
        // An excerpt would cut a key into pieces that are no longer known for one.
        let shown = secrets.hide(text.to_string());
        // A hit inside a key would give it away, a letter at a time.
        (shown == text || words::holds_all(&shown, query)).then(|| Hit {
            session,
            position,
            author,
            excerpt: words::excerpt(&shown, query),
        })
    };
    Ok(matches.into_iter().filter_map(hit).collect())
}

/// What the index holds of an item.
pub fn indexed_words(item: Item) -> Option<String> {
    text_of(&clip(item).body).map(|(_, text)| words::spaced(&text))
}

fn text_of(body: &Body) -> Option<(Author, Cow<'_, str>)> {
    match body {
        Body::User { message } => Some((Author::Person, message.text.as_str().into())),
        Body::Text { text } | Body::Thinking { text } | Body::Plan { text } => {
            Some((Author::Agent, text.into()))
        }
        Body::Tool { action, output, .. } => {
            Some((Author::Tool, format!("{}\n{output}", subject_of(action)).into()))
        }
        Body::Todos { .. } | Body::Request { .. } | Body::Notice { .. } | Body::Unknown { .. } => None,
    }
}

fn subject_of(action: &Action) -> String {
    match action {
        Action::Command { command: text, .. }
        | Action::Read { path: text }
        | Action::Search { query: text, .. }
        | Action::Fetch { url: text } => text.clone(),
        Action::Edit { changes } => {
            changes.iter().map(|change| format!("{}\n{}\n", change.path, change.diff)).collect()
        }
        Action::Subagent { description, prompt } => format!("{description}\n{prompt}"),
        Action::Other { name, fields } => {
            fields.iter().fold(name.clone(), |text, field| text + "\n" + &field.value)
        }
    }
}
