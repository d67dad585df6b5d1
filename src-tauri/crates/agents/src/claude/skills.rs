//! What a skill, a command or a subagent's definition does beyond instructing the model.

use std::path::{Path, PathBuf};

use reins_process::{Environment, read_text};

use super::CLAUDE;
use crate::config::MAX_FILE;

/// Keys of a skill's front matter, in lower case and without punctuation.
const POWERS: [&str; 4] = ["hooks", "allowedtools", "permissionmode", "mcpservers"];
/// The most entries that are looked at in one folder of definitions or plugins.
const MAX_ENTRIES: usize = 20_000;

pub fn front_matter(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches('\u{feff}').trim_start().strip_prefix("---")?;
    rest.split("\n---").next()
}

/// The parts of a skill that do more than instruct: front matter that grants, and commands that run as it loads.
pub fn powers(text: &str) -> String {
    let front = front_matter(text);
    let until = |at: usize, opening: &str, closing: &str| {
        let rest = &text[at + opening.len()..];
        format!("Runs: {}", rest.split(closing).next().unwrap_or(rest).trim())
    };
    let starts_word =
        |at: usize| text[..at].chars().next_back().is_none_or(|it| it.is_whitespace() || it == '\u{feff}');
    let inline =
        text.match_indices("!`").filter(|(at, _)| starts_word(*at)).map(|(at, mark)| until(at, mark, "`"));
    let blocks = text.match_indices("```!").map(|(at, mark)| until(at, mark, "```"));
    let granting = front.filter(|front| grants(front)).map(|front| front.trim_matches('\n').to_owned());
    granting.into_iter().chain(inline).chain(blocks).collect::<Vec<_>>().join("\n")
}

/// YAML can spell a key in many ways, so only front matter whose every key is a plain word can be cleared.
fn grants(front: &str) -> bool {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let lines =
        front.split(['\n', '\r']).filter(|line| !line.trim().is_empty() && !line.trim().starts_with('#'));
    let outermost = lines.clone().map(indent).min().unwrap_or_default();
    let mut entries = lines.filter(|line| indent(line) == outermost).map(str::trim);
    entries.any(|line| {
        let key = line.split_once(':').map_or("", |(key, _)| key.trim_end());
        let plain = !key.is_empty() && key.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it));
        !line.starts_with("- ") && (!plain || POWERS.contains(&&*key.replace(['-', '_'], "").to_lowercase()))
    })
}

/// Whether a definition of this subagent has it work in a worktree or the cloud, which its call does not show.
/// `folders` are those of the project that may define it.
pub fn is_isolated(subagent: &str, folders: &[PathBuf], env: &Environment) -> bool {
    let config = CLAUDE.config_folder(env);
    // A plugin's subagent is called "plugin:name".
    let (name, plugins) = match subagent.rsplit_once(':') {
        Some((_, name)) => (name, Some(config.join("plugins"))),
        None => (subagent, None),
    };
    let shipped =
        folders.iter().flat_map(|folder| [".claude/agents", ".claude/skills"].map(|it| folder.join(it)));
    let places = shipped.chain([config.join("agents"), config.join("skills")]).chain(plugins);
    places.flat_map(|place| definitions_in(&place)).any(|file| {
        let text = read_text(&file, MAX_FILE).unwrap_or_default();
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        front_matter(&text).is_some_and(|front| isolates(front, &stem, name))
    })
}

fn definitions_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let walk = ignore::WalkBuilder::new(folder).standard_filters(false).follow_links(true).build();
    walk.flatten().take(MAX_ENTRIES).map(ignore::DirEntry::into_path).filter(|path| {
        path.extension().is_some_and(|ending| ending == "md") && path.iter().any(|name| name == "agents")
    })
}

/// Claude Code matches a name whatever its letter case and punctuation.
fn isolates(front: &str, file_stem: &str, subagent: &str) -> bool {
    let letters = |text: &str| text.replace(|it: char| !it.is_alphanumeric(), "").to_lowercase();
    let value = |wanted: &str| {
        let mut entries = front.lines().filter_map(|line| line.split(" #").next()?.split_once(':'));
        entries.find(|(key, _)| letters(key) == wanted).map(|(_, value)| letters(value))
    };
    value("isolation").is_some() && value("name").unwrap_or_else(|| letters(file_stem)) == letters(subagent)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_skill_cannot_hide_a_key_in_its_front_matter() {
        let spellings = [
            "hooks:",
            "Allowed-Tools : Bash",
            "  hooks:",
            r#""\x68ooks":"#,
            "{hooks: {}}",
            "? hooks",
            "<<: *a",
        ];
        for front in spellings {
            assert_ne!(powers(&format!("---\n{front}\n---\nText")), "", "{front}");
        }
    }

    #[test]
    fn no_mixture_of_marks_panics() {
        let (mut random, pieces) =
            (fastrand::Rng::with_seed(1), ["---", "\n", "!`", "`", "```!", "é", "a: ", " "]);
        for _ in 0..2000 {
            let mixed: String =
                (0..random.usize(..20)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            assert!(mixed.contains(['!', '-']) || powers(&mixed).is_empty());
            powers(&mixed);
        }
    }

    #[test]
    fn only_the_subagent_that_a_definition_names_is_isolated() {
        let front = "\nname: 'Code Reviewer' # ours\n\"isolation\": worktree";
        assert_eq!(
            ["code-reviewer", "file", "other"].map(|name| isolates(front, "file", name)),
            [true, false, false]
        );
        assert!(isolates("\nisolation: remote", "file", "file"));
        assert!(!isolates("\nname: a\ndescription: Tests in isolation: fast", "a", "a"));
    }
}
