//! Asks a shell a question, past whatever its start-up files print, wait for or leave running.

use std::{
    path::Path,
    process::{Command, Stdio},
    time::Duration,
};

use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};

use crate::{Environment, os};

const TIMEOUT: Duration = Duration::from_secs(10);
const MAX_OUTPUT: u64 = 16 << 20;
/// The shell prints this between null bytes, before and after its answer.
pub(crate) const MARK: &str = "reins-answer";

/// The `name=value` entries that the shell prints between the marks, each ended by a null byte. `None` if it does not
/// get that far in time.
pub(crate) async fn ask(shell: &Path, args: &[&str], environment: &Environment) -> Option<Environment> {
    let mut command = Command::new(shell);
    command.args(args).env_clear().envs(environment);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    // Tools such as direnv would otherwise add one project's variables to every session.
    let home = environment.get("HOME").map(Path::new).filter(|home| home.is_dir());
    command.current_dir(home.unwrap_or(Path::new("/")));
    let (output, _ends_on_drop) = os::login::start_probe(command)?;

    // A background job of an rc file can hold the pipe open, so the second mark ends the reading.
    let mut entries = BufReader::new(output.take(MAX_OUTPUT)).split(0);
    let read = async {
        while entries.next_segment().await.ok()?? != MARK.as_bytes() {}
        let mut answer = Environment::new();
        loop {
            let entry = entries.next_segment().await.ok()??;
            if entry == MARK.as_bytes() {
                return Some(answer);
            }
            if let Some((name, value)) = str::from_utf8(&entry).ok().and_then(|entry| entry.split_once('=')) {
                answer.insert(name.into(), value.into());
            }
        }
    };
    tokio::time::timeout(TIMEOUT, read).await.ok()?
}
