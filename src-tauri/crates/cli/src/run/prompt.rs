//! The message of `reins run`: its arguments, and what is piped in.

use std::{io::IsTerminal, time::Duration};

use reins_types::{ErrorCode, Result};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};

use crate::output;

/// Many programs start others with a pipe that they never write to or close.
const FIRST_BYTE: Duration = Duration::from_secs(2);
/// The host's limit for a message.
const MAX_MB: u64 = 4;

pub struct Prompt {
    pub text: String,
    /// Some of it is data, in which `@path` must attach nothing.
    pub verbatim: bool,
}

/// With no words, or with `-` as the last, the input is waited for however long it takes.
pub async fn read(words: &[String]) -> Result<Prompt> {
    let asked_for = words.last().is_some_and(|word| word == "-");
    let typed = words[..words.len() - usize::from(asked_for)].join(" ");
    let mut input = BufReader::new(tokio::io::stdin()).take((MAX_MB << 20) + 1);
    let mut bytes = Vec::new();
    if asked_for || !std::io::stdin().is_terminal() {
        let patience = if asked_for || words.is_empty() { Duration::MAX } else { FIRST_BYTE };
        if tokio::time::timeout(patience, input.fill_buf()).await.is_ok() {
            let unreadable = |error| ErrorCode::System.with(format!("Cannot read the input: {error}."));
            input.read_to_end(&mut bytes).await.map_err(unreadable)?;
        } else {
            output::note(
                "reins: Nothing was piped in, so the prompt goes alone. End it with `-` to wait for input.",
            );
        }
    }
    if bytes.len() as u64 > MAX_MB << 20 {
        return Err(ErrorCode::TooLarge.with(format!("The input is over {MAX_MB} MB. Name a file instead.")));
    }
    let piped = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    let piped =
        piped.ok_or_else(|| ErrorCode::Invalid.with("The input is not UTF-8 text. Name a file instead."))?;
    let piped = piped.trim_start_matches('\u{feff}').trim_end();
    match (typed.trim().is_empty(), piped.is_empty()) {
        (true, true) => {
            Err(ErrorCode::Invalid.with("The prompt is empty. Give it after `--`, or pipe it in."))
        }
        (true, false) => Ok(Prompt { text: piped.to_owned(), verbatim: false }),
        (false, true) => Ok(Prompt { text: typed, verbatim: false }),
        (false, false) => Ok(Prompt { text: format!("{typed}\n\n{piped}"), verbatim: true }),
    }
}
