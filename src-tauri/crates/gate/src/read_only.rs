//! The commands that Ask lets run, where Reins keeps the mode in the agent's place.

use std::sync::LazyLock;

use reins_types::rules::{RuleLists, RuleScope};

use crate::Rules;

/// Allow rules for the commands that are known only to read. The gate keeps their wildcards from covering a
/// redirect, or an option that writes or runs something.
pub fn read_only_rules() -> &'static Rules {
    static RULES: LazyLock<Rules> = LazyLock::new(|| {
        Rules::compile(&RuleLists { allow: patterns(), ..RuleLists::default() }, RuleScope::User, &[])
            .unwrap_or_default()
    });
    &RULES
}

fn patterns() -> Vec<String> {
    const PROGRAMS: &str = "ls tree cat head tail wc nl cut tr sort uniq comm cmp diff grep egrep fgrep rg find fd \
        sed jq stat file du df pwd echo printf true false test [ which type basename dirname realpath readlink uname \
        id whoami ps pgrep sleep seq sha256sum md5sum";
    const GIT: &str =
        "status diff log show blame grep ls-files ls-tree rev-parse rev-list describe shortlog merge-base";
    const OTHERS: [&str; 8] = [
        "command -v *",
        "date",
        "hostname",
        "git branch",
        "git branch --show-current",
        "git remote",
        "git remote -v",
        "git stash list",
    ];
    let programs = PROGRAMS.split(' ').map(|program| format!("{program} *"));
    let git = GIT.split(' ').map(|command| format!("git {command} *"));
    programs.chain(git).chain(OTHERS.map(String::from)).map(|pattern| format!("Bash({pattern})")).collect()
}
