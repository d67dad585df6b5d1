//! Sees that the gate's hook is in place before a terminal's agent starts, by asking another process of that agent.

use std::time::Duration;

use reins_agents::{Driver, hooks::proof::Proof};
use reins_process::Spec;
use reins_types::Result;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};

const PROOF_WITHIN: Duration = Duration::from_secs(60);

/// `spec` is the terminal's launch, whose first `command_words` arguments belong to the agent's command.
pub async fn prove(agent: &'static dyn Driver, spec: &Spec, command_words: usize) -> Result<Proof> {
    let (command, launch) = spec.args.split_at(command_words.min(spec.args.len()));
    let probe = agent.probe(launch, &spec.cwd.display().to_string());
    let spec = Spec { args: [command, &probe.arguments].concat(), ..spec.clone() };
    let mut piped = match reins_process::spawn_piped(&spec) {
        Ok(piped) => piped,
        Err(error) => return Ok(Err(error.to_string())),
    };
    let listen = async {
        piped.stdin.write_all(probe.input.as_bytes()).await.ok()?;
        let mut lines = BufReader::new(&mut piped.stdout).lines();
        loop {
            if let Some(proof) = probe.read(&lines.next_line().await.ok()??) {
                return Some(proof);
            }
        }
    };
    let complaints = tokio::spawn(crate::launcher::last_words(piped.stderr));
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
