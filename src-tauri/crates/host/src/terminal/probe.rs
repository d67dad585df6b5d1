//! Sees that the gate's hook is in place before a terminal's agent starts, by asking another process of that agent,
//! or else as it starts, by waiting to hear from the hook.

use std::time::Duration;

use reins_agents::hooks::proof::{Probe, Proof};
use reins_process::Spec;
use reins_terminal::Terminal;
use reins_types::{Result, launch::Launch};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio_util::sync::CancellationToken;

const PROOF_WITHIN: Duration = Duration::from_secs(60);
/// How long after the screen has shown that the hook is due.
const HEARD_WITHIN: Duration = Duration::from_secs(10);

/// The words of a launch that follow the agent's command.
pub fn options<'a>(spec: &'a Spec, launch: &Launch) -> &'a [String] {
    &spec.args[launch.command.len().saturating_sub(1).min(spec.args.len())..]
}

/// Whether the hook speaks in time. `due_at` is text that the screen shows when it should have.
pub async fn hear_hook(terminal: &Terminal, heard: &CancellationToken, due_at: &str) -> bool {
    let overdue = async {
        let mut output = terminal.output();
        while !terminal.screen_text().contains(due_at) {
            if output.changed().await.is_err() {
                std::future::pending::<()>().await;
            }
        }
        tokio::time::sleep(HEARD_WITHIN).await;
    };
    heard.run_until_cancelled(overdue).await.is_none()
}

/// `spec` is what `launch` would run. The launch is then changed to fit the version that has answered.
pub async fn prove(probe: Probe, spec: Spec, launch: &mut Launch) -> Result<Proof> {
    let command = &spec.args[..spec.args.len() - options(&spec, launch).len()];
    let private_at = launch.argv.iter().position(|word| Some(word) == launch.private_word.as_ref());
    let spec = Spec { args: [command, &probe.arguments].concat(), ..spec.clone() };
    let mut piped = match reins_process::spawn_piped(&spec) {
        Ok(piped) => piped,
        Err(error) => return Ok(Err(error.to_string())),
    };
    let listen = async {
        piped.stdin.write_all(probe.input.as_bytes()).await.ok()?;
        let mut lines = BufReader::new(&mut piped.stdout).lines();
        loop {
            if let Some(proof) = probe.read(&lines.next_line().await.ok()??, &mut launch.argv) {
                launch.private_word = private_at.map(|at| launch.argv[at].clone());
                return Some(proof);
            }
        }
    };
    let complaints = tokio::spawn(crate::launcher::stderr_tail(piped.stderr));
    let heard = tokio::time::timeout(PROOF_WITHIN, listen).await;
    match heard {
        // Dropping the tree ends it, with nobody kept waiting.
        Ok(Some(proof)) => proof,
        Ok(None) => {
            piped.tree.stop().await;
            Ok(Err(format!(
                "It ended when it was asked for its hooks. It said: {}",
                complaints.await.unwrap_or_default().trim()
            )))
        }
        Err(_) => Ok(Err("It did not answer when it was asked for its hooks.".to_owned())),
    }
}
