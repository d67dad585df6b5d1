//! Pastes a first prompt that is not on the agent's command line.

use reins_terminal::Terminal;

use crate::{launcher::Prepared, records::Record};

pub fn paste(Prepared { agent, launch, .. }: &Prepared, terminal: &Terminal, record: Record) {
    let Some(text) = launch.paste.clone() else { return };
    let asks = move || record.oldest_request().is_some();
    match (reins_agents::driver(&agent.id), reins_launch::input_mark(&agent.id)) {
        (Some(driver), _) => {
            let takes_input = Box::new(|screen: &str| driver.takes_input(screen));
            terminal.paste_when_ready(driver.as_pasted(&text), Some(takes_input), asks);
        }
        (None, Some(mark)) => {
            let takes_input = Box::new(move |screen: &str| screen.contains(mark));
            terminal.paste_when_ready(reins_agents::terminal::as_pasted(&text), Some(takes_input), asks);
        }
        (None, None) => terminal.paste_when_ready(text, None, asks),
    }
}
