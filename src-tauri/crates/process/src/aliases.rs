//! The aliases that an agent's commands may expand.
//!
//! Agents take them from a login shell that is not interactive, after making it read `.bashrc` or `.zshrc`. That is not
//! the shell that is asked for the environment: a login bash reads no `.bashrc` by itself.

use std::{collections::BTreeMap, path::Path};

use crate::{
    Environment, os,
    probe::{self, MARK},
};

/// Each is one line, which the shell parses before any alias exists. Bash 3 has no table of aliases, so it is made
/// to run its own listing with an `alias` that prints.
const BASH: &str = r#"[ -f ~/.bashrc ] && . ~/.bashrc; set +eu; reins_list=$(\builtin alias -p); builtin unalias -a; alias() { builtin printf '%s\0' "${@: -1}"; }; MARK; builtin eval "$reins_list"; MARK"#;
const ZSH: &str = r#"[ -f "${ZDOTDIR:-$HOME}/.zshrc" ] && . "${ZDOTDIR:-$HOME}/.zshrc"; emulate -R zsh; zmodload zsh/parameter; MARK; for reins_name reins_value in "${(@kv)aliases}" "${(@kv)galiases}"; do builtin printf '%s=%s\0' "$reins_name" "$reins_value"; done; MARK"#;

/// By name. There are none if the shell fails, or does not answer in time.
pub async fn shell_aliases(environment: &Environment) -> BTreeMap<String, String> {
    let Some(shell) = os::login::agents_shell(environment) else { return BTreeMap::new() };
    let script = if is_named(&shell, "zsh") { ZSH } else { BASH };
    let script = script.replace("MARK", &format!(r"builtin printf '\000{MARK}\000'"));
    probe::ask(&shell, &["-l", "-c", &script], environment).await.unwrap_or_default()
}

pub(crate) fn is_named(shell: &Path, name: &str) -> bool {
    shell.file_name().is_some_and(|own| own.to_string_lossy().contains(name))
}
