//! Types a first prompt into a program that takes none as an argument.

use std::time::Duration;

use tokio::time::{sleep, timeout};

use crate::Terminal;

/// How long the screen's text must stay the same. Output alone says little: some programs redraw forever.
const SETTLED: Duration = Duration::from_millis(500);
const REACTION: Duration = Duration::from_secs(5);

pub(crate) async fn when_ready(terminal: &Terminal, text: &str) {
    let mut before = settled(terminal).await;
    while !terminal.shared.lock().screen.takes_bracketed_paste() {
        terminal.output.notified().await;
        before = settled(terminal).await;
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let text =
        text.replace(|character: char| character.is_control() && !matches!(character, '\n' | '\t'), "");
    if terminal.write(format!("\x1b[200~{text}\x1b[201~").into_bytes()).is_err() {
        return;
    }
    // A dialog ignores a paste, and there Enter would answer its question.
    let shown = async {
        while picture(terminal) == before {
            terminal.output.notified().await;
        }
    };
    if timeout(REACTION, shown).await.is_ok() {
        // Programs take an Enter that follows too closely for part of the paste.
        sleep(SETTLED).await;
        let _ = terminal.write(b"\r".to_vec());
    }
}

async fn settled(terminal: &Terminal) -> String {
    loop {
        let before = picture(terminal);
        sleep(SETTLED).await;
        if picture(terminal) == before {
            return before;
        }
    }
}

fn picture(terminal: &Terminal) -> String {
    terminal.last_lines(terminal.size().rows.into())
}
