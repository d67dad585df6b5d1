//! Settings, and previews of what they would launch.

use std::{collections::BTreeMap, path::Path};

use reins_launch::{MASK, MAX_TEXT};
use reins_types::{
    Result,
    commands::*,
    launch::Launch,
    settings::{SettingsChange, SettingsState},
};

use super::Connection;
use crate::{environment::Variables, files, masking::settings_for, trust};

impl Connection {
    pub async fn get_settings(&self, _: GetSettings) -> Result<SettingsState> {
        Ok(settings_for(self.caller.access, &self.host.settings.current()))
    }

    pub async fn change_settings(
        &self,
        ChangeSettings { mut changes }: ChangeSettings,
    ) -> Result<SettingsState> {
        let (access, store) = (self.caller.access, &self.host.settings);
        if access < Access::Owner {
            let state = store.current();
            changes = reins_launch::unmasked_changes(
                &state.settings,
                &settings_for(access, &state).settings,
                changes,
            )?;
        }
        let state = store.change(&changes)?;
        if changes
            .iter()
            .any(|it| matches!(it, SettingsChange::Rule { .. } | SettingsChange::ProjectRule { .. }))
        {
            self.host.policies.saved.send_replace(());
        }
        Ok(settings_for(access, &state))
    }

    pub async fn explain_launch(&self, ExplainLaunch { request }: ExplainLaunch) -> Result<Launch> {
        let host = &self.host;
        let mut launch = host.launcher.compose(&request, Default::default()).await?;
        let agent = reins_launch::agent(&host.settings.current().settings, &request.agent)?;
        launch.allowed.extend(trust::allowed_by_user(&agent.id, &host.launcher.variables_of(&launch).await));
        Ok(if self.caller.access < Access::Owner { reins_launch::mask_launch(launch) } else { launch })
    }

    pub async fn read_variables(&self, ReadVariables { names }: ReadVariables) -> Result<Variables> {
        let login = self.host.environment.login().await;
        let read = |name: String| {
            let hidden = self.caller.access < Access::Owner && name != "HOME";
            login.get(&name).map(|value| (name, if hidden { MASK } else { value }.to_owned()))
        };
        Ok(names.into_iter().filter_map(read).collect())
    }

    pub async fn read_launch_files(
        &self,
        ReadLaunchFiles { paths }: ReadLaunchFiles,
    ) -> Result<BTreeMap<String, String>> {
        let absolute = paths
            .into_iter()
            .filter(|path| self.caller.access == Access::Owner && Path::new(path).is_absolute());
        Ok(absolute
            .filter_map(|path| files::read_text(Path::new(&path), MAX_TEXT).ok().map(|text| (path, text)))
            .collect())
    }
}
