//! Writes the launch. Our words go before the user's arguments, where nothing typed can swallow them, and the
//! prompt goes last, in a form that cannot be read as an option.

use std::collections::BTreeMap;

use reins_types::{
    LaunchMode, PermissionMode, Result,
    launch::{Conversation, CustomOptions, Field, Launch, LaunchMachine, LaunchRequest, Problem, Shell},
    monitor::MonitorState,
    session::{GateState, Surface},
    settings::Settings,
};

use super::{
    additions::Additions,
    agent::Agent,
    catalog::{Parser, Role, Row},
    item::{Item, Kind},
    resolve::Resolver,
    shell::{self, NUL},
    table::Table,
    typed::Reading,
    verdict::{Modes, portable},
};

/// The one function that decides what a chat or a terminal runs, in which mode, and why.
pub fn compose(settings: &Settings, machine: &LaunchMachine, request: &LaunchRequest) -> Result<Launch> {
    Ok(try_compose(settings, machine, request)?)
}

pub(super) fn try_compose(
    settings: &Settings,
    machine: &LaunchMachine,
    request: &LaunchRequest,
) -> Result<Launch, Problem> {
    let monitor = settings.monitor_in(request.folder.as_deref());
    let agent = Agent {
        monitored: monitor.is_on(),
        surface: request.surface,
        ..Agent::find(settings, &request.agent)?
    };
    let row = agent.row;
    let chat = request.surface == Surface::Chat;
    if !agent.can_run() {
        return Err(Problem::of(
            Field::Agent,
            format!(
                "{} cannot run as a chat. Open it in a terminal, or give it a command for chats in Settings → Agents.",
                agent.name()
            ),
        ));
    }
    let shell = request.shell.or(settings.shell).unwrap_or(machine.shell);
    let lookup = |name: &str| shell::variable(shell, &machine.variables, name);
    let statements = agent.statements(shell, &lookup)?;
    let table = Table::new(row, &statements);
    let modes = Modes::new(&table, &statements)?;
    let reading = Reading { agent, table: &table, shell, lookup: &lookup };
    let resolver = Resolver { settings, request, reading, modes: &modes };
    let typed = match &request.own_args {
        Some(text) => reading.typed(Field::OwnArgs, text)?,
        None => resolver.configured()?,
    };
    let decision = resolver.decide(&typed)?;

    let additions = Additions::new(row, request.surface, &decision);
    let stated = decision.statement.is_some();
    let mut front = decision.statement.unwrap_or_default();
    let custom_options = (decision.mode == LaunchMode::Custom).then(|| {
        let items = portable(&table, if stated { &front } else { &typed.items });
        CustomOptions { args: words(&items), env: variables(&items) }
    });
    let has_profile = front.iter().any(|item| item.role() == Role::Profile);
    let mut kept: Vec<_> = (typed.items.iter())
        .filter(|item| !(has_profile && item.role() == Role::Profile) && belongs(row, item, request))
        .filter_map(|item| if stated { item.split(row).0 } else { Some(item.clone()) })
        .collect();
    let allowed = kept.iter().flat_map(|item| item.allows(row)).collect();
    let is_hookless = |item: &&Item| {
        item.kind == Kind::Option && row.hookless.split_whitespace().any(|name| name == item.name())
    };
    if let Some(item) = kept.iter().find(is_hookless) {
        let cause = format!(
            "{} would switch off Reins' gate, with your rules and the guards. Remove it.",
            item.name()
        );
        return Err(typed.place(item.field, item.fault(cause)));
    }
    let mode_items = front.len();
    let merged = additions.apply(&table, machine, &typed, &mut front, &mut kept)?;
    typed.check(&table, front.iter().chain(&kept))?;

    let mut env = variables(&kept);
    env.extend(variables(&front));
    let account = agent.account_for(settings, &machine.variables, request)?;
    env.extend(account.iter().map(|account| (account.variable.to_owned(), account.folder.clone())));
    let sets_mode = |name: &&str| stated && !env.contains_key(*name);
    let unset = table.variables().filter(|entry| entry.role != Role::Document).map(|entry| entry.names);
    let unset = unset.filter(sets_mode).map(String::from).collect();

    let (opening, conversation) = conversation(row, request, &kept)?;
    kept.retain(|item| item.kind != Kind::Variable);
    let mut end = kept.iter().take_while(|item| item.field == Field::Command).count();
    // An option at the end of the Command that might take a value goes after our words.
    while typed.direct && end > 0 && kept[end - 1].may_swallow() {
        end -= 1;
    }
    let (in_command, arguments) = kept.split_at(end);
    let command = [typed.program.clone(), words(in_command)].concat();
    let others: Vec<_> = arguments.iter().filter_map(|item| item.split(row).0).collect();
    let added = front.get(mode_items..).filter(|_| chat).unwrap_or_default();

    let own_words =
        if agent.chats_over_acp() { [agent.acp_arguments(), words(added)].concat() } else { words(&front) };
    let mut argv = [command.clone(), opening, own_words].concat();
    let paste = add_arguments_and_prompt(&mut argv, row, arguments, machine, request)?;
    let caveat = row.bypass_caveat.filter(|_| decision.mode == LaunchMode::Known(PermissionMode::Bypass));
    let notes: Vec<_> =
        [decision.note, caveat.map(String::from), merged.note].into_iter().flatten().collect();
    let held = agent.held_modes();
    let is_held = decision.mode.known().is_some_and(|mode| held.contains(&mode));
    let monitor = if is_held && !agent.has_gate() { MonitorState::Mode } else { monitor };
    let gate = if agent.has_gate() { GateState::On } else { GateState::Absent };
    Ok(Launch {
        offered: agent.modes(),
        account: account.map(|account| account.name),
        held,
        enforcement: monitor.enforcement(&gate),
        monitor,
        mode: decision.mode,
        source: decision.source,
        enforced: decision.mode.known().is_none_or(|mode| agent.enforces(mode)),
        note: (!notes.is_empty()).then(|| notes.join(" ")),
        shell,
        args: typed.args,
        command,
        other_args: [agent.acp_arguments(), words(added), words(&others)].concat(),
        argv,
        env,
        unset,
        paste,
        conversation,
        custom_options,
        allowed,
        private_word: merged.private_word,
    })
}

/// A chat and a resume pick their own conversation, and must not send a typed first prompt again.
fn belongs(row: &Row, item: &Item, request: &LaunchRequest) -> bool {
    let chat = request.surface == Surface::Chat;
    let resuming = matches!(request.conversation, Some(Conversation::Resume { .. })) && row.resume.is_some();
    let operand_is_prompt = row.parser != Parser::Unknown && row.prompt == Some("-- {}");
    let is_prompt =
        operand_is_prompt && item.field != Field::Command && matches!(item.kind, Kind::Operand | Kind::Rest);
    let starts_conversation = is_prompt || item.role() == Role::Conversation;
    !(starts_conversation && (chat || resuming) || chat && item.role() == Role::TerminalOnly)
}

fn variables(items: &[Item]) -> BTreeMap<String, String> {
    let mut env = BTreeMap::new();
    for item in items.iter().filter(|item| item.kind == Kind::Variable) {
        env.insert(item.words[0].clone(), item.values.concat());
    }
    env
}

/// Where an option has gone from between a list and an operand, the operand moves ahead so that it stays one.
fn words(items: &[Item]) -> Vec<String> {
    let (mut words, mut options) = (Vec::new(), Vec::new());
    let mut open = false;
    for item in items {
        match item.kind {
            Kind::Variable => {}
            Kind::Operand => {
                if !open {
                    words.append(&mut options);
                }
                words.extend(item.words.iter().cloned());
            }
            Kind::Option | Kind::Rest => {
                open = item.is_open();
                options.extend(item.words.iter().cloned());
            }
        }
    }
    words.append(&mut options);
    words
}

fn fill(template: &str, value: &str) -> Vec<String> {
    template.split(' ').map(|word| word.replace("{}", value)).collect()
}

/// The words that name the conversation, and its id.
fn conversation(
    row: &Row,
    request: &LaunchRequest,
    typed: &[Item],
) -> Result<(Vec<String>, Option<String>), Problem> {
    let chosen_by_user = typed.iter().any(|item| item.role() == Role::Conversation);
    let (template, id) = match &request.conversation {
        Some(Conversation::Resume { id }) => (row.resume, id),
        Some(Conversation::New { id }) if !chosen_by_user => (row.choose_id, id),
        Some(Conversation::New { .. }) | None => return Ok(Default::default()),
    };
    if id.is_empty() || id.starts_with('-') || id.contains('\0') {
        return Err(Problem::of(
            Field::Agent,
            format!("\"{id}\" is not a conversation's id. Start a new session."),
        ));
    }
    Ok(template.map(|template| (fill(template, id), Some(id.clone()))).unwrap_or_default())
}

/// Whether the system would start a command of these words and the prompt.
fn has_room(machine: &LaunchMachine, words: &[String], prompt: &str) -> bool {
    match machine.shell {
        // Linux refuses a word of 128 KB.
        Shell::Posix => prompt.len() < 120 * 1024,
        // Windows allows 32,767 UTF-16 units for the whole line. The rest is left for the program's path.
        Shell::Powershell | Shell::Cmd => {
            let quoted = |word: &str| word.encode_utf16().count() + word.matches(['"', '\\']).count() + 3;
            words.iter().map(String::as_str).chain([prompt]).map(quoted).sum::<usize>() < 31_000
        }
    }
}

/// Returns the prompt if it has to be pasted instead.
fn add_arguments_and_prompt(
    argv: &mut Vec<String>,
    row: &Row,
    arguments: &[Item],
    machine: &LaunchMachine,
    request: &LaunchRequest,
) -> Result<Option<String>, Problem> {
    let prompt = request.prompt.as_deref().filter(|prompt| !prompt.trim().is_empty());
    if prompt.is_some_and(|prompt| prompt.contains('\0')) {
        return Err(Problem::of(Field::Prompt, NUL));
    }
    let others = [argv.clone(), words(arguments)].concat();
    let fits = prompt.is_some_and(|prompt| has_room(machine, &others, prompt));
    let (Some(prompt), Some(template)) = (prompt, row.prompt.filter(|_| fits)) else {
        argv.extend(words(arguments));
        return Ok(prompt.map(String::from));
    };
    let (options, rest) =
        arguments.split_at(arguments.iter().take_while(|item| item.kind != Kind::Rest).count());
    argv.extend(words(options));
    if template.ends_with("={}") {
        argv.extend(fill(template, prompt).into_iter().chain(words(rest)));
        return Ok(None);
    }
    let separated = template.starts_with("-- ");
    argv.extend(if separated && rest.is_empty() { vec!["--".into()] } else { words(rest) });
    // No parser takes a word that starts with a space for an option or a subcommand, and no model minds the space.
    let exposed = !separated || options.iter().any(Item::may_swallow);
    let mistakable =
        exposed && prompt.starts_with('-') || row.subcommands.split_whitespace().any(|name| name == prompt);
    argv.push(if mistakable { format!(" {prompt}") } else { prompt.into() });
    Ok(None)
}
