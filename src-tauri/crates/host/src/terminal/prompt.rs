//! Pastes a first prompt that is not on the agent's command line.

use std::time::Duration;

use reins_terminal::Terminal;
use tokio::time::timeout;

use crate::{launcher::Prepared, records::Record};

/// After this long the prompt is offered to a screen that we do not recognise. A dialog ignores it.
const RECOGNISED_WITHIN: Duration = Duration::from_secs(20);

pub fn paste(agent: &Prepared, terminal: &Terminal, record: Record) {
    let Some(text) = agent.launch.paste.clone() else { return };
    let (driver, terminal) = (reins_agents::driver(&agent.agent.id), terminal.clone());
    tokio::spawn(async move {
        // While it starts, a dialog could appear between the paste and its Enter.
        let started = async {
            let mut output = terminal.output();
            while driver.is_some_and(|agent| !agent.takes_input(&terminal.screen_text())) {
                output.changed().await.ok()?;
            }
            Some(())
        };
        timeout(RECOGNISED_WITHIN, started).await.ok();
        terminal.paste_when_ready(text, move || record.oldest_request().is_some());
    });
}
