//! Codex's stored conversations. They are listed from the start of their files, which needs no process. They are read
//! over the protocol, since a fork's file lacks the turns that it inherited, and each revert begins another.

use std::{collections::HashMap, path::Path};

use reins_process::Environment;
use reins_types::{
    Result,
    chat::{Body, ToolStatus},
    past::{PastSession, PastSessions},
};
use serde_json::{Value, json};

use super::{CODEX, actions};
use crate::{
    json::Json,
    past::{Exchange, HEAD_LINES, Head, History, PastTurn, Reading, Wanted, entries, is_log, lines, message},
};

/// The person's and the agent's messages, as newer and older versions mark them.
const TYPED: [&str; 2] = [r#""UserMessage""#, r#""user_message""#];
const SAID: [&str; 4] = [TYPED[0], TYPED[1], r#""AgentMessage""#, r#""agent_message""#];
const TURNS_AT_ONCE: u32 = 20;

pub struct CodexHistory;

impl History for CodexHistory {
    fn list(&self, env: &Environment, wanted: &Wanted) -> PastSessions {
        let home = CODEX.config_folder(env);
        let named = |line: String| {
            let row: Value = serde_json::from_str(&line).ok()?;
            row["id"].some_text().zip(row["thread_name"].some_text())
        };
        let names: HashMap<_, _> = lines(&home.join("session_index.jsonl")).filter_map(named).collect();
        let days =
            entries(&home.join("sessions")).flat_map(|year| entries(&year)).flat_map(|month| entries(&month));
        let (mut found, mut skipped) = (HashMap::<String, PastSession>::new(), 0);
        for file in days.flat_map(|day| entries(&day)).filter(|file| is_log(file)) {
            match head(&file, wanted) {
                Head::Conversation { id, folder, prompt } => {
                    let title = names.get(&id).unwrap_or(&prompt);
                    let session = CODEX.past_session(&file, id.clone(), folder, title);
                    let is_newest = found.get(&id).is_none_or(|other| other.updated < session.updated);
                    if is_newest && wanted.is_in(title, &file, &SAID, words_of) {
                        found.insert(id, session);
                    }
                }
                Head::Unwanted => {}
                Head::Unknown => skipped += 1,
            }
        }
        PastSessions { sessions: found.into_values().collect(), skipped, problems: vec![] }
    }

    fn read(&self, _env: &Environment, id: &str) -> Reading {
        let client = json!({ "name": "reins", "version": env!("CARGO_PKG_VERSION") });
        let hello = json!({ "id": 0, "method": "initialize", "params": { "clientInfo": client } });
        let mut asking = Asking { thread: id.to_owned(), input: format!("{hello}\n"), turns: Vec::new() };
        asking.input += "{\"method\":\"initialized\"}\n";
        asking.ask(&Value::Null);
        Reading::Ask(Box::new(asking))
    }
}

fn head(file: &Path, wanted: &Wanted) -> Head {
    let mut lines = lines(file).take(HEAD_LINES);
    let first: Value = lines.next().and_then(|line| serde_json::from_str(&line).ok()).unwrap_or_default();
    let about = &first["payload"];
    let (Some(id), Some(folder)) = (about["id"].some_text(), about["cwd"].some_text()) else {
        return Head::Unknown;
    };
    if !wanted.covers(&folder) || about["source"].get("subagent").is_some() {
        return Head::Unwanted;
    }
    let typed = lines.filter(|line| TYPED.iter().any(|marker| line.contains(marker)));
    let mut prompts = typed.filter_map(|line| serde_json::from_str(&line).ok()).map(|row| words_of(&row));
    prompts.find(|prompt| !prompt.is_empty()).map_or(Head::Unwanted, |prompt| Head::Conversation {
        id,
        folder,
        prompt,
    })
}

fn words_of(row: &Value) -> String {
    let event = &row["payload"];
    event["message"].some_text().unwrap_or_else(|| event["item"]["content"].content())
}

struct Asking {
    thread: String,
    input: String,
    turns: Vec<PastTurn>,
}

impl Asking {
    fn ask(&mut self, cursor: &Value) {
        let params = json!({
            "threadId": self.thread,
            "sortDirection": "asc",
            "itemsView": "full",
            "limit": TURNS_AT_ONCE,
            "cursor": cursor,
        });
        self.input += &format!("{}\n", json!({ "id": 1, "method": "thread/turns/list", "params": params }));
    }
}

impl Exchange for Asking {
    fn arguments(&self) -> Vec<String> {
        vec!["app-server".into()]
    }

    fn take_input(&mut self) -> String {
        std::mem::take(&mut self.input)
    }

    fn read(&mut self, line: &str) -> Option<Result<Vec<PastTurn>>> {
        let reply =
            serde_json::from_str::<Value>(line).ok().filter(|it| it["id"] == 1 && it["method"].is_null())?;
        let Some(page) = reply.get("result") else {
            return Some(Err(CODEX.start_failed(reply["error"]["message"].text())));
        };
        for turn in page["data"].list() {
            let (items, end) =
                (Vec::from_iter(turn["items"].list().iter().filter_map(body)), turn["id"].some_text());
            match self.turns.last_mut().filter(|_| !matches!(items.first(), Some(Body::User { .. }))) {
                // As a compaction, which no message began.
                Some(last) => {
                    last.end = end;
                    last.items.extend(items);
                }
                None => self.turns.push(PastTurn { items, end }),
            }
        }
        if page["nextCursor"].is_null() {
            return Some(Ok(std::mem::take(&mut self.turns)));
        }
        self.ask(&page["nextCursor"]);
        None
    }
}

fn body(item: &Value) -> Option<Body> {
    if let Some((action, output)) = actions::tool(item) {
        let status = match item["status"].text() {
            "declined" => ToolStatus::Denied,
            "failed" => ToolStatus::Failed,
            "inProgress" => ToolStatus::Stopped,
            _ => ToolStatus::Done,
        };
        return Some(Body::Tool { action, status, output });
    }
    match item["type"].text() {
        "userMessage" => Some(message(item["content"].content())),
        "agentMessage" => item["text"].some_text().map(|text| Body::Text { text }),
        "plan" => item["text"].some_text().map(|text| Body::Plan { text }),
        _ => None,
    }
}
