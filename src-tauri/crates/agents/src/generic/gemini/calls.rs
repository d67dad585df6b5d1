//! Gemini's calls have no input in the protocol, so it is put together from what they show to a person.

use serde_json::{Value, json};

use crate::json::Json;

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
        "web_fetch" => {
            let words = title.split(|letter: char| letter.is_whitespace() || letter == '"');
            let urls = words.filter(|word| word.contains("://") && !title.ends_with(&format!("{CUT}\"")));
            json!({ "url": Vec::from_iter(urls) })
        }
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

/// `title` is `'PATTERN' in GLOB within FOLDER`, where the last two may be absent. Whatever cannot be told for sure is
/// taken at its widest.
fn search(title: &str) -> Value {
    let [_, pattern, rest] = title.split('\'').collect::<Vec<_>>()[..] else {
        return json!({ "query": title, "ignored": true });
    };
    let (glob, folder) = rest.rsplit_once(" within ").unwrap_or((rest, "."));
    let is_cut = folder.contains(CUT);
    json!({ "pattern": pattern, "glob": glob.strip_prefix(" in "), "path": (!is_cut).then_some(folder), "ignored": is_cut })
}
