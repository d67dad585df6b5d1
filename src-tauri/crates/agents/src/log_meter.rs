//! Counts the tokens of an agent in a terminal, from the logs that it writes.

use std::{
    collections::HashMap,
    fs::File,
    io::{Read, Seek, SeekFrom},
    path::{Path, PathBuf},
};

use reins_types::{chat::Usage, session::Timestamp};
use serde_json::Value;

/// The most that is read of a log at a time, from its end.
pub const MAX_READ: u64 = 4 << 20;

/// One request to the model. A log can hold it more than once, with counts that grow.
pub struct Request {
    pub id: String,
    pub input: u64,
    pub output: u64,
}

pub struct LogMeter {
    /// A resumed log also holds the rows of earlier runs.
    started: Timestamp,
    /// Only rows that hold this text are parsed.
    marker: &'static str,
    request_in: fn(&Value) -> Option<Request>,
    read: HashMap<PathBuf, u64>,
    counted: HashMap<String, (u64, u64)>,
}

impl LogMeter {
    pub fn new(started: Timestamp, marker: &'static str, request_in: fn(&Value) -> Option<Request>) -> Self {
        Self { started, marker, request_in, read: HashMap::new(), counted: HashMap::new() }
    }

    /// What these logs have gained since they were last read, if anything.
    pub fn read(&mut self, logs: impl IntoIterator<Item = PathBuf>) -> Option<Usage> {
        let mut added = Usage::default();
        for log in logs {
            let from = self.read.get(&log).copied().unwrap_or_default();
            let Some((end, text)) = lines_after(&log, from) else { continue };
            self.read.insert(log, end);
            let rows = text.lines().filter(|line| line.contains(self.marker));
            let rows = rows.filter_map(|line| serde_json::from_str::<Value>(line).ok());
            let time =
                |row: &Value| row["timestamp"].as_str()?.parse().ok().map(jiff::Timestamp::as_millisecond);
            for request in
                rows.filter(|row| time(row) >= Some(self.started)).filter_map(|row| (self.request_in)(&row))
            {
                let (input, output) = self.counted.entry(request.id).or_default();
                added.input_tokens = added.input_tokens.saturating_add(request.input.saturating_sub(*input));
                added.output_tokens =
                    added.output_tokens.saturating_add(request.output.saturating_sub(*output));
                (*input, *output) = (request.input.max(*input), request.output.max(*output));
            }
        }
        (added != Usage::default()).then_some(added)
    }
}

/// The whole lines that follow an offset, and where they end. `None` if there are none.
pub fn lines_after(log: &Path, from: u64) -> Option<(u64, String)> {
    let length = log.metadata().ok().filter(|found| found.is_file() && found.len() > from)?.len();
    let (mut file, from) = (File::open(log).ok()?, from.max(length.saturating_sub(MAX_READ)));
    file.seek(SeekFrom::Start(from)).ok()?;
    let mut added = Vec::new();
    file.take(MAX_READ).read_to_end(&mut added).ok()?;
    added.truncate(added.iter().rposition(|byte| *byte == b'\n')? + 1);
    Some((from + added.len() as u64, String::from_utf8_lossy(&added).into_owned()))
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn each_request_of_this_run_counts_once_its_row_is_whole() {
        let request_in = |row: &Value| {
            Some(Request {
                id: row["id"].to_string(),
                input: row["in"].as_u64()?,
                output: row["out"].as_u64()?,
            })
        };
        let (mut log, mut meter) =
            (tempfile::NamedTempFile::new().unwrap(), LogMeter::new(5000, "out", request_in));
        let mut add = |text: &str| {
            log.write_all(text.as_bytes()).unwrap();
            meter.read([log.path().to_owned()]).map(|usage| (usage.input_tokens, usage.output_tokens))
        };
        let row = |second: u8, id: u8, out: u8| {
            format!(r#"{{"timestamp":"1970-01-01T00:00:0{second}.000Z","id":{id},"in":100,"out":{out}}}"#)
        };
        assert_eq!(add(&format!("{}\nout of order\n{}", row(4, 1, 9), row(5, 2, 1))), None);
        assert_eq!(add("\n"), Some((100, 1)));
        assert_eq!(add(&format!("{}\n{}\n", row(6, 2, 20), row(6, 3, 2))), Some((100, 21)));
        assert_eq!(add(&format!("{}\n", row(7, 2, 1))), None);
    }
}
