//! What Settings shows about launches. All of it comes from `compose`, so it cannot disagree with a real launch.

use std::{cell::RefCell, collections::BTreeMap};

use reins_types::{
    LaunchMode, ModeSource,
    launch::{Exception, Field, Launch, LaunchMachine, LaunchRequest, Needs, Preview, Renderings, Shell},
    settings::Settings,
};

use super::{agent::Agent, catalog::Role, compose::try_compose, shell, table::Table, typed::Reading};

/// One line that starts a terminal's launch in `shell`, variables included.
pub fn render(shell: Shell, launch: &Launch) -> String {
    shell::line(shell, &launch.env, &launch.unset, &launch.argv)
}

pub fn preview(settings: &Settings, machine: &LaunchMachine, request: &LaunchRequest) -> Preview {
    let launch = match try_compose(settings, machine, request) {
        Ok(launch) => launch,
        Err(problem) => return Preview::Refused { problem },
    };
    let [posix, powershell, cmd] = Shell::ALL.map(|shell| render(shell, &launch));
    let shown = render_masked(&launch);
    Preview::Ready {
        why: launch.why(),
        shown,
        commands: Renderings { posix, powershell, cmd },
        launch: Box::new(launch),
    }
}

/// The command for display, without the values of variables or the content of a settings file.
pub fn render_masked(launch: &Launch) -> String {
    const MASK: &str = "...";
    let mut env = launch.env.clone();
    env.values_mut().for_each(|value| *value = MASK.into());
    let mask =
        |word: &String| if launch.private_word.as_ref() == Some(word) { MASK.into() } else { word.clone() };
    shell::line(launch.shell, &env, &launch.unset, &launch.argv.iter().map(mask).collect::<Vec<_>>())
}

/// Agents in the catalog's order, then the default for chats, then projects. A choice that equals the shared default
/// is named too, since it will stay when the default changes.
pub fn exceptions(settings: &Settings, machine: &LaunchMachine) -> Vec<Exception> {
    let configured = Agent::all(settings).filter(|agent| settings.agents.contains_key(agent.key));
    let agents = configured.filter_map(|agent| {
        let request = LaunchRequest { agent: agent.id.into(), ..LaunchRequest::default() };
        let (mode, source) = match try_compose(settings, machine, &request) {
            Ok(launch) => (launch.mode, launch.source),
            Err(_) => (LaunchMode::Known(agent.settings.mode?), ModeSource::Agent),
        };
        let (agent, name) = (agent.id.into(), agent.name().into());
        (source != ModeSource::SharedDefault).then_some(Exception::Agent { agent, name, mode, source })
    });
    let chats = settings.chat_mode.map(|mode| Exception::Chats { mode });
    let projects = settings.projects.iter();
    let projects = projects
        .filter_map(|(path, project)| Some(Exception::Project { path: path.clone(), mode: project.mode? }));
    agents.chain(chats).chain(projects).collect()
}

/// The variables and files that this launch's texts name.
pub fn needs(settings: &Settings, machine: &LaunchMachine, request: &LaunchRequest) -> Needs {
    let Ok(agent) = Agent::find(settings, &request.agent) else { return Needs::default() };
    let agent = Agent { surface: request.surface, ..agent };
    let shell = request.shell.or(settings.shell).unwrap_or(machine.shell);
    let named = RefCell::new(BTreeMap::new());
    let lookup = |name: &str| {
        named.borrow_mut().insert(name.to_owned(), String::new());
        shell::variable(shell, &machine.variables, name)
    };
    let statements = agent.statements(shell, &lookup).unwrap_or_default();
    let table = Table::new(agent.row, &statements);
    let reading = Reading { agent, table: &table, shell, lookup: &lookup };
    let texts = [
        request.args.as_deref().or(agent.settings.args.as_deref()).or(Some("")),
        request.own_args.as_deref(),
    ];
    let items = texts
        .into_iter()
        .flatten()
        .filter_map(|text| reading.typed(Field::Args, text).ok())
        .flat_map(|typed| typed.items);
    let files = items.filter(|item| item.role() == Role::Document && item.document.is_none());
    let files = files.map(|item| item.values.concat()).collect();
    for carrier in table.variables().filter(|entry| entry.role == Role::Document) {
        lookup(carrier.names);
    }
    Needs { variables: named.take().into_keys().collect(), files }
}
