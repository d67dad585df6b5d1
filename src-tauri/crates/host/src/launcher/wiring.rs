//! Has a driver put the gate and Reins' MCP server into a launch, and keeps the files that this takes.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    path::{Path, PathBuf},
};

use reins_agents::{Driver, WiringSetup, repository::Repository};
use reins_types::{
    ErrorCode, Result,
    launch::{Launch, LaunchRequest, Wiring},
};

use super::{HOOK_ARGUMENT, Launcher, MCP_ARGUMENT, PLATFORM_SHELL};
use crate::{environment::Variables, files};

/// The folder of the plugins, hooks and policies that agents are told to load.
const PLUGINS: &str = "plugins";

impl Launcher {
    pub fn mcp_server(&self) -> Vec<String> {
        self.own_command(MCP_ARGUMENT)
    }

    fn own_command(&self, subcommand: &str) -> Vec<String> {
        vec![
            self.executable.display().to_string(),
            subcommand.into(),
            self.profile.data.display().to_string(),
        ]
    }

    pub(super) async fn wiring(
        &self,
        driver: &'static dyn Driver,
        request: &LaunchRequest,
        Launch { mode, args, .. }: Launch,
        repository: Repository,
        env: Variables,
    ) -> Result<Wiring> {
        let (hook, server, root) =
            (self.own_command(HOOK_ARGUMENT), self.mcp_server(), self.profile.data.join(PLUGINS));
        let LaunchRequest { surface, gate_waived, folder, .. } = request.clone();
        let wire = move || {
            let (hook, shell, repository, env) = (&hook, PLATFORM_SHELL, &repository, &env);
            let (folder, args) = (Path::new(folder.as_deref().unwrap_or_default()), &args);
            let save = &|files: &[(&str, String)]| save(&root, files);
            let mut wiring = driver.wiring(&WiringSetup {
                surface,
                mode,
                folder,
                args,
                gate_waived,
                hook,
                shell,
                repository,
                env,
                save,
            })?;
            wiring.options.extend(driver.mcp_options(&server[0], &server[1..], &Path::exists));
            Ok(wiring)
        };
        reins_git::off_thread(wire).await?
    }
}

/// The folder is named for what it holds, so sessions share it and no launch changes another's files. A file that has
/// been changed since is written again.
fn save(root: &Path, files: &[(&str, String)]) -> Result<PathBuf> {
    let mut hasher = DefaultHasher::new();
    files.hash(&mut hasher);
    let folder = root.join(format!("{:016x}", hasher.finish()));
    std::fs::create_dir_all(&folder)
        .map_err(|error| ErrorCode::System.with(format!("Cannot make {}: {error}.", folder.display())))?;
    for (name, text) in files {
        let path = folder.join(name);
        if std::fs::read(&path).ok().as_deref() != Some(text.as_bytes()) {
            files::save(&path, text)?;
        }
    }
    Ok(folder)
}
