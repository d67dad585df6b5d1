//! From what a person typed, in any script, to a name that git and every file system accept.

/// At four bytes a letter, this leaves room for a suffix within a file name's 255.
const MAX_LETTERS: usize = 48;
const MAX_WORDS: usize = 5;
const FALLBACK: &str = "task";

/// A short name for the work that a prompt asks for.
pub fn name_from(prompt: &str) -> String {
    let line = prompt.lines().find(|line| line.chars().any(char::is_alphanumeric)).unwrap_or_default();
    let line: String = line.chars().filter(|letter| !matches!(letter, '\'' | '’')).take(400).collect();
    let words: Vec<_> = words(&line).take(MAX_WORDS).collect();
    branch_name(&words.join("-").to_lowercase())
}

/// Slashes stay, and whatever else git would refuse becomes a hyphen.
pub fn branch_name(name: &str) -> String {
    let parts = name.split('/').map(|part| words(part).collect::<Vec<_>>().join("-"));
    let whole = parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("/");
    let cut: String = whole.chars().take(MAX_LETTERS).collect();
    match cut.trim_end_matches(['-', '/']) {
        "" => FALLBACK.to_owned(),
        name => name.to_owned(),
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    // Other scripts write words with marks that are not letters. Invisible and direction marks are left out.
    let kept = |letter: char| match letter {
        '\u{2000}'..='\u{206f}' | '\u{feff}' | '\u{61c}' => false,
        _ if letter.is_ascii() => letter.is_ascii_alphanumeric() || letter == '_',
        _ => !letter.is_whitespace() && !letter.is_control(),
    };
    text.split(move |letter| !kept(letter)).filter(|word| !word.is_empty())
}

/// The name, or the first of `name-2`, `name-3` and so on that is not taken.
pub fn first_free(name: &str, taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number: u64| format!("{name}-{number}"));
    std::iter::once(name.to_owned()).chain(numbered).find(|name| !taken(name)).unwrap_or_default()
}

/// Branches are files, maybe on a disk that ignores case: `a` rules out `A` and `a/b`, and `a/b` rules out `a`.
pub(crate) fn free_branch(wanted: &str, branches: &[String]) -> String {
    let branches: Vec<_> = branches.iter().map(|name| name.to_lowercase()).chain(["head".into()]).collect();
    let holds =
        |outer: &str, inner: &str| inner.strip_prefix(outer).is_some_and(|rest| rest.starts_with('/'));
    let blocked = branches.iter().any(|branch| holds(branch, &wanted.to_lowercase()));
    first_free(&if blocked { wanted.replace('/', "-") } else { wanted.to_owned() }, |name| {
        let name = name.to_lowercase();
        branches.iter().any(|branch| *branch == name || holds(&name, branch))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_becomes_a_branch() {
        for (typed, branch) in [
            ("Fix the login", "Fix-the-login"),
            ("feature/ログイン 修正", "feature/ログイン-修正"),
            ("हिन्दी", "हिन्दी"),
            ("../../etc/x.lock", "etc/x-lock"),
            ("--force @{1} a\u{202e}b", "force-1-a-b"),
            ("?*//", "task"),
        ] {
            assert_eq!(branch_name(typed), branch);
        }
        assert_eq!(name_from("\n---\nDon't crash on an empty cart, please"), "dont-crash-on-an-empty");
    }

    #[test]
    fn a_new_branch_avoids_those_that_would_clash_with_it() {
        let branches = ["main", "fix", "fix-2", "docs/api"].map(String::from);
        for (wanted, free) in [("Fix", "Fix-3"), ("main/x", "main-x"), ("docs", "docs-2"), ("HEAD", "HEAD-2")]
        {
            assert_eq!(free_branch(wanted, &branches), free);
        }
    }
}
