#![cfg(test)]
#![cfg(unix)]

use std::{io::ErrorKind, path::Path};

use reins_process::{Piped, Spec, spawn_piped};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};

fn sh(script: &str) -> Spec {
    Spec {
        supervisor: env!("CARGO_BIN_EXE_test-supervisor").into(),
        program: "sh".into(),
        args: vec!["-c".into(), script.into()],
        cwd: "/".into(),
        env: [("PATH".into(), "/usr/bin:/bin".into())].into(),
        monitoring: Default::default(),
    }
}

/// Starts a plain child, a daemon and one that ignores signals; each prints its id. Then waits for a line.
const FAMILY: &str = r#"
    sh -c 'echo $$; exec sleep 600' &
    (setsid sh -c 'echo $$; exec sleep 600' &)
    sh -c 'trap "" TERM HUP; echo $$; exec sleep 600' &
    echo $$; read line; exit 7"#;

async fn family() -> (Piped, Vec<String>) {
    let mut piped = spawn_piped(&sh(FAMILY)).unwrap();
    let mut lines = BufReader::new(&mut piped.stdout).lines();
    let mut pids = Vec::new();
    while pids.len() < 4 {
        pids.push(lines.next_line().await.unwrap().unwrap());
    }
    assert_eq!(alive(&pids), 4);
    (piped, pids)
}

fn alive(pids: &[String]) -> usize {
    let exists = |pid: &&String| {
        rustix::process::test_kill_process(rustix::process::Pid::from_raw(pid.parse().unwrap()).unwrap())
            .is_ok()
    };
    pids.iter().filter(exists).count()
}

#[tokio::test]
async fn stopping_ends_daemons_and_processes_that_ignore_signals() {
    let (piped, pids) = family().await;
    piped.tree.stop().await;
    assert_eq!((piped.tree.exited().await, alive(&pids)), (None, 0));
}

#[tokio::test]
async fn the_programs_exit_ends_the_rest_and_keeps_its_code() {
    let (mut piped, pids) = family().await;
    piped.stdin.write_all(b"\n").await.unwrap();
    assert_eq!((piped.tree.exited().await, alive(&pids)), (Some(7), 0));
}

#[tokio::test]
async fn losing_the_handle_ends_the_tree() {
    let (Piped { mut stdout, tree, stdin: _stdin, .. }, _) = family().await;
    drop(tree);
    // Every member holds this pipe, so it closes only when all have ended.
    assert_eq!(stdout.read(&mut [0]).await.unwrap(), 0);
}

#[tokio::test]
async fn a_signal_gives_no_code() {
    assert_eq!(spawn_piped(&sh("kill -9 $$")).unwrap().tree.exited().await, None);
}

#[tokio::test]
async fn the_program_gets_exactly_its_words_and_environment() {
    let mut spec = Spec { program: "env".into(), args: vec!["A=$HOME; 'x'\ny".into()], ..sh("") };
    spec.env.insert("B".into(), "1".into());
    let mut piped = spawn_piped(&spec).unwrap();
    let mut output = String::new();
    piped.stdout.read_to_string(&mut output).await.unwrap();
    assert_eq!(output, "B=1\nPATH=/usr/bin:/bin\nA=$HOME; 'x'\ny\n");
}

#[tokio::test]
async fn a_missing_program_or_folder_is_named() {
    let gone = Path::new("/no/such/thing");
    for spec in [Spec { program: gone.into(), ..sh("") }, Spec { cwd: gone.into(), ..sh("") }] {
        let error = spawn_piped(&spec).err().unwrap();
        assert_eq!(error.kind(), ErrorKind::NotFound);
        assert!(error.to_string().contains("/no/such/thing"), "{error}");
    }
}
