//! Reading the conversations that an agent has stored. Its files are only read, a line at a time.

use std::{
    fs::{self, File},
    io::{BufRead, BufReader, Read},
    path::{Path, PathBuf},
    time::UNIX_EPOCH,
};

use reins_process::Environment;
use reins_types::{
    Result,
    chat::Body,
    past::{PastSession, PastSessions},
    session::Timestamp,
    text::title_from,
};
use serde_json::Value;

use crate::Vendor;

/// A longer line is passed over.
const MAX_LINE: u64 = 64 << 20;
/// A conversation's first message comes well within so many lines.
pub(crate) const HEAD_LINES: usize = 200;

pub trait History: Sync {
    /// In any order. This may block.
    fn list(&self, env: &Environment, wanted: &Wanted) -> PastSessions;

    /// This may block.
    fn read(&self, env: &Environment, id: &str) -> Reading;
}

pub struct Wanted {
    /// A conversation must have begun in or below one of these.
    pub folders: Vec<PathBuf>,
    /// In lower case. Each must be in its title or its messages.
    pub words: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct PastTurn {
    /// The first is the person's message, with no id yet.
    pub items: Vec<Body>,
    /// As in [`crate::Output::TurnIds`].
    pub end: Option<String>,
}

pub enum Reading {
    Read(Result<Vec<PastTurn>>),
    /// Only a process of the agent can say.
    Ask(Box<dyn Exchange>),
}

pub trait Exchange: Send {
    /// The words that follow the agent's command.
    fn arguments(&self) -> Vec<String>;
    /// The lines to write: at first, and after each line of the agent's.
    fn take_input(&mut self) -> String;
    /// `None` until the line that ends it.
    fn read(&mut self, line: &str) -> Option<Result<Vec<PastTurn>>>;
}

/// What the start of a file says.
pub(crate) enum Head {
    Conversation {
        id: String,
        folder: String,
        prompt: String,
    },
    /// Of another project or a subagent, or without a message.
    Unwanted,
    Unknown,
}

impl Wanted {
    pub(crate) fn covers(&self, folder: &str) -> bool {
        self.folders.iter().any(|wanted| Path::new(folder).starts_with(wanted))
    }

    /// `said` gives the text of a row that is a message. Only rows that hold one of the `markers` are parsed.
    pub(crate) fn is_in(
        &self,
        title: &str,
        file: &Path,
        markers: &[&str],
        said: fn(&Value) -> String,
    ) -> bool {
        let title = title.to_lowercase();
        let mut missing: Vec<_> = self.words.iter().filter(|word| !title.contains(*word)).collect();
        let mut lines = (!missing.is_empty()).then(|| lines(file)).into_iter().flatten();
        while !missing.is_empty() {
            let Some(line) = lines.next() else { return false };
            if markers.iter().any(|marker| line.contains(marker)) {
                let text =
                    serde_json::from_str(&line).map(|row| said(&row).to_lowercase()).unwrap_or_default();
                missing.retain(|word| !text.contains(*word));
            }
        }
        true
    }
}

impl Vendor {
    pub(crate) fn past_session(&self, file: &Path, id: String, folder: String, title: &str) -> PastSession {
        let written = file.metadata().and_then(|found| found.modified()).ok();
        let updated = written.and_then(|at| at.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
        PastSession {
            id,
            agent: self.id.into(),
            account: None,
            folder,
            title: title_from(title),
            updated: updated.as_millis() as Timestamp,
        }
    }
}

pub(crate) fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

pub(crate) fn is_log(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "jsonl")
}

/// None for what is no plain file, such as a pipe, whose opening would never end.
pub(crate) fn lines(file: &Path) -> impl Iterator<Item = String> + use<> {
    let mut reader = file
        .is_file()
        .then(|| File::open(file).ok())
        .flatten()
        .map(|it| BufReader::with_capacity(32 << 10, it));
    std::iter::from_fn(move || {
        let (reader, mut line) = (reader.as_mut()?, Vec::new());
        let length = reader.take(MAX_LINE).read_until(b'\n', &mut line).ok().filter(|length| *length > 0)?;
        if length as u64 == MAX_LINE {
            reader.skip_until(b'\n').ok()?;
        }
        Some(String::from_utf8(line).unwrap_or_default())
    })
}

pub(crate) fn message(text: String) -> Body {
    let message = reins_types::chat::Message {
        id: String::new(),
        text,
        images: vec![],
        unattended: false,
        verbatim: false,
    };
    Body::User { message }
}
