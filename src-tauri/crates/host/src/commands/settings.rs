//! Settings, and previews of what they would launch.

use std::{collections::BTreeMap, path::Path};

use reins_types::{
    Result,
    commands::*,
    launch::{self, Launch, MAX_TEXT},
    settings::SettingsState,
};

use crate::{connection::Connection, environment::Variables, files, trust};

impl Connection {
    pub async fn get_settings(&self, _: GetSettings) -> Result<SettingsState> {
        Ok((*self.host.services.settings.current()).clone())
    }

    pub async fn change_settings(&self, ChangeSettings { changes }: ChangeSettings) -> Result<SettingsState> {
        Ok((*self.host.services.settings.change(&changes)?).clone())
    }

    pub async fn explain_launch(&self, ExplainLaunch { request }: ExplainLaunch) -> Result<Launch> {
        let services = &self.host.services;
        let mut launch = services.compose(&request, Default::default()).await?;
        let agent = launch::agent(&services.settings.current().settings, &request.agent)?;
        launch.allowed.extend(trust::allowed_by_user(&agent.id, &services.variables_of(&launch).await));
        Ok(launch)
    }

    pub async fn read_variables(&self, ReadVariables { names }: ReadVariables) -> Result<Variables> {
        let login = self.host.services.environment.login().await;
        Ok(names
            .into_iter()
            .filter_map(|name| login.get(&name).cloned().map(|value| (name, value)))
            .collect())
    }

    pub async fn read_launch_files(
        &self,
        ReadLaunchFiles { paths }: ReadLaunchFiles,
    ) -> Result<BTreeMap<String, String>> {
        let absolute = paths.into_iter().filter(|path| Path::new(path).is_absolute());
        Ok(absolute
            .filter_map(|path| files::read_text(Path::new(&path), MAX_TEXT).ok().map(|text| (path, text)))
            .collect())
    }
}
