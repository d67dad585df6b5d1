//! Types a prompt into a program as a person would: pasted when it is ready, and then entered.

use std::time::Duration;

use tokio::time::{sleep, timeout};

use crate::Terminal;

/// How long the screen's text must stay the same. Output alone says little: some programs redraw forever.
const SETTLED: Duration = Duration::from_millis(500);
const REACTION: Duration = Duration::from_secs(5);

/// Why Enter was not pressed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NotPasted {
    Ended,
    /// It never took bracketed paste with a screen that was still.
    Busy,
    /// Its screen showed nothing of the paste.
    Ignored,
    /// Enter would have answered a question.
    Asking,
}

impl Terminal {
    /// Pastes the text and presses Enter, once the program takes bracketed paste and has settled. Control
    /// characters are left out. `asks` says whether the program is known to be showing a question.
    pub async fn paste(
        &self,
        text: &str,
        ready_within: Duration,
        asks: impl Fn() -> bool,
    ) -> Result<(), NotPasted> {
        let unasked = || if asks() { Err(NotPasted::Asking) } else { Ok(()) };
        let press = |keys: String| unasked().and_then(|()| self.write(keys.into()).or(Err(NotPasted::Ended)));
        unasked()?;
        let before = timeout(ready_within, self.settled()).await.or(Err(NotPasted::Busy))??;
        press(bracketed(text))?;
        // A dialog ignores a paste, and there Enter would answer its question.
        timeout(REACTION, self.until(|| self.screen_text() != before))
            .await
            .or(Err(NotPasted::Ignored))??;
        // Programs take an Enter that follows too closely for part of the paste.
        sleep(SETTLED).await;
        press("\r".into())
    }

    /// For a first prompt, which waits for as long as the program runs.
    pub fn paste_when_ready(&self, text: String) {
        let terminal = self.clone();
        tokio::spawn(async move { terminal.paste(&text, Duration::MAX, || false).await });
    }

    /// The same for a shell, which gets the command as soon as it shows a prompt.
    pub fn enter_at_prompt(&self, command: String) {
        let terminal = self.clone();
        tokio::spawn(async move {
            // A shell turns bracketed paste on with its prompt. One that lacks it reads what was typed ahead.
            terminal.output().changed().await.ok()?;
            let keys = match timeout(SETTLED, terminal.until(|| terminal.takes_paste())).await {
                Ok(_) => bracketed(&command),
                Err(_) => plain(&command).replace('\t', " "),
            };
            terminal.write((keys + "\r").into()).ok()
        });
    }

    /// Gives the screen's text.
    async fn settled(&self) -> Result<String, NotPasted> {
        loop {
            self.until(|| self.takes_paste()).await?;
            let before = self.screen_text();
            sleep(SETTLED).await;
            self.pty.upgrade().ok_or(NotPasted::Ended)?;
            if self.screen_text() == before && self.takes_paste() {
                return Ok(before);
            }
        }
    }

    async fn until(&self, holds: impl Fn() -> bool) -> Result<(), NotPasted> {
        let mut output = self.output();
        while !holds() {
            output.changed().await.or(Err(NotPasted::Ended))?;
        }
        Ok(())
    }

    fn takes_paste(&self) -> bool {
        self.shared.lock().screen.takes_bracketed_paste()
    }
}

fn bracketed(text: &str) -> String {
    format!("\x1b[200~{}\x1b[201~", plain(text))
}

fn plain(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    text.replace(|character: char| character.is_control() && !matches!(character, '\n' | '\t'), "")
}
