//! Moving in from Orca.

use super::Connection;
use crate::orca::OrcaImport;
use reins_types::{Result, commands::*, import::ImportPreview};

impl Connection {
    pub async fn preview_orca(&self, PreviewOrca { request }: PreviewOrca) -> Result<ImportPreview> {
        self.orca().preview(request).await
    }

    pub async fn import_orca(&self, ImportOrca { request, shown }: ImportOrca) -> Result<()> {
        self.orca().import(request, &shown).await
    }

    fn orca(&self) -> OrcaImport<'_> {
        OrcaImport { db: &self.host.db, settings: &self.host.settings, launcher: &self.host.launcher }
    }
}
