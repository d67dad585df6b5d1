//! How much of a command a proposed rule keeps before its wildcard.
//!
//! Only what is listed here is widened, so an interpreter, a runner or a shell never is. Nor is a program that takes
//! several targets: `make test *` would also match `make test deploy`, and `mvn test *` would match `mvn test deploy`.
//! Nor is one that takes code among its arguments, as `pylint --init-hook` and `zig test --test-cmd` do.

use crate::{analysis::among, shell::is_name};

/// Programs, each with the subcommands that are safe with any further words. None: the program itself is.
const PROGRAMS: &[(&str, &str)] = &[
    ("cargo", "test build check clippy fmt doc bench tree metadata"),
    ("git", "status diff log show add commit fetch blame rev-parse ls-files grep describe"),
    ("go", "test build vet fmt list"),
    ("dotnet swift", "test build"),
    ("mix deno", "test"),
    ("docker podman", "ps images logs"),
    ("ls cat head tail wc grep rg find echo printf pwd which stat du df sort cut tr diff jq sleep", ""),
];

/// The same for a project's own checks, which are also widened behind a runner and by a path.
const CHECKS: &[(&str, &str)] = &[
    ("pytest unittest mypy pyright flake8 black isort", ""),
    ("tsc vue-tsc eslint oxlint stylelint prettier vitest jest mocha ava", ""),
    ("rspec rubocop phpunit phpstan", ""),
    ("ruff", "check format"),
    ("biome", "check lint format"),
    ("playwright rails", "test"),
    ("vite next", "build"),
    ("golangci-lint", "run"),
];

/// Programs that run the one named next, each with the words that make it do so. Without `--`, npm would go on
/// reading options of its own, such as `--package`.
const RUNNERS: &[(&str, &[&str])] = &[
    ("python py", &["-m"]),
    ("uv poetry pipenv pdm hatch rye pixi", &["run"]),
    ("npm", &["exec", "--"]),
    ("pnpm yarn bundle", &["exec"]),
    ("npx bunx uvx pnpm yarn", &[]),
];

/// A runner's options that take no value, and those that take one. Any other might take the next word as its value,
/// which would leave the wildcard to name the program.
const FLAGS: &str =
    "-- -q -u -B --quiet --silent --frozen --locked --no-sync --offline --all-extras --no-install";
const VALUED: &str = "--extra --group --filter --workspace --prefix";

/// How the name of a script in `package.json` begins if it checks or builds, and what else it must not hold.
const SCRIPTS: &str = "test tests e2e lint check typecheck type types tsc format fmt build compile coverage";
const LASTING: &str =
    "publish deploy release push upload ship clean reset drop delete destroy remove purge prune";

/// The number of words to keep, or `None` where the rule must spell out all of them.
pub(super) fn kept(words: &[&str]) -> Option<usize> {
    // Variables that are set for the command stay in the rule, with their values.
    let sets_variable = |word: &&&str| word.split_once('=').is_some_and(|(name, _)| is_name(name));
    let (variables, words) = words.split_at(words.iter().take_while(sets_variable).count());
    let kept = match words {
        ["cargo", "nextest", "run", ..] => Some(3),
        [program, rest @ ..] => {
            listed(PROGRAMS, program, rest).or_else(|| script(program, rest)).or_else(|| check(words))
        }
        [] => None,
    };
    Some(variables.len() + kept?)
}

fn listed(table: &[(&str, &str)], program: &str, rest: &[&str]) -> Option<usize> {
    let (_, subcommands) = table.iter().find(|(programs, _)| among(programs, program))?;
    if subcommands.is_empty() { Some(1) } else { among(subcommands, rest.first()?).then_some(2) }
}

fn script(program: &str, rest: &[&str]) -> Option<usize> {
    if !among("npm pnpm yarn bun", program) {
        return None;
    }
    let mut at = options(rest);
    match *rest.get(at)? {
        "ls" | "list" | "outdated" => return Some(at + 2),
        "run" => at += 1 + options(&rest[at + 1..]),
        _ => {}
    }
    // With a dot or a slash it may be a file, which bun would run.
    let name = rest.get(at).filter(|name| !name.contains(['.', '/']))?.to_ascii_lowercase();
    let mut parts = name.split([':', '-', '_']);
    (among(SCRIPTS, parts.next()?) && !parts.any(|part| among(LASTING, part))).then_some(at + 2)
}

fn check(mut words: &[&str]) -> Option<usize> {
    let all = words.len();
    loop {
        // `--require=x/jest` is no program.
        let (path, rest) =
            words.split_first().filter(|(path, _)| !path.starts_with('-') && !path.contains('='))?;
        let name = path.rsplit('/').next()?;
        let is_python = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') == "python";
        let name = if is_python { "python" } else { name };
        if let Some(kept) = listed(CHECKS, name, rest) {
            return Some(all - words.len() + kept);
        }
        let rest = rest.get(options(rest)..)?;
        words = RUNNERS.iter().filter(|(programs, _)| among(programs, name)).find_map(|(_, own)| {
            let rest = rest.strip_prefix(*own)?;
            rest.get(options(rest)..)
        })?;
    }
}

/// How many of the first words are known options, with their values.
fn options(words: &[&str]) -> usize {
    let mut at = 0;
    while let Some(word) = words.get(at) {
        match word.split_once('=') {
            Some((name, _)) if among(VALUED, name) => at += 1,
            None if among(VALUED, word) => at += 2,
            None if among(FLAGS, word) => at += 1,
            Some(_) | None => break,
        }
    }
    at
}
