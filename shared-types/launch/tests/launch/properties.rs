//! What must hold for any text, on seeded random input.

use reins_launch::{agents, compose, join, lift_bypass, needs, preview, split};
use reins_types::{
    LaunchMode, PermissionMode,
    launch::{Preview, Shell},
    settings::Settings,
};
use serde_json::{Value, json};

use crate::support::{PIECES, Random, SKIP, apply, blamed, from, launch, machine, rounds, variables};

const CLAUDE: &[&str] = &[
    SKIP,
    SKIP,
    "--permission-mode",
    "--permission-mode default",
    "--permission-mode=acceptEdits",
    "--permission-mode plan",
    "default",
    "auto",
    "bypassPermissions",
    "--model",
    "--add-dir",
    "--debug",
    "--verbose",
    "--hidden",
    "--hidden",
    "--",
    "-c",
    "-n",
    "word",
    "'a b'",
    "\"c d\"",
    "#",
    "--settings",
    r#"'{"permissions":{"defaultMode":"bypassPermissions"}}'"#,
    r#"--settings '{"permissions":{"defaultMode":"default"}}'"#,
];

#[test]
fn reading_what_was_rendered_gives_the_same_words() {
    let mut random = Random::new();
    for _ in 0..rounds(3000) {
        let shell = random.pick(&Shell::ALL);
        let words = random
            .words(&[PIECES, &["\n", "\u{feff}", if shell == Shell::Cmd { "" } else { "\r" }]].concat());
        let text = join(shell, &words);
        assert_eq!(split(shell, &text, &variables()), Ok(words), "{shell:?}: {text}");
    }
}

#[test]
fn any_text_is_composed_or_refused_at_a_real_position() {
    let mut random = Random::new();
    let pieces =
        [PIECES, CLAUDE, &["\r", "\n", "\0", " -", " --", " -c", "y", " resume ", " sh -c ", "A="]].concat();
    for _ in 0..rounds(2000) {
        let agent = random.pick(&["claude", "codex", "gemini", "opencode", "mistral-vibe", "goose", "mine"]);
        let [args, command, flags] = [9, 3, 3].map(|most| random.text(&pieces, most, ""));
        let typed = json!({"args": args, "command": command, "flags": {"bypass": flags}});
        let settings: Settings = from(json!({"shell": random.pick(&Shell::ALL), "agents": {agent: typed}}));
        let request = from(json!({"agent": agent, "prompt": random.text(&pieces, 2, "")}));
        needs(&settings, &machine(), &request);
        lift_bypass(&settings, agent);
        match preview(&settings, &machine(), &request) {
            Preview::Ready { launch, .. } => {
                assert!(!launch.argv[0].is_empty() && !launch.argv.concat().contains('\0'))
            }
            Preview::Refused { problem } => {
                let texts = json!({"args": args, "command": command, "flags": flags});
                let text = texts[json!(problem.field).as_str().unwrap()].as_str().unwrap_or_default();
                assert_eq!(blamed(text, &problem).is_empty(), problem.end == 0, "{typed}: {problem:?}");
            }
        }
    }
}

#[test]
fn each_modes_own_words_are_classified_as_that_mode() {
    for agent in agents(&Settings::default()) {
        for mode in agent.modes {
            let stated = launch(json!({}), json!({"agent": agent.id, "mode": mode}));
            if stated.held.contains(&mode) {
                continue;
            }
            let args = join(Shell::Posix, &stated.argv[stated.command.len()..]);
            let mut env = stated.env.clone();
            env.retain(|_, value| !value.starts_with('{'));
            let typed = launch(
                json!({"agents": {&agent.id: {"args": args, "env": env}}}),
                json!({"agent": agent.id}),
            );
            assert_eq!(typed.mode, LaunchMode::Known(mode), "{} {args}", agent.id);
        }
    }
}

#[test]
fn lifting_changes_no_other_word_and_is_a_fixed_point() {
    let mut random = Random::new();
    let pieces = [
        &[SKIP; 12],
        &["--model a", "--verbose", r"C:\dir\", "\\", "`", "^", "'", "\"", "~/x", "\n"][..],
        CLAUDE,
    ]
    .concat();
    let mut lifted = 0;
    for _ in 0..rounds(2000) {
        let text = random.text(&pieces, 4, " ");
        let before: Settings = from(json!({"agents": {"claude": {"args": text}}}));
        let after = apply(before.clone(), lift_bypass(&before, "claude"));
        assert_eq!(lift_bypass(&after, "claude"), [], "{text}");
        if after == before {
            continue;
        }
        lifted += 1;
        for shell in Shell::ALL {
            let request = from(json!({"agent": "claude", "shell": shell}));
            let [before, after] =
                [&before, &after].map(|settings| compose(settings, &machine(), &request).unwrap());
            assert_eq!(
                (before.mode, after.mode),
                (LaunchMode::Known(PermissionMode::Bypass), before.mode),
                "{text}"
            );
            assert_eq!(before.other_args, after.other_args, "{shell:?}: {text}");
            let mut left = after.args.iter().peekable();
            let gone: Vec<_> = before.args.iter().filter(|word| left.next_if_eq(word).is_none()).collect();
            let is_flag =
                |word: &&String| [SKIP, "--permission-mode", "bypassPermissions"].contains(&word.as_str());
            assert!(left.next().is_none() && gone.iter().all(is_flag), "{shell:?}: {text}");
        }
    }
    assert!(lifted > 200, "only {lifted} texts had a flag to lift");
}

/// The mode that Claude Code's terminal takes from `argv`, written from its observed behaviour and sharing nothing
/// with the classifier. `--hidden` is an option that we do not know, which may or may not take a value.
fn claudes_mode(argv: &[String], values_of_hidden: usize) -> PermissionMode {
    let (mut skip, mut flag, mut setting) = (false, None, None);
    let mut words = argv.iter().map(String::as_str).skip(1);
    while let Some(word) = words.next().filter(|word| *word != "--") {
        match word {
            SKIP => skip = true,
            "--permission-mode" => flag = words.next().map(String::from),
            "--settings" => {
                let settings: Value =
                    serde_json::from_str(words.next().unwrap_or_default()).unwrap_or_default();
                setting = settings["permissions"]["defaultMode"].as_str().map(String::from);
            }
            "--model" | "--add-dir" | "-n" => drop(words.next()),
            "--hidden" => words.by_ref().take(values_of_hidden).for_each(drop),
            _ => flag = word.strip_prefix("--permission-mode=").map(String::from).or(flag),
        }
    }
    match flag.or(setting).as_deref() {
        _ if skip => PermissionMode::Bypass,
        Some("bypassPermissions") => PermissionMode::Bypass,
        None | Some("auto") => PermissionMode::Auto,
        Some("acceptEdits") => PermissionMode::AcceptEdits,
        // The strict modes, and values on which it exits.
        Some(_) => PermissionMode::Ask,
    }
}

#[test]
fn no_text_makes_a_launch_looser_than_its_reported_mode() {
    let mut random = Random::new();
    let mut checked = 0;
    for _ in 0..rounds(6000) {
        let typed = json!({"args": random.text(CLAUDE, 5, " "), "command": format!("claude {}", random.text(CLAUDE, 1, " "))});
        let request = json!({
            "agent": "claude",
            "mode": random.pick(&[None, None, Some("ask"), Some("accept-edits")]),
            "own_args": (random.below(4) == 0).then(|| random.text(CLAUDE, 3, " ")),
            "prompt": random.pick(&[None, Some(SKIP), Some("--permission-mode=auto")]),
        });
        let Ok(launch) =
            compose(&from(json!({"agents": {"claude": typed}})), &machine(), &from(request.clone()))
        else {
            continue;
        };
        let Some(reported) = launch.mode.known() else { continue };
        checked += 1;
        assert_eq!(claudes_mode(&launch.argv, 0), reported, "{typed} {request}: {:?}", launch.argv);
        assert!(claudes_mode(&launch.argv, 1) <= reported, "{typed} {request}: {:?}", launch.argv);
    }
    assert!(checked > 2000, "only {checked} launches were accepted");
}
