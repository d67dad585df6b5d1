#![cfg(test)]
#![cfg(unix)]

use std::{collections::BTreeMap, env, fs, path::Path};

use reins_process::shell_aliases;

/// With a shell of its own, which reads none of this machine's files.
async fn aliases(shell: &str, start: &str, rc: &str) -> BTreeMap<String, String> {
    use std::os::unix::fs::PermissionsExt;
    let home = tempfile::tempdir().unwrap();
    let own = home.path().join(shell);
    fs::write(&own, format!("#!/bin/sh\nexec {start} \"$@\"")).unwrap();
    fs::set_permissions(&own, fs::Permissions::from_mode(0o755)).unwrap();
    fs::write(home.path().join(format!(".{shell}rc")), rc).unwrap();
    let text = |path: &Path| path.to_str().unwrap().to_owned();
    let variables = [("SHELL", text(&own)), ("HOME", text(home.path())), ("PATH", "/usr/bin:/bin".into())];
    shell_aliases(&variables.map(|(name, value)| (name.to_owned(), value)).into()).await
}

const BASH: &str = "/bin/bash --noprofile";
const NOISY: &str = "echo NOISE=1; read answer; sleep 600 &\nalias gp='git push' two='a\nb=c' q=\"echo 'it'\"\n\
    alias -- -='cd -'; alias printf=false builtin=false; set -eu";

fn expect_noisy(found: &BTreeMap<String, String>) {
    let values = ["gp", "two", "q", "-"].map(|name| found[name].as_str());
    assert_eq!(values, ["git push", "a\nb=c", "echo 'it'", "cd -"]);
    assert!(!found.contains_key("NOISE"));
}

#[tokio::test]
async fn reads_bashs_aliases_past_noise_prompts_and_background_jobs() {
    expect_noisy(&aliases("bash", BASH, &format!("shopt -s expand_aliases\n{NOISY}")).await);
}

#[tokio::test]
async fn reads_zshs_aliases_past_noise_prompts_and_background_jobs() {
    let path = env::var_os("PATH").unwrap();
    let zsh = env::split_paths(&path).map(|folder| folder.join("zsh")).find(|zsh| zsh.is_file()).unwrap();
    expect_noisy(&aliases("zsh", &format!("{} --no-globalrcs", zsh.display()), NOISY).await);
}

#[tokio::test]
async fn aliases_that_only_a_terminal_gets_are_left_out() {
    let found = aliases("bash", BASH, "alias a=b\ncase $- in *i*) ;; *) return;; esac\nalias c=d").await;
    assert_eq!(Vec::from_iter(found.keys()), ["a"]);
}

#[tokio::test(start_paused = true)]
async fn a_shell_that_hangs_has_no_aliases() {
    assert!(aliases("bash", BASH, "alias a=b; sleep 600").await.is_empty());
}
