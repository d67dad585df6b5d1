//! Types a first prompt into a program that takes none as an argument. Each gives up if the program ends.

use std::time::Duration;

use tokio::time::{sleep, timeout};

use crate::Terminal;

/// How long the screen's text must stay the same. Output alone says little: some programs redraw forever.
const SETTLED: Duration = Duration::from_millis(500);
const REACTION: Duration = Duration::from_secs(5);

pub(crate) async fn when_ready(terminal: &Terminal, text: &str) -> Option<()> {
    let before = loop {
        until(terminal, || takes_paste(terminal)).await?;
        let before = terminal.screen_text();
        sleep(SETTLED).await;
        if terminal.screen_text() == before && takes_paste(terminal) {
            break before;
        }
        terminal.pty.upgrade()?;
    };
    terminal.write(bracketed(text).into()).ok()?;
    // A dialog ignores a paste, and there Enter would answer its question.
    timeout(REACTION, until(terminal, || terminal.screen_text() != before)).await.ok()??;
    // Programs take an Enter that follows too closely for part of the paste.
    sleep(SETTLED).await;
    terminal.write(b"\r".into()).ok()
}

pub(crate) async fn at_prompt(terminal: &Terminal, command: &str) -> Option<()> {
    // A shell turns bracketed paste on with its prompt. One that lacks it reads what was typed ahead.
    terminal.output().changed().await.ok()?;
    let keys = match timeout(SETTLED, until(terminal, || takes_paste(terminal))).await {
        Ok(_) => bracketed(command),
        Err(_) => plain(command).replace('\t', " "),
    };
    terminal.write((keys + "\r").into()).ok()
}

async fn until(terminal: &Terminal, holds: impl Fn() -> bool) -> Option<()> {
    let mut output = terminal.output();
    while !holds() {
        output.changed().await.ok()?;
    }
    Some(())
}

fn takes_paste(terminal: &Terminal) -> bool {
    terminal.shared.lock().screen.takes_bracketed_paste()
}

fn bracketed(text: &str) -> String {
    format!("\x1b[200~{}\x1b[201~", plain(text))
}

fn plain(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    text.replace(|character: char| character.is_control() && !matches!(character, '\n' | '\t'), "")
}
