//! Pastes a first prompt that is not on the agent's command line.

use reins_terminal::Terminal;

use crate::{launcher::Prepared, records::Record};

pub fn paste(Prepared { agent, launch, .. }: &Prepared, terminal: &Terminal, record: Record) {
    let Some(text) = launch.paste.clone() else { return };
    let asks = move || record.oldest_request().is_some();
    match reins_agents::driver(&agent.id) {
        Some(driver) => {
            let takes_input = Box::new(|screen: &str| driver.takes_input(screen));
            terminal.paste_when_ready(driver.as_pasted(&text), Some(takes_input), asks);
        }
        None => terminal.paste_when_ready(text, None, asks),
    }
}
