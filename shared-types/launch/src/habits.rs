//! Where an agent keeps its own state, and its other ways that the monitor must know.

use reins_types::{Result, monitor::Habits, settings::Settings};

use super::agent::Agent;

/// Where programs keep their state by convention. `{}` is the agent's id, or the name of its program.
const USUAL_STATE: &str = "~/.{} ~/.{}.* ~/.{}-* ~/.cache/{}* ~/.config/{} ~/.local/share/{} ~/.local/state/{} \
    $XDG_CACHE_HOME/{}* $XDG_CONFIG_HOME/{} $XDG_DATA_HOME/{} $XDG_STATE_HOME/{}";

pub fn habits(settings: &Settings, id: &str) -> Result<Habits> {
    let agent = Agent::find(settings, id)?;
    // A command of several words may be an interpreter and its script.
    let typed = agent.typed_command().filter(|command| agent.is_own() && !command.contains(' '));
    let command = typed.or(agent.typed_acp().filter(|_| agent.is_own())).unwrap_or(agent.row.command);
    let program = command.split_whitespace().next().and_then(|path| path.rsplit('/').next());
    // The user's own agent may be a known program under another name.
    let known = program.filter(|_| agent.is_own()).and_then(|program| Agent::find(settings, program).ok());
    let row = known.unwrap_or(agent).row;
    let mut names = Vec::from_iter([agent.id].into_iter().chain(program).filter(|name| !name.is_empty()));
    names.dedup();
    let usual =
        names.into_iter().flat_map(|name| USUAL_STATE.split(' ').map(move |path| path.replace("{}", name)));
    let moved = row.footprint.folder.map(|(variable, _)| format!("${variable}"));
    Ok(Habits {
        state: usual.chain(moved).chain(row.state.split_whitespace().map(String::from)).collect(),
        mount_points: row.mount_points.split_whitespace().map(String::from).collect(),
        search_threads: row.search_threads.map(String::from),
        wrapper: row.wrapper.map(|(before, after)| (before.into(), after.into())),
    })
}
