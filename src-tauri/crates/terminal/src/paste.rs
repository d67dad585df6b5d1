//! Types a prompt into a program as a person would: pasted when it is ready, and then entered.

use std::time::Duration;

use tokio::time::{sleep, timeout};

use crate::{Terminal, screen::Prompt};

/// How long the screen's text must stay the same. Output alone says little: some programs redraw forever.
const SETTLED: Duration = Duration::from_millis(500);
const REACTION: Duration = Duration::from_secs(5);
/// After this long, a first prompt is offered to a screen that is not recognised.
const RECOGNISED_WITHIN: Duration = Duration::from_secs(20);
const ENTER_AGAIN_AFTER: Duration = Duration::from_secs(3);
const MAX_ENTERS: usize = 5;
/// How many letters of a text are looked for on the screen.
const ECHOED_LETTERS: usize = 24;
/// Words of the dialogs that agents open with, in lower case.
const DIALOG_WORDS: [&str; 6] = ["enter to ", "esc to ", "paste ", "api key", "trust", "sign in"];
/// Plain, in kitty's keyboard protocol, and under xterm's `modifyOtherKeys`.
const CTRL_C: [&[u8]; 3] = [b"\x03", b"\x1b[99;5u", b"\x1b[27;5;99~"];

type ScreenTest = Box<dyn Fn(&str) -> bool + Send + Sync>;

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
    /// Enter would also have sent what the person has half typed.
    Draft,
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
        unasked(&asks)?;
        let before = timeout(ready_within, self.settled()).await.or(Err(NotPasted::Busy))??;
        unasked(&asks)?;
        if self.has_draft() {
            return Err(NotPasted::Draft);
        }
        self.offer(text, &before).await?;
        // Programs take an Enter that follows too closely for part of the paste.
        sleep(SETTLED).await;
        unasked(&asks)?;
        self.press("\r".into())
    }

    /// For a first prompt, which waits for as long as the program runs. A dialog at its start, such as one about
    /// trusting the folder, ignores the paste, so it is made again once the dialog has changed.
    /// `takes_input` recognises the program's prompt box on the screen, where we know its look.
    pub fn paste_when_ready(
        &self,
        text: String,
        takes_input: Option<ScreenTest>,
        asks: impl Fn() -> bool + Send + 'static,
    ) {
        let terminal = self.clone();
        tokio::spawn(async move {
            let is_ready = |screen: &str| takes_input.as_ref().is_none_or(|takes| takes(screen));
            loop {
                let recognised = terminal.until(|| is_ready(&terminal.screen_text()));
                let is_overdue = timeout(RECOGNISED_WITHIN, recognised).await.is_err();
                let before = terminal.settled().await?;
                let was_ready = is_ready(&before);
                // A new version may have another look, and is tried all the same. A dialog that takes text is not.
                if !was_ready && (!is_overdue || looks_like_dialog(&before)) {
                    terminal.until(|| terminal.screen_text() != before).await?;
                    continue;
                }
                unasked(&asks)?;
                let with_ours = terminal.typed() + 1;
                let has_it = || is_echoed(&text, &before, &terminal.screen_text());
                if terminal.offer(&text, &before).await.is_ok() && was_ready {
                    // The screen may have changed for another reason, with the paste still on its way in.
                    timeout(REACTION, terminal.until(has_it)).await.ok();
                    break;
                }
                // A program that was only slow has it by now, and must not get it twice.
                let has_moved_on = |now: &str| terminal.typed() > with_ours || now != before && is_ready(now);
                terminal.until(|| has_it() || has_moved_on(&terminal.screen_text())).await?;
                if has_it() {
                    break;
                }
            }
            sleep(SETTLED).await;
            // An agent that is still starting may drop the key. It is pressed again only if nothing at all came of it.
            let presses = if takes_input.is_some() { MAX_ENTERS } else { 1 };
            for _ in 0..presses {
                unasked(&asks)?;
                terminal.press("\r".into())?;
                let (before, typed) = (terminal.screen_text(), terminal.typed());
                sleep(ENTER_AGAIN_AFTER).await;
                if terminal.screen_text() != before || terminal.typed() != typed {
                    break;
                }
            }
            Ok::<_, NotPasted>(())
        });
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

    /// Pastes, and succeeds if the program reacts. A dialog does not, and there Enter would answer its question.
    async fn offer(&self, text: &str, before: &str) -> Result<(), NotPasted> {
        self.press(bracketed(text))?;
        let (typed, size) = (self.typed(), self.size());
        timeout(REACTION, self.until(|| self.screen_text() != before))
            .await
            .or(Err(NotPasted::Ignored))??;
        // The screen may have changed for the person's keys instead, or for a new size.
        let is_ours =
            (self.typed(), self.size()) == (typed, size) || is_echoed(text, before, &self.screen_text());
        if is_ours { Ok(()) } else { Err(NotPasted::Ignored) }
    }

    fn press(&self, keys: String) -> Result<(), NotPasted> {
        self.write(keys.into()).or(Err(NotPasted::Ended))
    }

    /// The screen decides where it can. Otherwise, any key since the last Enter may have left text.
    fn has_draft(&self) -> bool {
        let shared = self.shared.lock();
        match shared.screen.prompt() {
            Prompt::Empty => false,
            Prompt::Filled => shared.typed > 0,
            Prompt::Unknown => shared.unentered,
        }
    }

    fn typed(&self) -> u64 {
        self.shared.lock().typed
    }

    /// Gives the screen's text, once neither the program nor the person is changing it.
    async fn settled(&self) -> Result<String, NotPasted> {
        loop {
            self.until(|| self.takes_paste()).await?;
            let (before, typed) = (self.screen_text(), self.typed());
            sleep(SETTLED).await;
            self.pty.upgrade().ok_or(NotPasted::Ended)?;
            if self.screen_text() == before && self.typed() == typed && self.takes_paste() {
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

/// Whether the keys end with Enter or Ctrl+C. Alt+Enter only begins a new line.
pub(crate) fn ends_input(keys: &[u8]) -> bool {
    CTRL_C.iter().any(|key| keys.ends_with(key)) || keys.ends_with(b"\r") && !keys.ends_with(b"\x1b\r")
}

fn unasked(asks: impl Fn() -> bool) -> Result<(), NotPasted> {
    if asks() { Err(NotPasted::Asking) } else { Ok(()) }
}

fn looks_like_dialog(screen: &str) -> bool {
    let screen = screen.to_lowercase();
    DIALOG_WORDS.iter().any(|words| screen.contains(words))
}

/// Whether the start of the text has appeared on the screen, however it is wrapped there. A long text shows as a
/// placeholder such as "[Pasted 40 lines]". A short one could be a dialog's own word, so it must stand alone.
fn is_echoed(text: &str, before: &str, now: &str) -> bool {
    let letters = |text: &str| String::from_iter(text.chars().filter(|it| it.is_alphanumeric()));
    let start = String::from_iter(letters(text).chars().take(ECHOED_LETTERS));
    let shows = |screen: &str| match start.chars().count() {
        0 => false,
        1..8 => screen.lines().any(|line| letters(line) == start),
        _ => letters(screen).contains(&start),
    };
    shows(now) && !shows(before) || now.contains("[Pasted") && !before.contains("[Pasted")
}

fn bracketed(text: &str) -> String {
    format!("\x1b[200~{}\x1b[201~", plain(text))
}

fn plain(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    text.replace(|character: char| character.is_control() && !matches!(character, '\n' | '\t'), "")
}

#[cfg(test)]
mod tests {
    use super::ends_input;

    #[test]
    fn enter_and_ctrl_c_end_the_input_in_every_keyboard_protocol() {
        for keys in ["a\r", "a\x03", "a\x1b[99;5u", "a\x1b[27;5;99~"] {
            assert!(ends_input(keys.as_bytes()), "{keys:?}");
        }
        for keys in ["a", "\x1b\r", "\x1b[13;2u", "\x1b[99;3u", "\x1b[99;5ua"] {
            assert!(!ends_input(keys.as_bytes()), "{keys:?}");
        }
    }
}
