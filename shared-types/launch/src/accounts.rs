//! Named accounts. Each is a config folder, which the agent is given through the variable that moves its own.
//! Only the user's settings define or choose one.

use std::collections::BTreeMap;

use reins_types::{
    ErrorCode, Result,
    launch::{Field, LaunchMachine, LaunchRequest, Problem},
    settings::{DEFAULT_ACCOUNT, Settings},
};

use super::{agent::Agent, shell};

const MAX_NAME: usize = 40;

type Variables = BTreeMap<String, String>;

#[derive(Debug, Clone, PartialEq)]
pub struct Account {
    pub name: String,
    pub variable: &'static str,
    /// A full path.
    pub folder: String,
}

/// Says what is wrong with an account as it was typed.
pub fn check_account(agent: &str, name: &str, folder: &str) -> Result<(), String> {
    let settings = Settings::default();
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_.@".contains(letter);
    if !Agent::find(&settings, agent).is_ok_and(|agent| agent.row.footprint.folder.is_some()) {
        let able = Agent::all(&settings).filter(|agent| agent.row.footprint.folder.is_some());
        Err(format!("only {} can have accounts", Vec::from_iter(able.map(|it| it.name())).join(" and ")))
    } else if name.eq_ignore_ascii_case(DEFAULT_ACCOUNT) {
        Err(format!("the name \"{DEFAULT_ACCOUNT}\" stands for the agent's usual folder"))
    } else if !name.starts_with(char::is_alphanumeric) || !name.chars().all(is_plain) || name.len() > MAX_NAME
    {
        Err(format!("a name is one word of up to {MAX_NAME} letters, digits and - _ . @"))
    } else if below_start(folder).is_none_or(|rest| {
        let mut parts = rest.split(['/', '\\']);
        rest.contains(char::is_control)
            || parts.clone().any(|part| part == "..")
            || parts.all(|part| part.is_empty() || part == ".")
    }) {
        // A relative path would lead into the repository that the agent runs in.
        Err("its folder must be one of its own, by its full path, such as ~/.work-account".into())
    } else {
        Ok(())
    }
}

/// What follows `~/`, `/` or a drive.
fn below_start(folder: &str) -> Option<&str> {
    let after_drive =
        folder.strip_prefix(|it: char| it.is_ascii_alphabetic()).and_then(|it| it.strip_prefix(':'));
    match folder.strip_prefix('~').or(after_drive) {
        Some(rest) => rest.strip_prefix(['/', '\\']),
        None => folder.strip_prefix('/'),
    }
}

/// `None` for an agent that cannot have any.
pub fn accounts(settings: &Settings, variables: &Variables, agent: &str) -> Option<Vec<Account>> {
    Agent::find(settings, agent).ok()?.accounts(variables)
}

/// Every folder that is an agent's own by the settings or by these variables, with the name that it would otherwise
/// have. The guards cover them all in every session.
pub fn agent_folders(settings: &Settings, variables: &Variables) -> Vec<(String, &'static str)> {
    let of_agent = |agent: Agent| {
        let (variable, usual) = agent.row.footprint.folder?;
        let moved = [variables, &agent.settings.env].map(|env| env.get(variable).cloned());
        let named = agent.accounts(variables)?.into_iter().map(|account| account.folder);
        Some(Vec::from_iter(moved.into_iter().flatten().chain(named).map(|folder| (folder, usual))))
    };
    Agent::all(settings).filter_map(of_agent).flatten().collect()
}

/// The account that a launch of this request gets.
pub fn account(
    settings: &Settings,
    variables: &Variables,
    request: &LaunchRequest,
) -> Result<Option<Account>> {
    Ok(Agent::find(settings, &request.agent)?.account_for(settings, variables, request)?)
}

/// The agent's command for signing in, as it is typed for this account.
pub fn sign_in_command(
    settings: &Settings,
    machine: &LaunchMachine,
    agent: &str,
    account: &Account,
) -> Option<String> {
    let words =
        Vec::from_iter(Agent::find(settings, agent).ok()?.row.sign_in.split_whitespace().map(String::from));
    let env = [(account.variable.to_owned(), account.folder.clone())].into();
    (!words.is_empty()).then(|| shell::line(settings.shell.unwrap_or(machine.shell), &env, &[], &words))
}

impl Agent<'_> {
    fn accounts(&self, variables: &Variables) -> Option<Vec<Account>> {
        let (variable, _) = self.row.footprint.folder?;
        let account = |(name, typed): (&String, &String)| {
            let folder = match typed.strip_prefix('~') {
                Some(rest) => format!("{}{rest}", variables.get("HOME")?),
                None => typed.clone(),
            };
            Some(Account { name: name.clone(), variable, folder })
        };
        Some(self.settings.accounts.iter().filter_map(account).collect())
    }

    /// One that does not exist is an error, since another account would be billed in its place.
    pub(super) fn account_for(
        &self,
        settings: &Settings,
        variables: &Variables,
        request: &LaunchRequest,
    ) -> Result<Option<Account>, Problem> {
        let of_project = || {
            let mut projects = settings.projects_holding(request.folder.as_deref()?);
            projects.find_map(|(_, project)| project.accounts.get(self.id))
        };
        let wanted = request.account.as_ref().or_else(of_project);
        let Some(wanted) = wanted.filter(|name| !name.eq_ignore_ascii_case(DEFAULT_ACCOUNT)) else {
            return Ok(None);
        };
        let all = self.accounts(variables).unwrap_or_default();
        let found = all.iter().find(|account| account.name.to_lowercase() == wanted.to_lowercase());
        found.cloned().map(Some).ok_or_else(|| {
            let names = [DEFAULT_ACCOUNT].into_iter().chain(all.iter().map(|account| &*account.name));
            let (agent, names) = (self.name(), Vec::from_iter(names).join(", "));
            let message = match self.row.footprint.folder {
                Some(_) => {
                    format!("{agent} has no account \"{wanted}\". Add it in Settings → Agents, or use one of: {names}.")
                }
                None => format!("{agent} cannot have named accounts."),
            };
            Problem { code: ErrorCode::NotFound, ..Problem::of(Field::Agent, message) }
        })
    }
}
