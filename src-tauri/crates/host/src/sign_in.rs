//! Runs a driver's check of whether its agent is signed in. What the program prints is read and dropped.

use std::{path::Path, time::Duration};

use reins_agents::sign_in::Exchange;
use reins_process::Spec;
use reins_types::{
    app::SignIn,
    launch::{LaunchRequest, Wiring},
};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};

use crate::launcher::{self, Launcher};

const ANSWER_WITHIN: Duration = Duration::from_secs(60);
const MAX_OUTPUT: u64 = 1 << 20;

pub struct Question {
    pub spec: Spec,
    exchange: Exchange,
}

impl Question {
    /// With the agent's Command and Environment, in the home folder. `program` is where that Command was found.
    pub async fn new(launcher: &Launcher, agent: &str, account: &str, program: &str) -> Option<Self> {
        let home = launcher.environment.home();
        let check = reins_agents::driver(agent)?.sign_in_check(home)?;
        let request =
            LaunchRequest { agent: agent.into(), account: Some(account.into()), ..LaunchRequest::default() };
        let launch = launcher.compose(&request, Wiring::default()).await.ok()?;
        launcher.ready_account(&request, &launch).await.ok()?;
        let mut env = launcher.variables_of(&launch).await;
        env.extend(check.variables.iter().map(|(name, value)| (name.to_string(), value.to_string())));
        let mut spec = launcher.spec(program.into(), Path::new(home), env);
        spec.args = launch.command.into_iter().skip(1).collect();
        spec.args.extend(check.arguments.iter().map(|word| word.to_string()));
        Some(Self { spec, exchange: check.exchange })
    }

    pub async fn ask(&self) -> SignIn {
        let Ok(piped) = reins_process::spawn_piped(&self.spec) else { return SignIn::Unknown };
        let (mut stdin, mut stdout) = (piped.stdin, BufReader::new(piped.stdout.take(MAX_OUTPUT)));
        tokio::spawn(launcher::stderr_tail(piped.stderr));
        let answer = async {
            match &self.exchange {
                Exchange::Report(read) => {
                    drop(stdin);
                    let mut printed = Vec::new();
                    stdout.read_to_end(&mut printed).await.ok()?;
                    Some(read(&String::from_utf8_lossy(&printed)))
                }
                Exchange::Protocol { input, read } => {
                    stdin.write_all(input.as_bytes()).await.ok()?;
                    let mut lines = stdout.lines();
                    loop {
                        let message = serde_json::from_str(&lines.next_line().await.ok()??);
                        if let Some(answer) = read(&message.unwrap_or_default()) {
                            return Some(answer);
                        }
                    }
                }
            }
        };
        let answer = tokio::time::timeout(ANSWER_WITHIN, answer).await;
        piped.tree.stop().await;
        answer.ok().flatten().unwrap_or(SignIn::Unknown)
    }
}
