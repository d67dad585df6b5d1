//! Settings and launches without the values of agents' variables, for a client that must not hold them.
//! A variable that only sets permissions stays, since previews would show another mode without it.

use reins_types::{
    Error, ErrorCode, Result,
    launch::{Field, Launch, Shell},
    settings::{SavedAction, Settings, SettingsChange},
};

use super::{
    agent::{Agent, assignment},
    catalog::Role,
    shell,
    table::Table,
};

/// Stands for a value, whatever its length.
pub const MASK: &str = "••••••••";

/// `shell` is the grammar to use where settings name none.
pub fn mask_settings(settings: &Settings, shell: Shell) -> Settings {
    let shell = settings.shell.unwrap_or(shell);
    let mut masked = settings.clone();
    for (id, own) in &mut masked.agents {
        let agent = Agent::find(settings, id).ok();
        let statements = agent.and_then(|agent| agent.statements(shell, &|_| Some(String::new())).ok());
        let table = agent.zip(statements.as_ref()).map(|(agent, said)| Table::new(agent.row, said));
        let is_secret = |name: &str| {
            let known = table.as_ref().and_then(|table| table.variable(name));
            known.is_none_or(|entry| entry.role == Role::Document)
        };
        for (_, value) in own.env.iter_mut().filter(|(name, _)| is_secret(name)) {
            MASK.clone_into(value);
        }
        for command in [&mut own.command, &mut own.acp] {
            *command = command.as_deref().map(|text| mask_text(text, shell, Field::Command, &is_secret));
        }
        own.args = own.args.as_deref().map(|text| mask_text(text, shell, Field::Args, &is_secret));
    }
    for action in masked.actions.values_mut() {
        action.args = action.args.as_deref().map(|text| mask_text(text, shell, Field::Args, &|_| true));
    }
    masked
}

fn mask_text(text: &str, shell: Shell, field: Field, is_secret: &dyn Fn(&str) -> bool) -> String {
    // PowerShell's leading `&` is replaced by a space, so that the text parses and every position stays the same.
    let source = if text.trim_start().starts_with('&') { text.replacen('&', " ", 1) } else { text.into() };
    let Ok(words) = shell::read(shell, &source, &|_| Some("x".to_owned())) else { return MASK.to_owned() };
    let leading = words.iter().take_while(|word| word.text == "env" || assignment(&word.text).is_some());
    let leading = if field == Field::Command { leading.count() } else { 0 };
    let mut masked = text.to_owned();
    for (at, word) in words.iter().enumerate().rev() {
        let name = assignment(&word.text).map(|(name, _)| name);
        let hidden = match name {
            Some(name) if !is_secret(name) && !word.text.contains(' ') => false,
            _ => name.is_some() && at < leading || may_set_variable(&word.text),
        };
        if hidden {
            if masked.get(word.span.clone()).is_none() {
                return MASK.to_owned();
            }
            let kept = name.map(|name| format!("{name}=")).unwrap_or_default();
            masked.replace_range(word.span.clone(), &format!("{kept}{MASK}"));
        }
    }
    masked
}

/// `KEY=value`, also inside a script, and the `env` tables of inline JSON and TOML.
fn may_set_variable(word: &str) -> bool {
    let mut before_signs = word.match_indices('=').map(|(at, _)| &word[..at]);
    let ends_in_capitals = |before: &str| {
        let name = before.rsplit(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').next();
        name.is_some_and(|name| shell::is_variable_name(name) && name == name.to_ascii_uppercase())
    };
    let is_table = |part: &str| matches!(part, "env" | "environment" | "shell_environment_policy");
    before_signs.any(ends_in_capitals)
        || word.contains(['{', '=']) && word.split(['"', '\'', '.', '=', ' ', '{', ',']).any(is_table)
}

/// Keeps the mode and its reasons. Any word of the command may have come from a variable.
pub fn mask_launch(launch: Launch) -> Launch {
    Launch {
        args: vec![],
        command: vec![],
        other_args: vec![],
        argv: vec![],
        env: launch.env.into_keys().map(|name| (name, MASK.to_owned())).collect(),
        custom_options: None,
        private_word: None,
        ..launch
    }
}

/// If `args` are a saved action's masked arguments, as in `shown`, returns the real ones. Where several actions
/// look alike once masked, `is_meant` picks one.
pub fn unmasked_args(
    settings: &Settings,
    shown: &Settings,
    args: String,
    is_meant: impl Fn(&str, &SavedAction) -> bool,
) -> Result<String> {
    if !holds_mask(&args) {
        return Ok(args);
    }
    let alike = shown.actions.iter().filter(|(_, action)| action.args.as_ref() == Some(&args));
    let (meant, others): (Vec<_>, _) = alike.partition(|(name, action)| is_meant(name, action));
    let real = |(name, _): (&String, _)| settings.actions.get(name)?.args.clone();
    let mut found: Vec<_> =
        if meant.is_empty() { others } else { meant }.into_iter().filter_map(real).collect();
    found.dedup();
    found.pop().filter(|_| found.is_empty()).ok_or_else(|| refusal("started"))
}

/// Looks for a single mask character, since editing a field can leave part of a mask.
fn holds_mask(text: &str) -> bool {
    text.contains('•')
}

fn refusal(undone: &str) -> Error {
    ErrorCode::Invalid.with(format!(
        "Nothing was {undone}: the dots stand for a value that is hidden from this device. \
         Replace all of them, or use the computer."
    ))
}

/// Drops the changes that only send back a masked value from `shown`, and refuses any other that holds a mask. An
/// action is saved whole, so its real arguments are put back.
pub fn unmasked_changes(
    settings: &Settings,
    shown: &Settings,
    changes: Vec<SettingsChange>,
) -> Result<Vec<SettingsChange>> {
    let mut kept = Vec::new();
    for mut change in changes {
        if let SettingsChange::Action { name, action: Some(SavedAction { args: Some(args), .. }) } =
            &mut change
        {
            let unmasked = unmasked_args(settings, shown, args.clone(), |saved, _| saved == name);
            *args = unmasked.map_err(|_| refusal("saved"))?;
        }
        let of = |agent: &str| shown.agents.get(&agent.to_ascii_lowercase());
        let (text, before) = match &change {
            SettingsChange::AgentVariable { agent, name, value } => {
                (value.as_ref(), of(agent).and_then(|own| own.env.get(name)))
            }
            SettingsChange::AgentCommand { agent, command } => {
                (command.as_ref(), of(agent).and_then(|own| own.command.as_ref()))
            }
            SettingsChange::AgentAcp { agent, command } => {
                (command.as_ref(), of(agent).and_then(|own| own.acp.as_ref()))
            }
            SettingsChange::AgentArgs { agent, args } => {
                (args.as_ref(), of(agent).and_then(|own| own.args.as_ref()))
            }
            _ => (None, None),
        };
        if !text.is_some_and(|text| holds_mask(text)) {
            kept.push(change);
        } else if text != before {
            return Err(refusal("saved"));
        }
    }
    Ok(kept)
}

#[cfg(test)]
mod tests {
    use super::*;
    use reins_types::settings::AgentSettings;

    fn masked(id: &str, own: AgentSettings) -> AgentSettings {
        let settings = Settings { agents: [(id.to_owned(), own)].into(), ..Default::default() };
        mask_settings(&settings, Shell::Posix).agents[id].clone()
    }

    #[test]
    fn values_are_masked_wherever_a_text_sets_them() {
        for (command, shown) in [
            ("env KEY='a b' http_proxy=u:p@h claude -c", "env KEY=* http_proxy=* claude -c"),
            ("docker run -e KEY=1 img claude", "docker run -e KEY=* img claude"),
            (r#"sh -c 'export KEY=1; claude "$@"' sh"#, "sh -c * sh"),
            (r#"claude --settings '{"env":{"key":"1"}}'"#, "claude --settings *"),
            ("codex -c mcp_servers.a.env.key=1 -c model=o3", "codex -c * -c model=o3"),
            ("KEY='unclosed claude", "*"),
        ] {
            let own = masked("claude", AgentSettings { command: Some(command.into()), ..Default::default() });
            assert_eq!(own.command.unwrap(), shown.replace('*', MASK));
        }
    }

    #[test]
    fn a_masked_command_for_chats_is_never_saved() {
        let own = AgentSettings { acp: Some("KEY=1 helper acp".into()), ..Default::default() };
        let settings = Settings { agents: [("helper".to_owned(), own)].into(), ..Default::default() };
        let shown = mask_settings(&settings, Shell::Posix);
        let save = |command| {
            let change = SettingsChange::AgentAcp { agent: "helper".into(), command: Some(command) };
            unmasked_changes(&settings, &shown, vec![change]).map(|kept| kept.len()).ok()
        };
        let commands = [format!("KEY={MASK} helper acp"), format!("KEY={MASK} other"), "other".into()];
        assert_eq!(commands.map(save), [Some(0), None, Some(1)]);
    }

    #[test]
    fn what_decides_the_mode_stays() {
        let env =
            |key: &str| [("COPILOT_ALLOW_ALL".into(), "true".into()), ("KEY".into(), key.into())].into();
        let own =
            AgentSettings { env: env("1"), args: Some("--allow-all $MORE".into()), ..Default::default() };
        assert_eq!(masked("copilot", own.clone()), AgentSettings { env: env(MASK), ..own });
    }
}
