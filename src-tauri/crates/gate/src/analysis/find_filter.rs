//! Which files a `find` expression lets through. A test that is not understood narrows nothing.

use super::{Arg, among};
use crate::Search;

pub(super) fn search(args: &[Arg]) -> Search {
    let texts = args.iter().map(|arg| if arg.varies { "?" } else { arg.text.as_str() });
    let words = Vec::from_iter(texts);
    let after = |test: &str| words.iter().position(|word| *word == test).and_then(|at| words.get(at + 1));
    let mut search = Search {
        follows_links: words.contains(&"-L") || words.contains(&"-follow"),
        max_depth: after("-maxdepth").and_then(|depth| depth.parse().ok()),
        ..Search::everything()
    };
    if args.iter().any(|arg| arg.varies) {
        return search;
    }
    let start = words.iter().position(|word| word.starts_with(['-', '(', '!']) && !among("-H -L -P", word));
    let terms = terms(&words[start.unwrap_or(words.len())..]);
    // With no action of its own, find also prints what it prunes.
    let acts = words.iter().any(|word| among("-print -print0 -exec -execdir -ok -okdir -delete", word));
    let (mut pruned, mut choices) = (Vec::new(), Vec::new());
    for choice in terms.split(|term| matches!(term.words, ["-o" | "-or"])) {
        let tests = Vec::from_iter(choice.iter().filter(|term| !matches!(term.words, ["-type", "d"])));
        match tests[..] {
            [test, Term { words: ["-prune"], .. }] if choices.is_empty() && !test.negated => {
                let only_folders = if acts && tests.len() == choice.len() { "" } else { "/" };
                let globs = alternatives(test.words, glob).into_iter().flatten();
                pruned.extend(globs.map(|glob| format!("!{glob}{only_folders}")));
            }
            _ => choices.push(choice),
        }
    }
    let names = |choice: &&[Term]| {
        choice.iter().filter(|term| !term.negated).find_map(|term| alternatives(term.words, name))
    };
    search.globs = choices.iter().map(names).collect::<Option<Vec<_>>>().unwrap_or_default().concat();
    search.globs.extend(pruned);
    if let [choice] = choices[..] {
        for term in choice.iter().filter(|term| term.negated) {
            search.skipped.extend(alternatives(term.words, name).into_iter().flatten());
            // A folder that fails a test is still entered, so a path counts only if it covers what is below.
            let below =
                |test: &str, path: &str| glob(test, path).filter(|_| test == "-path" && path.ends_with('*'));
            search
                .globs
                .extend(alternatives(term.words, below).into_iter().flatten().map(|it| format!("!{it}")));
        }
    }
    let is_folder = |term: &Term| !term.negated && matches!(term.words, ["-type", "d"]);
    Search { folders_only: choices.iter().all(|choice| choice.iter().any(is_folder)), ..search }
}

/// One test, action or operator, or all that is within a pair of brackets.
struct Term<'a> {
    negated: bool,
    words: &'a [&'a str],
}

fn terms<'a>(mut words: &'a [&'a str]) -> Vec<Term<'a>> {
    let (mut terms, mut negated) = (Vec::new(), false);
    while let Some(first) = words.first() {
        let (mut depth, all) = (0, words.len());
        let closes = |word: &&str| {
            depth += i32::from(*word == "(") - i32::from(*word == ")");
            depth == 0
        };
        let length = match *first {
            "(" => words.iter().position(closes).map_or(all, |at| at + 1),
            "-exec" | "-execdir" | "-ok" | "-okdir" => {
                words.iter().position(|word| among("; +", word)).map_or(all, |at| at + 1)
            }
            _ if among("! -not -o -or -a -and", first) => 1,
            _ => {
                1 + usize::from(
                    words.get(1).is_some_and(|next| !next.starts_with('-') && !among("( !", next)),
                )
            }
        };
        let (own, rest) = words.split_at(length);
        match own {
            ["!" | "-not"] => negated = !negated,
            ["-a" | "-and"] | ["-maxdepth" | "-mindepth", _] => {}
            ["(", words @ .., ")"] | words => {
                terms.push(Term { negated: std::mem::take(&mut negated), words })
            }
        }
        words = rest;
    }
    terms
}

/// Reads `-name a -o -name b`, if `read` takes each of its tests.
fn alternatives(words: &[&str], read: impl Fn(&str, &str) -> Option<String>) -> Option<Vec<String>> {
    let tests = words.split(|word| among("-o -or", word));
    tests.map(|test| if let [test, value] = test { read(test, value) } else { None }).collect()
}

fn name(test: &str, pattern: &str) -> Option<String> {
    let either_case = |letter: char| match letter.is_ascii_alphabetic() {
        true => format!("[{}{}]", letter.to_ascii_lowercase(), letter.to_ascii_uppercase()),
        false => letter.to_string(),
    };
    match test {
        "-name" => Some(pattern.to_owned()),
        "-iname" if !pattern.contains('[') => Some(pattern.chars().map(either_case).collect()),
        _ => None,
    }
}

/// A glob that matches no more than the test does.
fn glob(test: &str, pattern: &str) -> Option<String> {
    match pattern.strip_prefix("./") {
        _ if test != "-path" => name(test, pattern),
        Some(rest) => Some(format!("/{rest}")),
        None if pattern.starts_with("*/") => Some(format!("*{pattern}")),
        None if pattern.starts_with('*') => Some(format!("**/{pattern}")),
        None => Some(format!("/{pattern}")),
    }
}
