//! Seeded damage to a profile. `Fixture::run` holds each import to its preview and to a second import.

use fastrand::Rng;

use super::*;

const OURS: [&str; 4] = [
    "",
    "mode = 'ask'\nshell = 'powershell'",
    "chat_mode = 'ask'\nagents.claude.mode = 'ask'\nagents.codex.args = '-s read-only'\nagents.goose.mode = 'ask'",
    "mode = 'auto'\nagents.claude.command = '/mine'\nagents.codex.args = \"'\"\nagents.gemini.args = '--yolo'",
];

fn sample() -> Value {
    json!({
        "agentDefaultArgs": { "claude": format!("--model 'a b' {SKIP}"), "codex": CODEX_SKIP, "gemini": "-m $X" },
        "agentDefaultEnv": { "goose": { "GOOSE_MODE": "auto" }, "claude": { "TOKEN": "hunter2" } },
        "agentCmdOverrides": { "claude": "npx claude", "codex": "~/codex" },
        "agentYoloDefaultsMigrated": true,
        "agentPermissionDefault": null,
        "agentPermissionOverrides": { "qwen-code": "auto" },
        "nativeChatPermissionMode": null,
    })
}

fn odd_value(random: &mut Rng) -> Value {
    let words = [
        SKIP,
        CODEX_SKIP,
        "--yolo",
        "--permission-mode",
        "plan",
        "auto",
        "full-access",
        "-s",
        "read-only",
        "--",
        "'",
        "\"",
        "\\",
        "$X",
        "#",
        "|",
        "\n",
        "\0",
        "é",
        "--model",
        "--unknown",
        "claude",
        "GOOSE_MODE=auto",
        "",
    ];
    match random.u8(..10) {
        0 => json!(null),
        1 => json!(7),
        2 => json!([true]),
        3 => json!({}),
        _ => {
            json!(Vec::from_iter((0..random.u8(1..4)).map(|_| words[random.usize(..words.len())])).join(" "))
        }
    }
}

fn mutate(random: &mut Rng, value: &mut Value, depth: usize) {
    match value.as_object_mut().filter(|map| !map.is_empty() && (depth == 0 || random.u8(..6) > 0)) {
        Some(map) => {
            let at = random.usize(..map.len());
            mutate(random, map.values_mut().nth(at).unwrap(), depth + 1);
        }
        None => *value = odd_value(random),
    }
}

fn corrupt(random: &mut Rng, bytes: &mut Vec<u8>) {
    let at = random.usize(..bytes.len());
    match random.u8(..3) {
        0 => bytes.truncate(at),
        1 => bytes[at] = random.u8(..),
        _ => drop(bytes.remove(at)),
    }
}

fn write_database(reins: &Fixture, settings: &Value) -> String {
    let path = reins.orca("profiles/local-default/profile-state.db");
    let db = rusqlite::Connection::open(&path).unwrap();
    db.execute_batch("PRAGMA journal_mode = WAL; CREATE TABLE profile_state_documents (domain, payload)")
        .unwrap();
    db.execute("INSERT INTO profile_state_documents VALUES ('settings', ?)", [settings.to_string()]).unwrap();
    path.display().to_string()
}

#[test]
fn no_damage_crashes_an_import_leaks_a_value_or_overrides_a_choice() {
    let (mut imported, mut refused) = (0, 0);
    for seed in 0..64 {
        let random = &mut Rng::with_seed(seed);
        let reins = Fixture::to(OURS[random.usize(..OURS.len())]);
        let mut settings = sample();
        (0..random.u8(1..6)).for_each(|_| mutate(random, &mut settings, 0));
        let (file, mut bytes) = if seed % 8 == 0 {
            let path = write_database(&reins, &settings);
            (path.clone(), fs::read(path).unwrap())
        } else {
            ("orca-data.json".into(), json!({ "settings": settings }).to_string().into_bytes())
        };
        if seed % 4 == 0 {
            corrupt(random, &mut bytes);
        }
        println!("seed {seed}: {settings}");
        reins.write(&file, bytes);

        let before = reins.settings();
        let Ok(preview) = reins.run() else {
            refused += 1;
            continue;
        };
        imported += 1;
        assert!(!json!(preview).to_string().contains("hunter2"));
        let after = reins.settings();
        assert!(before.chat_mode.is_none_or(|mode| after.chat_mode == Some(mode)));
        for agent in &preview.agents {
            let Ok(old) = reins.try_launch(&before, &agent.id) else { continue };
            let chosen = old.source != reins_types::ModeSource::SharedDefault;
            assert!(agent.mode.is_some_and(|mode| !chosen || mode == old.mode), "{agent:?}");
        }
    }
    assert!(imported > 40 && refused > 0, "{imported} imported, {refused} refused");
}
