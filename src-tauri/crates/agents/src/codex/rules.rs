//! Codex's own rules, in `.rules` files of a project or the user's.

use std::path::Path;

use reins_process::{Environment, read_text};
use reins_types::rules::RuleKind;
use serde_json::Value;

use super::CODEX;
use crate::config::{MAX_FILE, one_or_many};

pub fn of_user(env: &Environment) -> Vec<(RuleKind, String)> {
    let entries = CODEX.config_folder(env).join("rules").read_dir().into_iter().flatten();
    let mut paths: Vec<_> =
        entries.flatten().map(|entry| entry.path()).filter(|path| is_file(path)).collect();
    paths.sort();
    paths.iter().filter_map(|path| read_text(path, MAX_FILE).ok()).flat_map(|text| read(&text)).collect()
}

pub fn is_file(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "rules")
}

/// The `prefix_rule` calls whose pattern is written out, as Reins writes rules.
pub fn read(text: &str) -> Vec<(RuleKind, String)> {
    let code: Vec<_> = text.lines().filter(|line| !line.trim_start().starts_with('#')).collect();
    code.join("\n").split("prefix_rule(").skip(1).filter_map(rule).flatten().collect()
}

fn rule(call: &str) -> Option<Vec<(RuleKind, String)>> {
    /// Choices at several places multiply.
    const MAX_CHOICES: usize = 256;
    let argument = |name: &str| {
        let mut after = call.match_indices(name).map(|(at, _)| call[at + name.len()..].trim_start());
        after.find_map(|rest| rest.strip_prefix('=')).map(str::trim_start)
    };
    let kind = match argument("decision").and_then(|rest| rest.split(['"', '\'']).nth(1)) {
        Some("forbidden") => RuleKind::Deny,
        Some("prompt") => RuleKind::Ask,
        _ => RuleKind::Allow,
    };
    // A list of strings is written as in TOML, and ends at one of the first few closing brackets.
    let rest = argument("pattern")?;
    let pattern = rest
        .match_indices(']')
        .take(16)
        .find_map(|(end, _)| toml_edit::de::from_str::<Value>(&format!("list = {}", &rest[..=end])).ok())?;
    let mut commands = vec![String::new()];
    for choices in pattern["list"].as_array().filter(|words| !words.is_empty())? {
        let words: Vec<_> = one_or_many(choices).iter().map(Value::as_str).collect::<Option<_>>()?;
        let longer =
            commands.iter().flat_map(|start| words.iter().map(move |word| format!("{start}{word} ")));
        commands = longer.take(MAX_CHOICES).collect();
    }
    Some(commands.into_iter().map(|command| (kind, format!("Bash({command}*)"))).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_are_read_as_people_write_them_and_never_panic() {
        let text = "# prefix_rule(pattern=['no'])\nprefix_rule(\n  pattern = ['gh', [\"pr\", \"é]\"],],\n  decision = 'prompt',\n)";
        let asks = ["Bash(gh pr *)", "Bash(gh é] *)"].map(|rule| (RuleKind::Ask, rule.to_owned()));
        assert_eq!(read(text), asks);

        let mut random = fastrand::Rng::with_seed(1);
        let pieces: Vec<_> = text.split_inclusive(['(', '[', ']', '=']).chain(["\n", "é"]).collect();
        for _ in 0..2000 {
            let mixed: String =
                (0..random.usize(..20)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            assert!(read(&mixed).iter().all(|(_, rule)| rule.starts_with("Bash(")));
        }
    }
}
