//! Imports Orca's settings: [`reins_orca`] plans the import, and this writes the plan if it is the one that was shown.

#[cfg(test)]
mod tests;

use std::path::Path;

use reins_orca::{History, Plan};
use reins_store::{Db, Fact};
use reins_types::{
    ErrorCode, Result,
    import::{ImportPreview, ImportRequest, orca_folders},
    settings::SettingsState,
};

use crate::{launcher::Launcher, settings::SettingsStore};

pub struct OrcaImport<'a> {
    pub db: &'a Db,
    pub settings: &'a SettingsStore,
    pub launcher: &'a Launcher,
}

impl OrcaImport<'_> {
    pub async fn preview(&self, request: ImportRequest) -> Result<ImportPreview> {
        Ok(self.plan_import(request).await?.preview)
    }

    pub async fn import(&self, request: ImportRequest, shown: &ImportPreview) -> Result<()> {
        let Plan { preview, changes } = self.plan_import(request).await?;
        if preview != *shown {
            return Err(ErrorCode::Invalid.with(
                "Nothing was imported: the settings in Orca or in Reins have changed since the preview. \
                 Look at it again.",
            ));
        }
        self.settings.change(&changes)?;
        if preview.chats.changed {
            self.db.set_fact(Fact::ChatModeImported, &true)?;
        }
        Ok(())
    }

    async fn plan_import(&self, ImportRequest { folders, answered }: ImportRequest) -> Result<Plan> {
        let machine = self.launcher.machine().await;
        let folders = if folders.is_empty() { orca_folders(&machine.variables) } else { folders };
        let (home, scratch) =
            (self.launcher.environment.home().to_owned(), self.launcher.profile.data.clone());
        let stored = reins_process::spawn_blocking(move || {
            let resolved = |folder: String| crate::folders::resolve(&home, &folder).unwrap_or(folder);
            reins_orca::read(&Vec::from_iter(folders.into_iter().map(resolved)), &scratch)
        });
        let stored = stored.await.map_err(|error| ErrorCode::System.with(error.to_string()))??;

        // Nothing is awaited from here to the write, so no other client's change comes between.
        let SettingsState { settings, file, broken, .. } = &*self.settings.current();
        if let Some(problem) = broken {
            return Err(ErrorCode::SettingsBroken.with(format!("Nothing can be imported yet. {problem}")));
        }
        let history = History {
            answered: answered
                || self.db.fact(Fact::Onboarded)?.unwrap_or(false)
                || saves_mode(file.as_ref()),
            chats_filled: self.db.fact(Fact::ChatModeImported)?.unwrap_or(false),
        };
        Ok(reins_orca::plan(stored, settings, &machine, history))
    }
}

/// `Settings` reads the same whether Ask was saved or nothing was.
fn saves_mode(settings_file: &Path) -> bool {
    let text = std::fs::read_to_string(settings_file).unwrap_or_default();
    toml_edit::Document::parse(text)
        .is_ok_and(|file| file.iter().any(|(key, _)| key.eq_ignore_ascii_case("mode")))
}
