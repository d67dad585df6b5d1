//! What `grep`, `rg` and their kin would print from a folder, read from their options.

use super::{
    Arg, Meets, Use, among,
    options::Options,
    walk::{Step, Walker},
};
use crate::Search;

#[derive(Clone, Copy)]
pub(super) enum Prints {
    Lines,
    Names,
    /// Counts, or nothing.
    Neither,
}

impl Walker<'_> {
    pub fn search_through(&mut self, operands: &[Arg], search: &Search, prints: Prints) -> Step {
        match prints {
            Prints::Lines => operands
                .iter()
                .try_for_each(|operand| self.sweep(operand, search, Use::Read, Meets::RulesAndGuards)),
            Prints::Names if !operands.is_empty() => self.lists(operands, search),
            Prints::Names | Prints::Neither => Ok(()),
        }
    }
}

pub(super) fn prints(program: &str, options: &Options) -> Prints {
    let is_grep = program.ends_with("grep");
    if options.has("-c -q --quiet --silent --count --count-matches") {
        Prints::Neither
    } else if options.has("-l --files-with-matches --files-without-match --name-only")
        || is_grep && options.has("-L")
    {
        Prints::Names
    } else {
        Prints::Lines
    }
}

pub(super) fn is_recursive(options: &Options) -> bool {
    options.has("-r -R --recursive --dereference-recursive")
        || options.values("-d --directories").any(|action| action.text == "recurse")
}

/// `None` if it is no such program.
pub(super) fn search(program: &str, options: &Options) -> Option<Search> {
    let is_grep = program.ends_with("grep");
    let texts = |names| options.values(names).map(|value| value.text.as_str());
    if !(is_grep || among("rg ag ack", program)) {
        return None;
    }
    let unrestricted = options.flags.iter().filter(|flag| among("-u --unrestricted", &flag.name)).count();
    // After an `--exclude`, grep still opens the files that no `--include` names.
    let first = options.flags.iter().find(|flag| among("--include --exclude", &flag.name));
    let narrows = first.is_none_or(|flag| flag.name == "--include");
    let globs = (texts("--include -g --glob --iglob").filter(|_| narrows).map(String::from))
        .chain(texts("--exclude-dir").map(|name| format!("!{}/", name.trim_end_matches('/'))));
    Some(Search {
        pattern: pattern(program, options),
        hidden: program != "rg" || unrestricted > 1 || options.has("-. --hidden"),
        ignored: program != "rg" || unrestricted > 0 || options.has("--no-ignore --no-ignore-vcs"),
        follows_links: options.has(if is_grep { "-R --dereference-recursive" } else { "-L --follow" }),
        globs: globs.collect(),
        skipped: texts("--exclude").map(String::from).collect(),
        types: texts("-t --type").filter(|_| program == "rg").map(String::from).collect(),
        ..Search::default()
    })
}

fn pattern(program: &str, options: &Options) -> Option<String> {
    if options
        .has("-v -f -z --invert-match --file --null-data --passthru --multiline-dotall --files-without-match")
        || program.ends_with("grep") && options.has("-L")
    {
        return None;
    }
    let mut given: Vec<&Arg> = options.values("-e --regexp").collect();
    if given.is_empty() {
        given.push(options.operands.first()?);
    }
    let translate = |line: &str| match program {
        _ if program == "fgrep" || options.has("-F -Q --fixed-strings --literal") => {
            Some(regex::escape(line))
        }
        _ if !program.ends_with("grep") || options.has("-P --perl-regexp") => Some(line.to_owned()),
        _ if program == "egrep" || options.has("-E --extended-regexp") => posix(line, Dialect::Extended),
        _ => posix(line, Dialect::Basic),
    };
    if given.iter().any(|arg| arg.varies) {
        return None;
    }
    let choices = given.iter().flat_map(|arg| arg.text.split('\n')).map(translate);
    let any = choices.collect::<Option<Vec<_>>>()?.join(")|(?:");
    let lower = !any.contains(char::is_uppercase) && (program == "ag" || options.has("-S --smart-case"));
    let case = if lower || options.has("-i -y --ignore-case") { "i" } else { "" };
    let (before, after) = match (options.has("-x --line-regexp"), options.has("-w --word-regexp")) {
        (true, _) => ("^", "$"),
        (_, true) => (r"(?:^|\W)", r"(?:\W|$)"),
        _ => ("", ""),
    };
    Some(format!("{before}(?{case}:(?:{any})){after}"))
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Dialect {
    Basic,
    Extended,
}

/// A POSIX pattern as the `regex` crate reads it. `None` where the two may differ.
fn posix(pattern: &str, dialect: Dialect) -> Option<String> {
    let basic = dialect == Dialect::Basic;
    let is_turned = |letter| basic && "(){}|+?".contains(letter);
    let (mut out, mut rest) = (String::new(), pattern);
    while let Some(letter) = rest.chars().next() {
        let mut taken = letter.len_utf8();
        match letter {
            '\\' => {
                let next = rest[1..].chars().next()?;
                taken += next.len_utf8();
                match next {
                    _ if is_turned(next) => out.push(next),
                    _ if "wWsSbB<>".contains(next) => out.push_str(&rest[..taken]),
                    _ if next.is_alphanumeric() || "`'".contains(next) => return None,
                    _ => out.push_str(&regex::escape(&rest[1..taken])),
                }
            }
            '[' => {
                taken = bracket(rest)?;
                out.push_str(&rest[..taken]);
            }
            // In a basic pattern these are anchors only at its ends.
            '^' if basic && !(out.is_empty() || out.ends_with(['(', '|'])) => out.push_str(r"\^"),
            '$' if basic && !(rest == "$" || rest.starts_with(r"$\)") || rest.starts_with(r"$\|")) => {
                out.push_str(r"\$")
            }
            _ if is_turned(letter) => out.extend(['\\', letter]),
            _ => out.push(letter),
        }
        rest = &rest[taken..];
    }
    // To POSIX each of these question marks means "perhaps".
    ["}?", "+?", "(?"].iter().all(|pair| !out.contains(pair)).then_some(out)
}

/// The length of the set that `text` starts with, if both syntaxes read it alike.
fn bracket(text: &str) -> Option<usize> {
    let mut at = if text.starts_with("[^") { 2 } else { 1 };
    at += usize::from(text[at..].starts_with(']'));
    loop {
        at += text[at..].find([']', '[', '\\'])?;
        if text[at..].starts_with(']') {
            return ["&&", "--", "~~"]
                .iter()
                .all(|operator| !text[..at].contains(operator))
                .then_some(at + 1);
        }
        at += text[at..].strip_prefix("[:")?.find(":]")? + 4;
    }
}
