//! The folder of a named account, made ready for an agent.

use std::path::Path;

use reins_launch::Account;
use reins_process::real_path;
use reins_types::{
    ErrorCode, Result,
    launch::{Launch, LaunchRequest},
    settings::DEFAULT_ACCOUNT,
};

use super::Launcher;
use crate::folders;

impl Launcher {
    /// The names of the agent's accounts as a launch asks for them, its usual folder first.
    pub async fn account_names(&self, agent: &str) -> Vec<String> {
        let login = self.environment.login().await;
        let named = reins_launch::accounts(&self.settings.current().settings, &login, agent);
        [DEFAULT_ACCOUNT.to_owned()]
            .into_iter()
            .chain(named.into_iter().flatten().map(|it| it.name))
            .collect()
    }

    /// Makes the folder of the launch's account, and returns the command that signs in to it.
    pub async fn ready_account(&self, request: &LaunchRequest, launch: &Launch) -> Result<Option<String>> {
        if launch.account.is_none() {
            return Ok(None);
        }
        let (state, machine) = (self.settings.current(), self.machine().await);
        let named = LaunchRequest { account: launch.account.clone(), ..request.clone() };
        let Some(account) = reins_launch::account(&state.settings, &machine.variables, &named)? else {
            return Ok(None);
        };
        let command = reins_launch::sign_in_command(&state.settings, &machine, &request.agent, &account);
        let places = request.folder.iter().flat_map(|folder| [folder.clone(), self.worktrees.origin(folder)]);
        let (places, home) = (Vec::from_iter(places), self.environment.home().to_owned());
        reins_git::off_thread(move || make_folder(&account, &home, &places)).await??;
        Ok(command)
    }
}

/// An agent trusts all that is in its folder, so that may not be in a repository where it works, or hold one.
fn make_folder(Account { name, folder, .. }: &Account, home: &str, places: &[String]) -> Result<()> {
    let refuse = |cause: &str| {
        ErrorCode::Invalid.with(format!(
            "The folder of the account \"{name}\", {folder}, {cause}. Give it another in Settings → Agents."
        ))
    };
    let (path, home) = (Path::new(folder), real_path(home).unwrap_or_default());
    let parent = path.parent().filter(|_| path.is_absolute()).and_then(|parent| real_path(parent).ok());
    let as_named = parent.zip(path.file_name()).map(|(parent, name)| parent.join(name));
    let as_named = as_named.ok_or_else(|| refuse("is in a folder that does not exist"))?;
    let real = real_path(path).unwrap_or_else(|_| as_named.clone());
    if home.starts_with(&real) || places.iter().any(|place| Path::new(place).starts_with(&real)) {
        return Err(refuse("holds your own files"));
    }
    // The home folder holds the agent's usual folder too, and may be a repository of dotfiles.
    let mut tops =
        places.iter().map(|it| folders::repository(it.as_ref())).filter(|top| !home.starts_with(top));
    if tops.any(|top| [path, &as_named, &real].iter().any(|it| it.starts_with(top))) {
        return Err(refuse("is inside this project, whose files could then run without your trust"));
    }
    reins_process::files::create_folder(path).map_err(|error| refuse(&format!("cannot be made ({error})")))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_folder_is_made_unless_a_repository_could_fill_it() {
        let root = tempfile::tempdir().unwrap();
        let home = real_path(root.path()).unwrap();
        for folder in [".git", "app/.git", "app/src", "app/config", "elsewhere"] {
            std::fs::create_dir_all(home.join(folder)).unwrap();
        }
        std::os::unix::fs::symlink("app/config", home.join("into")).unwrap();
        std::os::unix::fs::symlink("../elsewhere", home.join("app/out")).unwrap();
        let at = |path: &str| home.join(path).display().to_string();
        let make = |folder: &str, place: &str| {
            let account = Account { name: "work".into(), variable: "", folder: at(folder) };
            make_folder(&account, &at(""), &[at(place)]).is_ok()
        };
        for folder in ["app/new", "app", "into", "app/out", "", "missing/work"] {
            assert!(!make(folder, "app/src"), "{folder}");
        }
        assert!(!home.join("app/new").exists());
        assert!(make(".work", "app/src") && home.join(".work").is_dir());
        assert!(make(".work", "elsewhere"));
    }
}
