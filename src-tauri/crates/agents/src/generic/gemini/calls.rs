//! Gemini's calls have no input in the protocol, so it is put together from what they show to a person.

use serde_json::{Value, json};

use crate::{generic::calls::UNSEEN, json::Json};

/// Where Gemini has cut a path or a text short.
const CUT: &str = "...";

pub fn read(tool: &str, members: &Value) -> (String, Value) {
    let title = members["title"].text();
    let server = &members["_meta"]["gemini-cli"]["mcp"];
    if server.is_object() {
        let name = format!("mcp__{}__{}", server["server_name"].text(), server["tool_name"].text());
        return (name, json!({ "call": title }));
    }
    let input = match tool {
        "run_shell_command" => command(title, members["first_content"][0]["content"]["text"].text()),
        "read_file" | "write_file" | "replace" => {
            json!({ "paths": Vec::from_iter(members["locations"].list().iter().map(|place| &place["path"])), "shown": members["diffs"] })
        }
        "grep_search" | "glob" => search(title),
        "list_directory" => json!({ "path": Some(title).filter(|path| !path.contains(CUT)) }),
        "web_fetch" => fetch(title),
        "google_web_search" => json!({ "query": title.split_once(": ").map_or(title, |(_, query)| query) }),
        "exit_plan_mode" => json!({ "plan": title }),
        _ => json!({ "call": title }),
    };
    (tool.into(), input)
}

/// `details` is `[in FOLDER] (DESCRIPTION)`, where the folder may be the current one and the description absent.
fn command(command: &str, details: &str) -> Value {
    let details = details.trim_end_matches(" [background]");
    let (place, description) = details.split_once("] (").unwrap_or((details.trim_end_matches(']'), ""));
    json!({ "command": command, "dir_path": place.strip_prefix("[in "), "description": description.strip_suffix(')') })
}

/// Only the start of a long prompt is shown. An address that the cut goes through counts if its host is whole.
fn fetch(title: &str) -> Value {
    let prompt = title.split_once(": ").map_or(title, |(_, prompt)| prompt).trim_matches('"');
    let has_host = |word: &&str| {
        word.split_once("://").is_some_and(|(_, rest)| !rest.ends_with(CUT) || rest.contains('/'))
    };
    let unseen = prompt
        .ends_with(CUT)
        .then_some("Gemini shows only the start of it, and the rest may name more addresses");
    json!({ "url": Vec::from_iter(prompt.split_whitespace().filter(has_host)), "shown": prompt, UNSEEN: unseen })
}

/// `title` is `'PATTERN' in GLOB within FOLDER`, where the last two may be absent. Whatever cannot be told for sure is
/// taken at its widest.
fn search(title: &str) -> Value {
    let [_, pattern, rest] = title.split('\'').collect::<Vec<_>>()[..] else {
        return json!({ "query": title, UNSEEN: "Gemini does not say clearly where it searches" });
    };
    let elsewhere = rest.strip_suffix(" across all workspace directories");
    let unseen =
        elsewhere.map(|_| "it also searches the other folders of Gemini's workspace, which it does not name");
    let rest = elsewhere.unwrap_or(rest);
    let (glob, folder) = rest.rsplit_once(" within ").unwrap_or((rest, "."));
    let is_cut = folder.contains(CUT);
    json!({ "pattern": pattern, "glob": glob.strip_prefix(" in "), "path": (!is_cut).then_some(folder), "ignored": is_cut, UNSEEN: unseen })
}
