//! Moving in from Orca.

use reins_types::{Result, commands::*, import::ImportPreview};

use crate::connection::Connection;

impl Connection {
    pub async fn preview_orca(&self, PreviewOrca { request }: PreviewOrca) -> Result<ImportPreview> {
        self.host.services.preview_orca(request).await
    }

    pub async fn import_orca(&self, ImportOrca { request, shown }: ImportOrca) -> Result<()> {
        self.host.services.import_orca(request, &shown).await
    }
}
