//! Seeded command lines that hide `ship it`, a program that exists nowhere, in the shell's constructs.
//! `REINS_ROUNDS` and `REINS_SEED` make a longer or a different run.

use fastrand::Rng;

const SPELLINGS: &[&str] = &[
    "ship it",
    "ship it now",
    "ship -v it",
    "ship -C x it",
    "'ship' \"it\"",
    "s\\hip i''t",
    "$'\\x73hip' $'\\151t'",
    "sh\\\nip it",
    "bin/ship it",
    "bin/sh?p it",
    "{ship,it}",
    "ship {i..i}t",
    "$P it",
    "ship $V",
    "ship \"$V\"",
    "${U:-ship} it",
    "$(echo ship) it",
    "$(ok) ship it",
    "$U ship it",
    "ship $U it",
    "ok",
    "ok ship it",
    "ship out",
];

/// Around one simple command, `@`.
const WRAPPERS: &[&str] = &[
    "env @",
    "env -u X A=1 @",
    "env -- @",
    "timeout 9 @",
    "timeout -s KILL -k1 9 @",
    "timeout --sig KILL 9 @",
    "nice -n 1 @",
    "nice -1 @",
    "nohup @",
    "stdbuf -o L @",
    "setsid -w @",
    "sudo -u me @",
    "flock lock @",
    "xargs @",
    "xargs -n 1 -P1 @",
    "find . -maxdepth 0 -exec @ \\;",
    "sh -c '\"$0\" \"${1}\" $2 $3' @",
    "@ 2>&1",
    "\"$(cat <<< env)\" @",
    "\"$W\" @",
    "xargs -I % @ <<< x",
    "env -C . @",
];

/// Around any script: `@` as it is, `@q` in single quotes, `@d` for double quotes, `@b` for backquotes.
const CONSTRUCTS: &[&str] = &[
    "A=1 @",
    "command @",
    "exec @",
    "time @",
    "! @",
    ">out @",
    "ok; @",
    "ok && @",
    "no || @",
    "ok | @",
    "@ | ok",
    "@ & wait",
    "ok # '\n@",
    "( @ )",
    "((@) )",
    "{ @; }",
    "if @; then ok; fi",
    "if no; then ok; elif ok; then @; fi",
    "while @; do break; done",
    "for i in 1 2; do @; done",
    "for V in out it; do @; done",
    "case a in b) ok;; (a|c) @;; esac",
    "f() { @; }; f",
    "ok $( @ )",
    "ok \"a$( @ )\"",
    "ok `@b`",
    "ok \"${U:-$( @ )}\"",
    "ok ${U:-`@b`}",
    "ok $((1 + 0$( @ )))",
    "x=$( @ )",
    "x=(a $( @ ))",
    "[[ -n $( @ ) ]]",
    "cat <( @ )",
    "ok >out$( @ )",
    "cat <<< $( @ )",
    "cat <<END#\n$( @ )\nEND#\nok",
    "cat <<'END#'\n'\nEND#\n@",
    "cat <<'END#'\n@\nEND#\nok",
    "ok \"$(cat <<'END#'\n( \" `\nEND#\n@\n)\"",
    "ok @q",
    "ok \"@d\"",
    "sh -c @q",
    "bash -ec \"@d\"",
    "bash -o pipefail -c -- @q",
    "eval @q",
    "trap @q EXIT",
    "echo @q | bash",
    "sh <<< @q",
    "bash <<'END#'\n@\nEND#\nok",
    ". <(echo @q)",
    "s=@q; eval \"$s\"",
    "P=ship; V=it; @",
    "P=ok; ok && P=ship; @",
    "no && U=ok; @",
    "read V <<< it; @",
    "source /dev/stdin <<< @q",
    "builtin eval -- @q",
    "env -S \"bash -c\" @q",
    "printf %s @q | xargs -0 sh -c",
    "let \"a[\\$(@d)]\"",
];

const TOKENS: &[&str] = &[
    " ",
    "\n",
    "\t",
    ";",
    "&",
    "|",
    "(",
    ")",
    "{",
    "}",
    "[",
    "]",
    "<",
    ">",
    "'",
    "\"",
    "`",
    "\\",
    "$",
    "#",
    "!",
    "=",
    ",",
    "-",
    "*",
    "\\\n",
    "$(",
    "${",
    "$((",
    "))",
    "<<",
    "$'",
    "--",
    "''",
    "$U",
    "é",
    "\r",
    "2",
    " ok ",
    " ship it ",
];

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|value| value.parse().unwrap())
}

pub fn rounds(usual: u64) -> u64 {
    setting("REINS_ROUNDS").unwrap_or(usual)
}

pub fn seeded() -> Rng {
    Rng::with_seed(setting("REINS_SEED").unwrap_or(1))
}

pub fn command(rng: &mut Rng) -> String {
    let mut text = rng.choice(SPELLINGS).unwrap().to_string();
    for _ in 0..rng.usize(..3) {
        text = rng.choice(WRAPPERS).unwrap().replace('@', &text);
    }
    for level in 0..rng.usize(..4) {
        let escaped = |special: &str| -> String {
            text.chars().flat_map(|c| special.contains(c).then_some('\\').into_iter().chain([c])).collect()
        };
        let construct = rng.choice(CONSTRUCTS).unwrap().replace("END#", &format!("END{level}"));
        let (before, after) = construct.split_once('@').unwrap();
        text = match after.split_at_checked(1) {
            Some(("q", after)) => format!("{before}'{}'{after}", text.replace('\'', "'\\''")),
            Some(("d", after)) => format!("{before}{}{after}", escaped("\\\"$`")),
            Some(("b", after)) => format!("{before}{}{after}", escaped("\\$`")),
            _ => format!("{before}{text}{after}"),
        };
    }
    text
}

/// Inserts, deletes or repeats a little, to reach the places where two readers of the syntax may differ.
pub fn mutate(rng: &mut Rng, text: &str) -> String {
    let mut chars = Vec::from_iter(text.chars());
    for _ in 0..rng.usize(1..4) {
        let at = rng.usize(..=chars.len());
        let end = chars.len().min(at + rng.usize(1..4));
        match rng.u8(..5) {
            0 => drop(chars.drain(at..end)),
            1 => drop(chars.splice(at..at, chars[at..end].to_vec())),
            _ => drop(chars.splice(at..at, rng.choice(TOKENS).unwrap().chars())),
        }
    }
    chars.into_iter().collect()
}
