//! Searching the text of the files that git would not ignore.

use std::fs;

use reins_git::{is_binary, off_thread};
use reins_types::workspace::{LineMatch, MatchesEvent};
use tokio_util::sync::CancellationToken;

use super::{
    Workspace,
    content::{MAX_SHOWN, text_of},
    utf16_length,
};
use crate::streams::StreamSender;

const MAX_MATCHES: usize = 1000;
/// How many bytes of a long line are kept before the match, and from its start on.
const AROUND: [usize; 2] = [12, 200];

impl Workspace {
    /// Closing the stream ends the search.
    pub async fn show_matches(self, query: String, mut stream_sender: StreamSender) -> Option<()> {
        let unwanted = CancellationToken::new();
        let _guard = unwanted.clone().drop_guard();
        let found = off_thread(move || self.search(&query, &unwanted)).await;
        stream_sender.event(&found.unwrap_or_else(|error| MatchesEvent::Failed { error })).await
    }

    /// The query is plain text. Case counts only if it has a capital letter. Links are not followed.
    pub(super) fn search(&self, query: &str, unwanted: &CancellationToken) -> MatchesEvent {
        let (mut matches, mut skipped) = (Vec::new(), 0);
        let walk = ignore::WalkBuilder::new(&self.top)
            .hidden(false)
            .require_git(false)
            .filter_entry(|entry| entry.file_name() != ".git")
            .sort_by_file_name(Ord::cmp)
            .build();
        for entry in walk.flatten().filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file())) {
            if query.is_empty() || matches.len() > MAX_MATCHES || unwanted.is_cancelled() {
                break;
            }
            if entry.metadata().is_ok_and(|about| about.len() > MAX_SHOWN) {
                skipped += 1;
            } else if let Some(bytes) = fs::read(entry.path()).ok().filter(|bytes| !is_binary(bytes)) {
                for (line, (text, start, end)) in lines_with(query, &text_of(&bytes)) {
                    matches.push(LineMatch { path: self.name_of(entry.path()), line, text, start, end });
                }
            }
        }
        let more = matches.len() > MAX_MATCHES;
        matches.truncate(MAX_MATCHES);
        MatchesEvent::Found { matches, more, skipped }
    }
}

fn lines_with(query: &str, text: &str) -> Vec<(u32, (String, u32, u32))> {
    let folded = match query {
        _ if query.chars().any(char::is_uppercase) => None,
        _ if query.is_ascii() => Some(text.to_ascii_lowercase()),
        _ => Some(text.chars().map(lower_of_same_length).collect()),
    };
    let searched = folded.as_deref().unwrap_or(text);
    if !searched.contains(query) {
        return vec![];
    }
    let lines = (1..).zip(text.lines().zip(searched.lines()));
    let found = lines.filter_map(|(number, (line, searched))| {
        searched.find(query).map(|start| (number, excerpt(line, start, start + query.len())))
    });
    found.take(MAX_MATCHES + 1).collect()
}

/// So that a place in the folded text is the same place in the file.
fn lower_of_same_length(letter: char) -> char {
    letter.to_lowercase().next().filter(|lower| lower.len_utf8() == letter.len_utf8()).unwrap_or(letter)
}

/// A cut has an ellipsis, by which a key that it splits is still hidden from devices.
fn excerpt(line: &str, start: usize, end: usize) -> (String, u32, u32) {
    let indent = (line.len() - line.trim_start().len()).min(start);
    let from = line.floor_char_boundary(start.saturating_sub(AROUND[0])).max(indent);
    let to = line.floor_char_boundary(start + AROUND[1]).max(end);
    let [opening, closing] = [from > indent, to < line.len()].map(|is_cut| if is_cut { "…" } else { "" });
    let before = utf16_length(opening) + utf16_length(&line[from..start]);
    (format!("{opening}{}{closing}", &line[from..to]), before, before + utf16_length(&line[start..end]))
}
