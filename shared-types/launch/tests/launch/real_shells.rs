//! Our words against those that real bash and real PowerShell hand to a program.

use std::{
    env,
    path::{Path, PathBuf},
    process::Command,
};

use reins_launch::{join, render, split};
use reins_types::launch::{Launch, Shell};
use serde_json::json;

use crate::support::{PIECES, Random, launch, rounds, variables};

/// Ends each word with a NUL. The first word marks where a case begins.
const PRINT: &str = r"/usr/bin/printf '%s\000' CASE";

fn program(name: &str) -> PathBuf {
    let home = || PathBuf::from(env::var_os("HOME").unwrap()).join(".cache");
    let installed =
        env::var_os("XDG_CACHE_HOME").map_or_else(home, PathBuf::from).join("reins/powershell/bin");
    let path = env::var_os("PATH").unwrap();
    let found =
        env::split_paths(&path).chain([installed]).map(|folder| folder.join(name)).find(|file| file.exists());
    found.unwrap_or_else(|| panic!("{name} is missing. scripts/test installs it."))
}

/// Runs each line apart from the others, and gives the words that it printed.
fn run(shell: Shell, lines: &[String]) -> Vec<Vec<String>> {
    let folder = tempfile::tempdir().unwrap();
    let script = folder.path().join("script.ps1");
    let quoted = |line: &String| join(shell, std::slice::from_ref(line));
    let mut command = if shell == Shell::Posix {
        let text = lines.iter().map(|line| format!("(eval {}) || {PRINT} FAILED\n", quoted(line)));
        std::fs::write(&script, text.collect::<String>()).unwrap();
        let mut command = Command::new(program("bash"));
        // We leave patterns and braces as typed.
        command.args(["--norc", "-f", "+B"]);
        command
    } else {
        let text = lines
            .iter()
            .map(|line| format!("try {{ Invoke-Expression {} }} catch {{ {PRINT} FAILED }}\n", quoted(line)));
        // PowerShell needs a real home to start in.
        std::fs::write(&script, format!("$env:HOME = '/home/me'\n{}", text.collect::<String>())).unwrap();
        let mut command = Command::new(program("pwsh"));
        command.args(["-NoProfile", "-NonInteractive", "-File"]);
        command
    };
    command.arg(&script).current_dir(empty(folder.path())).env_clear().envs(variables());
    command.envs([("LANG", "C.UTF-8"), ("PATH", "/usr/bin:/bin"), ("POWERSHELL_TELEMETRY_OPTOUT", "1")]);
    if shell == Shell::Powershell {
        command.env("HOME", folder.path()).env("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1");
    }
    let output = command.output().unwrap();
    let printed =
        String::from_utf8_lossy(&output.stdout).replace(folder.path().to_str().unwrap(), "/home/me");
    let cases = printed.split("CASE\0").skip(1);
    let cases: Vec<Vec<_>> =
        cases.map(|case| case.split_terminator('\0').map(String::from).collect()).collect();
    assert_eq!(cases.len(), lines.len(), "{}", String::from_utf8_lossy(&output.stderr));
    cases
}

fn empty(parent: &Path) -> PathBuf {
    let folder = parent.join("empty");
    std::fs::create_dir(&folder).unwrap();
    folder
}

fn agrees(shell: Shell, cases: Vec<(String, Vec<String>)>) {
    let lines: Vec<_> = cases.iter().map(|(text, _)| format!("{PRINT} {text}")).collect();
    let differences: Vec<_> = (cases.iter().zip(run(shell, &lines)))
        .filter(|((_, ours), real)| ours != real)
        .map(|((text, ours), real)| format!("{text:?}: we read {ours:?}, the shell {real:?}"))
        .collect();
    assert!(differences.is_empty(), "{} differ:\n{}", differences.len(), differences.join("\n"));
}

/// `everyday` must be accepted. Of the random texts, those that we accept are compared.
fn reads_alike(shell: Shell, everyday: &[&str]) {
    let read = |text: String| split(shell, &text, &variables()).map(|words| (text, words));
    let mut random = Random::new();
    let texts = std::iter::repeat_with(|| random.text(PIECES, 7, ""));
    // To a shell a line break starts another command, and PowerShell on Unix matches patterns against the disk.
    let comparable = |text: &String| {
        let continued = if shell == Shell::Posix { "\\\n" } else { "`\n" };
        let pattern =
            shell == Shell::Powershell && text.contains(['?', '[']) && text.contains(['/', '\\', '~', '.']);
        let doubled = text.contains(r"\\") || text.contains("``") || text.contains('#');
        // Against POSIX, bash does not split a word that has a lone `$` after a variable.
        let unsplit =
            shell == Shell::Posix && text.split_once("TWO").is_some_and(|(_, rest)| rest.contains('$'));
        // We expand only `~` and `~/`, and `~\` as on Windows. A quoted `--%` is ours to pass on.
        let ours = ["~+", "~-", "~:", "~7", "~\\", "--%"].iter().any(|part| text.contains(part));
        !(ours
            || pattern
            || unsplit
            || text.replace(continued, "").contains('\n')
            || text.contains('\n') && doubled)
    };
    let accepted = texts.filter(comparable).filter_map(|text| read(text).ok()).take(rounds(500) as usize);
    agrees(shell, everyday.iter().map(|text| read(text.to_string()).unwrap()).chain(accepted).collect());
}

#[test]
fn posix_text_reads_as_in_bash() {
    reads_alike(
        Shell::Posix,
        &[
            r#"--model opus --append-system-prompt "Say \"hi\" to $ONE" 'it'\''s' '' a\ b"#,
            r#"C:\Users\me "C:\Users\me" 'C:\Users\me\' "ends\\" last\"#,
            r#"~ ~/code "~/code" --dir=~/code dir=~/code:~/more $TWO "$TWO" $NONE "$NONE" x${ONE}y"#,
            r#"--settings '{"a":[1,2]}' -c x={a=1,b=2} *.rs a#b # the rest is a comment"#,
            "one \\\n  two $'tab\\there\\x41\\101\\u00e9' $\"plain\" 5$",
        ],
    );
}

#[test]
fn powershell_text_reads_as_in_pwsh() {
    reads_alike(
        Shell::Powershell,
        &[
            r#"--model opus --append-system-prompt "Say `"hi`" to ""$env:ONE""" 'it''s' '' a` b"#,
            r#"C:\Users\me "C:\Program Files\" 'C:\Users\me\' \\server\share last\"#,
            r#"~ ~/code "~/code" $HOME/code --dir=$env:ONE $env:TWO "$env:NONE" $env:NONE x${env:ONE}y"#,
            r#"--settings '{"a":[1,2]}' -c a.b=c --tools Read,Write -a=never a#b <# aside #> -- x # a comment"#,
            "one `\n  two \"tab`there`u{e9}\" ‘curly’ “quotes” -m\"a b\" --model=\"a b\" 007 1.10",
        ],
    );
}

#[test]
fn rendered_words_reach_a_program_intact() {
    for shell in [Shell::Posix, Shell::Powershell] {
        let mut random = Random::new();
        let pieces = [PIECES, &["\n", "\r", "*"]].concat();
        let lists = std::iter::repeat_with(|| random.words(&pieces));
        // PowerShell cannot pass this word, however it is quoted.
        let cases =
            lists.filter(|words| !words.contains(&"--%".into())).map(|words| (join(shell, &words), words));
        agrees(shell, cases.take(rounds(200) as usize).collect());
    }
}

#[test]
fn a_rendered_command_sets_and_removes_variables() {
    let value = "it's \"$odd\" `text`";
    let mut launch: Launch =
        launch(json!({"agents": {"aider": {"env": {"KEY": value}}}}), json!({"agent": "aider"}));
    launch.unset = vec!["ONE".into()];
    launch.argv = ["/bin/sh", "-c", r#"printf '%s\0' CASE "$KEY" "${ONE-unset}""#].map(String::from).into();
    for shell in [Shell::Posix, Shell::Powershell] {
        assert_eq!(run(shell, &[render(shell, &launch)]), [[value, "unset"]], "{shell:?}");
    }
}
