//! A project's own test, lint and build commands, as the files at its top tell them.

use std::path::Path;

use serde_json::Value;

use crate::files;

const MAX_FILE: usize = 1 << 20;
const SCRIPTS: [&str; 5] = ["test", "lint", "typecheck", "check", "build"];
const LOCKFILES: [(&str, &str); 4] =
    [("pnpm-lock.yaml", "pnpm"), ("yarn.lock", "yarn"), ("bun.lock", "bun"), ("bun.lockb", "bun")];

pub(super) fn commands(folder: &Path) -> Vec<String> {
    let has = |file: &str| folder.join(file).is_file();
    let read = |file: &str| files::read_text(&folder.join(file), MAX_FILE).unwrap_or_default();
    let mut commands = Vec::new();
    let mut add = |program: &str, rest: &str| commands.push(format!("{program} {rest}").trim().to_owned());

    if has("Cargo.toml") {
        ["test", "clippy", "check", "build"].iter().for_each(|verb| add("cargo", verb));
    }
    if has("go.mod") {
        ["test", "vet", "build"].iter().for_each(|verb| add("go", verb));
    }

    let manifest: Value =
        serde_json::from_str(read("package.json").trim_start_matches('\u{feff}')).unwrap_or_default();
    let manager = LOCKFILES.iter().find(|(file, _)| has(file)).map_or("npm", |(_, manager)| manager);
    for script in SCRIPTS.into_iter().filter(|script| manifest["scripts"][script].is_string()) {
        // `bun test` and `bun build` are bun's own.
        let needs_run = manager == "bun" || manager == "npm" && script != "test";
        add(manager, &if needs_run { format!("run {script}") } else { script.to_owned() });
    }

    let python = ["pyproject.toml", "setup.cfg", "tox.ini", "requirements-dev.txt"].map(read).concat();
    let runner = if has("uv.lock") {
        "uv run"
    } else if has("poetry.lock") {
        "poetry run"
    } else {
        ""
    };
    if python.contains("pytest") || has("pytest.ini") {
        add(runner, "pytest");
        add(runner, "python -m pytest");
        // Outside a virtual environment, many systems have no `python`.
        if runner.is_empty() {
            add(runner, "python3 -m pytest");
        }
    }
    for (tool, command) in [("ruff", "ruff check"), ("mypy", "mypy")] {
        if python.contains(tool) || has(&format!("{tool}.toml")) || has(&format!("{tool}.ini")) {
            add(runner, command);
        }
    }

    let makefile = read("Makefile");
    for target in SCRIPTS {
        let defines = |line: &str| {
            line.split_once(':')
                .is_some_and(|(name, rest)| name.trim_end() == target && !rest.starts_with('='))
        };
        if makefile.lines().any(defines) {
            add("make", target);
        }
    }
    commands
}

#[cfg(test)]
mod tests {
    use super::*;

    fn offered(files: &[(&str, &str)]) -> Vec<String> {
        let folder = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
        commands(folder.path())
    }

    #[test]
    fn checks_are_named_as_the_project_runs_them() {
        let python = ("pyproject.toml", "[tool.pytest.ini_options]\n");
        assert_eq!(offered(&[python]), ["pytest", "python -m pytest", "python3 -m pytest"]);
        assert_eq!(offered(&[python, ("uv.lock", "")]), ["uv run pytest", "uv run python -m pytest"]);
        let manifest = ("package.json", "\u{feff}{\"scripts\": {\"test\": \"x\", \"deploy\": \"y\"}}");
        assert_eq!(offered(&[manifest, ("bun.lock", "")]), ["bun run test"]);
        assert_eq!(offered(&[("Makefile", "lint: a\r\ntest := b\r\ndeploy:\r\n")]), ["make lint"]);
    }
}
