#![cfg(test)]

use std::{io::ErrorKind, time::Duration};

use reins_process::Spec;
use reins_terminal::{Extent, NotPasted, Screen, Terminal, Update, Viewer};
use reins_types::terminal::{TerminalEvent, TerminalSize};

fn bash(script: &str) -> Terminal {
    let spec = Spec {
        supervisor: env!("CARGO_BIN_EXE_terminal-test-supervisor").into(),
        program: "bash".into(),
        args: vec!["-c".into(), script.into()],
        cwd: "/".into(),
        env: [("PATH".into(), "/usr/bin:/bin".into()), ("HISTFILE".into(), "/dev/null".into())].into(),
        monitoring: Default::default(),
    };
    Terminal::spawn(&spec, TerminalSize::default()).unwrap()
}

/// Draws what a viewer is sent.
struct View {
    viewer: Viewer,
    screen: Screen,
    events: Vec<TerminalEvent>,
    bytes: usize,
}

impl View {
    fn of(terminal: &Terminal) -> Self {
        Self { viewer: terminal.viewer(), screen: Screen::new(terminal.size()), events: Vec::new(), bytes: 0 }
    }

    async fn step(&mut self) -> bool {
        match self.viewer.next().await {
            Some(Update::Bytes(bytes)) => {
                assert_eq!(self.screen.feed(&bytes).for_program, b"");
                self.bytes += bytes.len();
                self.viewer.acks().ack(bytes.len() as u32);
            }
            Some(Update::Event(event)) => {
                match event {
                    TerminalEvent::Snapshot { size, .. } => self.screen = Screen::new(size),
                    TerminalEvent::Resized { size } => drop(self.screen.resize(size)),
                    TerminalEvent::Exited { .. } => {}
                }
                self.events.push(event);
            }
            None => return false,
        }
        true
    }

    async fn shows(&mut self, text: &str) {
        while !self.screen.last_lines(30).contains(text) {
            assert!(self.step().await, "it ended with: {}", self.screen.last_lines(30));
        }
    }

    async fn finished(mut self) -> Self {
        while self.step().await {}
        self
    }
}

#[tokio::test]
async fn an_ended_terminal_gives_its_last_screen_and_then_its_code() {
    let terminal = bash("echo $TERM $COLORTERM; exit 3");
    assert_eq!(terminal.exited().await, Some(3));
    let view = View::of(&terminal).finished().await;
    assert_eq!(view.screen.last_lines(9), "xterm-256color truecolor");
    let snapshot = TerminalEvent::Snapshot { size: TerminalSize::default(), length: view.bytes as u32 };
    assert_eq!(view.events, [snapshot, TerminalEvent::Exited { code: Some(3) }]);
    assert_eq!(terminal.write(b"x".into()).unwrap_err().kind(), ErrorKind::BrokenPipe);
}

#[tokio::test]
async fn a_query_is_answered_once_however_many_are_watching() {
    for viewers in [0, 3] {
        let terminal = bash(r"stty -echo; printf 'ab\e[6n\e[c'; read -rd c got; echo ${got//$'\e'/^}");
        for view in (0..viewers).map(|_| View::of(&terminal)).collect::<Vec<_>>() {
            view.finished().await;
        }
        terminal.exited().await;
        assert_eq!(terminal.last_lines(1), "ab^[1;3R^[?1;2");
    }
}

#[tokio::test]
async fn a_stalled_viewer_does_not_hold_the_program_up_and_ends_on_the_same_picture() {
    let terminal = bash("seq 400000");
    let stalled = View::of(&terminal);
    terminal.exited().await;
    let stalled = stalled.finished().await;
    assert!(stalled.bytes < 200_000, "{}", stalled.bytes);
    let text: Vec<_> = (389_972..=400_000).map(|line| line.to_string()).collect();
    assert_eq!(stalled.screen.last_lines(usize::MAX), text.join("\n"));
}

#[tokio::test]
async fn a_viewer_that_never_acknowledges_is_sent_a_bounded_amount() {
    let terminal = bash("head -c 3000000 /dev/zero | tr '\\0' x");
    let (mut viewer, mut sent) = (terminal.viewer(), 0);
    loop {
        tokio::select! {
            biased;
            update = viewer.next() => if let Update::Bytes(bytes) = update.unwrap() { sent += bytes.len() },
            _ = terminal.exited() => break,
        }
    }
    assert!((1..400_000).contains(&sent), "{sent}");
}

#[tokio::test]
async fn ctrl_c_ends_a_flood_and_the_viewer_gets_its_scrollback_back() {
    let terminal = bash("trap 'echo stopped; read' INT; yes a line of a flood");
    let mut view = View::of(&terminal);
    // Left unread for long enough, it falls behind.
    let mut other = View::of(&terminal);
    while other.bytes < 1 << 20 {
        other.step().await;
    }
    terminal.write(b"\x03".into()).unwrap();
    view.shows("stopped").await;
    while view.screen.last_lines(usize::MAX).lines().count() < 10_000 {
        view.step().await;
    }
    other.shows("stopped").await;
    assert_eq!(view.screen.snapshot(Extent::ScreenOnly), other.screen.snapshot(Extent::ScreenOnly));
}

#[tokio::test]
async fn job_control_works_and_stopping_ends_a_suspended_job() {
    let terminal = bash("PS1='ready> ' exec bash --norc -i");
    let mut view = View::of(&terminal);
    terminal.write(b"sh -c 'echo $((6 * 7)); exec sleep 600'\r".into()).unwrap();
    view.shows("42").await;
    terminal.write(b"\x1a".into()).unwrap();
    view.shows("Stopped").await;
    terminal.tree().stop().await;
    assert_eq!(view.finished().await.events.last(), Some(&TerminalEvent::Exited { code: None }));
}

#[tokio::test]
async fn the_program_and_viewers_follow_a_resize_within_limits() {
    let terminal = bash("read; stty size");
    let view = View::of(&terminal);
    terminal.resize(TerminalSize { cols: u16::MAX, rows: 0 });
    terminal.write(b"\r".into()).unwrap();
    let view = view.finished().await;
    assert_eq!(view.events[1], TerminalEvent::Resized { size: TerminalSize { cols: 1000, rows: 2 } });
    assert_eq!(view.screen.last_lines(1), "2 1000");
}

#[tokio::test]
async fn a_large_paste_arrives_whole_and_one_past_the_limit_is_refused() {
    let terminal = bash("stty raw -echo; echo ready; head -c 1000000 | wc -c");
    let mut view = View::of(&terminal);
    view.shows("ready").await;
    assert_eq!(terminal.write(vec![b'x'; 9 << 20]).unwrap_err().kind(), ErrorKind::QuotaExceeded);
    terminal.write(vec![b'x'; 1_000_000]).unwrap();
    view.shows("1000000").await;
}

#[tokio::test]
async fn a_first_prompt_is_pasted_as_text_and_then_entered() {
    let terminal = bash(r"stty raw -echo; printf '\e[?2004h'; cat -vE");
    terminal.paste_when_ready("one\r\ntwo\x1b[201~\x03".into(), None, || false);
    let mut view = View::of(&terminal);
    view.shows("^M").await;
    assert_eq!(terminal.last_lines(9).replace(' ', ""), "^[[200~one$\ntwo[201~^[[201~^M");
}

#[tokio::test]
async fn a_first_prompt_is_not_entered_once_the_program_asks_something() {
    let terminal = bash(r"stty raw -echo; printf '\e[?2004h'; cat -v");
    let (pasting, given_up) = tokio::sync::oneshot::channel::<()>();
    let screen = terminal.clone();
    terminal.paste_when_ready("Go".into(), None, move || {
        !pasting.is_closed() && screen.last_lines(1).contains("Go")
    });
    given_up.await.unwrap_err();
    terminal.write(b"end".into()).unwrap();
    View::of(&terminal).shows("end").await;
    assert_eq!(terminal.last_lines(9), "^[[200~Go^[[201~end");
}

#[tokio::test]
async fn dropping_the_terminal_stops_its_program() {
    let view = View::of(&bash("sleep 600"));
    assert_eq!(view.finished().await.events.last(), Some(&TerminalEvent::Exited { code: None }));
}

#[tokio::test]
async fn a_paste_gives_up_on_a_program_that_is_never_ready() {
    let pasted = bash("sleep 600").paste("text", Duration::from_millis(10), || false).await;
    assert_eq!(pasted, Err(NotPasted::Busy));
}

#[tokio::test]
async fn a_first_prompt_that_a_dialog_swallows_is_pasted_again_and_answers_no_dialog() {
    // Each dialog reads up to its answer, and shows what it was given. It changes no text when a paste comes.
    let dialog = |name| {
        format!(
            r"printf {name}; read -rd '~' a; read -rd '~' b; printf '\e[?25l\e[?25h'; read -rd y c; printf %q $c-;"
        )
    };
    let (first, second) = (dialog("trust?"), dialog("update?"));
    let terminal = bash(&format!(r"stty raw -echo; printf '\e[?2004h'; {first} {second} cat -v"));
    terminal.paste_when_ready("Go".into(), None, || false);
    let mut view = View::of(&terminal);
    for question in ["trust?", "update?"] {
        view.shows(question).await;
        let drawn = view.bytes;
        while view.bytes == drawn {
            view.step().await;
        }
        terminal.write(b"y".into()).unwrap();
    }
    view.shows("^M").await;
    assert_eq!(terminal.last_lines(9), "trust?-update?-^[[200~Go^[[201~^M");
}

#[tokio::test]
async fn a_first_prompt_outlasts_a_dialog_that_is_resized_and_then_closes_by_itself() {
    // The dialog draws itself again at a new size, just after the paste. Enter would end it with "answered".
    let dialog = r"printf login; read -rd '~' a; read -rd '~' b; printf '\e[?25l'; until [ $(tput cols) = 61 ]; do sleep 0.05; done; printf ' wide'; read -rt 1 -d $'\r' c && printf ' answered'; printf ' done '";
    let terminal = bash(&format!(r"export TERM=xterm; stty raw -echo; printf '\e[?2004h'; {dialog}; cat -v"));
    let mut view = View::of(&terminal);
    view.shows("login").await;
    terminal.paste_when_ready(
        "Go".into(),
        Some(Box::new(|screen| !screen.trim_end().ends_with("wide"))),
        || false,
    );
    let drawn = view.bytes;
    while view.bytes == drawn {
        view.step().await;
    }
    terminal.resize(TerminalSize { cols: 61, rows: 20 });
    view.shows("^M").await;
    assert_eq!(terminal.last_lines(9), "login wide done ^[[200~Go^[[201~^M");
}

#[tokio::test]
async fn a_first_prompt_is_never_typed_into_a_dialog_that_takes_text() {
    let terminal = bash(
        r"stty raw -echo; printf '\e[?2004hEnter your API key:'; read -rd y key; printf '[%q] >' $key; cat -v",
    );
    let mut view = View::of(&terminal);
    view.shows("API key").await;
    terminal.paste_when_ready("Go".into(), Some(Box::new(|screen| screen.contains('>'))), || false);
    tokio::time::pause();
    tokio::time::sleep(Duration::from_secs(600)).await;
    tokio::time::resume();
    terminal.write(b"ky".into()).unwrap();
    view.shows("^M").await;
    assert_eq!(terminal.last_lines(9), "Enter your API key:[k] >^[[200~Go^[[201~^M");
}
