//! From what a person typed, in any script, to a name that git and every file system accept.

use reins_types::text::is_unseen;

/// At four bytes a letter, this leaves room for a suffix within a file name's 255.
const MAX_LETTERS: usize = 48;
const MAX_WORDS: usize = 4;
/// A name takes no further word once it would be longer than this.
const SHORT: usize = 30;
const FALLBACK: &str = "task";
/// English words that say nothing of the work.
const FILLER: &str = "a about all also an and any are as at be been but by can could do does for from have hello help \
    hey hi i id ill im in into is it its just let lets like me my need now of ok okay on or our please should so some \
    sure thanks that the their then there these this those to us want was we when where which will with would you your";

/// A short name for the work that a prompt asks for, from the telling words of its first sentence that has any.
pub fn name_from(prompt: &str) -> String {
    let start: String = prompt.chars().filter(|letter| !matches!(letter, '\'' | '’')).take(2000).collect();
    let start = start.to_lowercase();
    let sentences =
        || start.lines().flat_map(|line| line.split(". ").flat_map(|part| part.split(['!', '?'])));
    let telling = sentences().map(|sentence| {
        let parts = sentence.split_whitespace().filter(|part| !part.contains("://"));
        // Of a path, the file's name is enough.
        let words =
            parts.flat_map(|part| words(part.trim_end_matches('/').rsplit('/').next().unwrap_or(part)));
        Vec::from_iter(words.filter(|word| !FILLER.split(' ').any(|filler| filler == *word)))
    });
    let any = sentences().map(|sentence| Vec::from_iter(words(sentence)));
    let mut chosen = telling.chain(any).find(|words| !words.is_empty()).unwrap_or_default();
    chosen.truncate(MAX_WORDS);
    while chosen.len() > 1 && chosen.join("-").chars().count() > SHORT {
        chosen.pop();
    }
    branch_name(&chosen.join("-"))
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
        _ => !letter.is_whitespace() && !is_unseen(letter),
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
            ("a\u{ad}\u{3164}b", "a-b"),
            ("?*//", "task"),
        ] {
            assert_eq!(branch_name(typed), branch);
        }
    }

    #[test]
    fn a_prompt_gives_its_telling_words() {
        for (prompt, name) in [
            ("\n---\nDon't crash on an empty cart, please", "dont-crash-empty-cart"),
            ("Hi! Can you please fix the login? It breaks on Mondays.", "fix-login"),
            ("I'd like you to speed up src/shop/cart.ts", "speed-up-cart-ts"),
            ("https://example.com/a/b\nUpgrade React. Then test it", "upgrade-react"),
            ("Internationalise authentication configuration", "internationalise"),
            ("ログインを修正", "ログインを修正"),
            ("Do it", "do-it"),
            ("…", "task"),
        ] {
            assert_eq!(name_from(prompt), name);
        }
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
