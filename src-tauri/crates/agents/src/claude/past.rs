//! Claude Code's stored conversations: a file each, in a folder named after where it began. A file is a tree of
//! rows, in which abandoned turns stay.

use std::{
    collections::HashMap,
    fs::File,
    io::{Read, Seek, SeekFrom},
    path::Path,
};

use reins_process::Environment;
use reins_types::{
    chat::{Body, ToolStatus},
    past::PastSessions,
};
use serde_json::Value;

use super::{CLAUDE, tools};
use crate::{
    json::Json,
    past::{HEAD_LINES, Head, History, PastTurn, Reading, Wanted, entries, is_log, lines, message},
};

/// Past this, a folder's name goes on with a hash.
const NAME_LENGTH: usize = 200;
/// Claude Code repeats a title near the end of its file.
const TAIL: u64 = 64 << 10;
/// How the rows open that Claude Code itself writes in the person's name.
const NOT_TYPED: [&str; 6] = [
    "<command-",
    "<local-command-",
    "<bash-",
    "<task-notification",
    "<system-reminder",
    "[Request interrupted",
];

pub struct ClaudeHistory;

impl History for ClaudeHistory {
    fn list(&self, env: &Environment, wanted: &Wanted) -> PastSessions {
        let plain = |letter: char| {
            if letter.is_ascii_alphanumeric() { letter.to_string() } else { "-".repeat(letter.len_utf16()) }
        };
        let name_of = |folder: &Path| -> String {
            folder.to_string_lossy().chars().map(plain).take(NAME_LENGTH).collect()
        };
        let names: Vec<_> = wanted.folders.iter().map(|folder| name_of(folder)).collect();
        let is_wanted = |folder: &Path| {
            folder
                .file_name()
                .is_some_and(|name| names.iter().any(|it| name.to_string_lossy().starts_with(it)))
        };
        let folders = entries(&CLAUDE.config_folder(env).join("projects")).filter(|folder| is_wanted(folder));
        let mut found = PastSessions::default();
        for file in folders.flat_map(|folder| entries(&folder)).filter(|file| is_log(file)) {
            match head(&file) {
                Head::Conversation { id, folder, prompt } if wanted.covers(&folder) => {
                    let title = title_in(&file).unwrap_or(prompt);
                    if wanted.is_in(&title, &file, &[r#""role":"user""#, r#""role":"assistant""#], words_of) {
                        found.sessions.push(CLAUDE.past_session(&file, id, folder, &title));
                    }
                }
                Head::Conversation { .. } | Head::Unwanted => {}
                Head::Unknown => found.skipped += 1,
            }
        }
        found
    }

    fn read(&self, env: &Environment, id: &str) -> Reading {
        let mut files =
            entries(&CLAUDE.config_folder(env).join("projects")).map(|it| it.join(format!("{id}.jsonl")));
        let file = files.find(|file| file.is_file()).ok_or_else(|| CLAUDE.conversation_lost());
        Reading::Read(file.map(|file| turns(&branch(lines(&file)))))
    }
}

fn head(file: &Path) -> Head {
    let mut is_known = false;
    for row in lines(file).take(HEAD_LINES).filter_map(|line| serde_json::from_str::<Value>(&line).ok()) {
        is_known |= row["sessionId"].is_string();
        if row["isSidechain"] == true {
            return Head::Unwanted;
        }
        if let (Some(prompt), Some(folder), Some(id)) =
            (typed(&row), row["cwd"].some_text(), file.file_stem())
        {
            return Head::Conversation { id: id.display().to_string(), folder, prompt };
        }
    }
    if is_known { Head::Unwanted } else { Head::Unknown }
}

/// The person's own, or else the one that Claude gave it.
fn title_in(file: &Path) -> Option<String> {
    let (mut file, mut tail) = (File::open(file).ok()?, Vec::with_capacity(TAIL as usize));
    file.seek(SeekFrom::Start(file.metadata().ok()?.len().saturating_sub(TAIL))).ok()?;
    file.take(TAIL).read_to_end(&mut tail).ok()?;
    let rows = || tail.rsplit(|byte| *byte == b'\n');
    [(r#"{"type":"custom-title""#, "customTitle"), (r#"{"type":"ai-title""#, "aiTitle")].iter().find_map(
        |(start, key)| {
            serde_json::from_slice::<Value>(rows().find(|row| row.starts_with(start.as_bytes()))?).ok()?[key]
                .some_text()
        },
    )
}

fn words_of(row: &Value) -> String {
    let content = &row["message"]["content"];
    let texts =
        content.as_str().into_iter().chain(content.list().iter().filter_map(|block| block["text"].as_str()));
    let is_message = matches!(row["type"].text(), "user" | "assistant");
    texts
        .filter(|text| is_message && !NOT_TYPED.iter().any(|it| text.starts_with(it)))
        .collect::<Vec<_>>()
        .join("\n")
}

/// What the person said in this row, if it is theirs. A command is spelled as they typed it.
fn typed(row: &Value) -> Option<String> {
    let is_own = row["type"] == "user" && row["isMeta"] != true && row["isCompactSummary"] != true;
    let content = &row["message"]["content"];
    let tagged = |tag: &str| content.text().split_once(&format!("<{tag}>"))?.1.split_once('<').map(|it| it.0);
    let command = tagged("command-name").zip(tagged("command-args").filter(|it| !it.is_empty()));
    let has_image = content.list().iter().any(|block| block["type"] == "image");
    let text = command.map_or_else(|| words_of(row), |(name, words)| format!("{name} {words}"));
    Some(if text.is_empty() && has_image { "[image]".into() } else { text })
        .filter(|text| is_own && !text.is_empty())
}

/// The rows that lead to the conversation's end, oldest first.
fn branch(lines: impl Iterator<Item = String>) -> Vec<Value> {
    let (mut rows, mut end) = (HashMap::new(), None);
    // Calls that were made together have their results on branches of their own.
    let mut results = HashMap::<String, Vec<Value>>::new();
    for row in lines.filter_map(|line| serde_json::from_str::<Value>(&line).ok()) {
        if row["type"] == "last-prompt" && row["rewound"] == true {
            end = row["leafUuid"].some_text();
        }
        let Some(id) = row["uuid"].some_text().filter(|_| row["isSidechain"] != true) else { continue };
        let parent = row["parentUuid"].some_text().or(row["logicalParentUuid"].some_text());
        let is_message = matches!(row["type"].text(), "user" | "assistant");
        if row["message"]["content"][0]["type"] == "tool_result" {
            results.entry(parent.clone().unwrap_or_default()).or_default().push(row.clone());
        }
        end = if is_message { Some(id.clone()) } else { end };
        rows.insert(id, (parent, is_message.then_some(row)));
    }
    let mut branch = Vec::new();
    while let Some((id, (parent, row))) = end.and_then(|id| rows.remove_entry(&id)) {
        let beside = results.remove(&id).unwrap_or_default().into_iter();
        branch.extend(beside.filter(|it| rows.contains_key(it["uuid"].text())).chain(row));
        end = parent;
    }
    branch.reverse();
    branch
}

fn turns(rows: &[Value]) -> Vec<PastTurn> {
    let (mut turns, mut calls) = (Vec::<PastTurn>::new(), HashMap::new());
    for row in rows {
        if let Some(text) = typed(row) {
            turns.push(PastTurn { items: vec![message(text)], end: None });
            calls.clear();
        }
        let Some(PastTurn { items, end }) = turns.last_mut() else { continue };
        *end = row["uuid"].some_text();
        for block in row["message"]["content"].list() {
            match (row["type"].text(), block["type"].text()) {
                ("assistant", "text") => {
                    items.extend(block["text"].some_text().map(|text| Body::Text { text }))
                }
                (_, "thinking") => {
                    items.extend(block["thinking"].some_text().map(|text| Body::Thinking { text }))
                }
                (_, "tool_use") if !tools::is_shown_otherwise(block["name"].text()) => {
                    calls.insert(block["id"].text(), items.len());
                    let action = tools::action(block["name"].text(), &block["input"]);
                    items.push(Body::Tool { action, status: ToolStatus::Stopped, output: String::new() });
                }
                (_, "tool_result") => {
                    let call = calls.remove(block["tool_use_id"].text()).and_then(|at| items.get_mut(at));
                    let Some(Body::Tool { action, status, output }) = call else { continue };
                    *status = if block["is_error"] == true { ToolStatus::Failed } else { ToolStatus::Done };
                    *action = tools::as_done(action.clone(), &row["toolUseResult"]);
                    *output = tools::output(action, *status, &block["content"], &row["toolUseResult"]);
                }
                _ => {}
            }
        }
    }
    turns
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn row(kind: &str, id: &str, parent: Option<&str>) -> String {
        let message = json!({ "content": [{ "type": "text", "text": id }] });
        json!({ "type": kind, "uuid": id, "parentUuid": parent, "message": message }).to_string()
    }

    fn tree() -> Vec<String> {
        vec![
            row("user", "q1", None),
            row("assistant", "a1", Some("q1")),
            row("user", "abandoned", Some("a1")),
            json!({ "type": "system", "uuid": "compacted", "parentUuid": null, "logicalParentUuid": "a1" })
                .to_string(),
            row("user", "q2", Some("compacted")),
            row("assistant", "a2", Some("q2")),
            row("user", "rewound", Some("a2")),
            json!({ "type": "last-prompt", "rewound": true, "leafUuid": "a2" }).to_string(),
        ]
    }

    #[test]
    fn only_the_branch_that_leads_to_the_end_is_read() {
        let turn = |asked: &str, said: &str| PastTurn {
            items: vec![message(asked.into()), Body::Text { text: said.into() }],
            end: Some(said.into()),
        };
        assert_eq!(turns(&branch(tree().into_iter())), [turn("q1", "a1"), turn("q2", "a2")]);
    }

    #[test]
    fn whatever_is_damaged_or_circular_each_turn_begins_with_a_message() {
        let ids =
            ["q1", "a1", "q2", "a2", "compacted", "user", "assistant", "text", "tool_result", "tool_use"];
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..2000 {
            let damaged = tree().into_iter().map(|line| match random.u8(..6) {
                0 => line[..random.usize(..line.len())].to_owned(),
                1 | 2 => {
                    let [old, new] = [(); 2].map(|()| ids[random.usize(..ids.len())]);
                    line.replace(old, new)
                }
                _ => line,
            });
            assert!(turns(&branch(damaged)).iter().all(|turn| matches!(turn.items[0], Body::User { .. })));
        }
    }
}
