//! Joining two edits of one text, in or outside a repository.

use reins_types::{Result, workspace::MergedText};

use crate::{Git, files::cannot, run::failed};

impl Git {
    /// Where both changed the same lines, the text has both between conflict markers.
    pub async fn merge_texts(&self, base: &str, edited: &str, on_disk: &str) -> Result<MergedText> {
        let folder = tempfile::tempdir().map_err(cannot("create a folder in", &std::env::temp_dir()))?;
        let mut merge = self.call(["merge-file", "--stdout"]);
        for (label, text) in [("your edit", edited), ("before", base), ("on disk", on_disk)] {
            let file = folder.path().join(label);
            tokio::fs::write(&file, text).await.map_err(cannot("write", &file))?;
            merge = merge.arg("-L").arg(label).arg(file);
        }
        let output = merge.output().await?;
        match output.status.code() {
            Some(conflicts @ 0..128) => Ok(MergedText {
                text: String::from_utf8_lossy(&output.stdout).into_owned(),
                conflicts: conflicts as u32,
            }),
            _ => Err(failed(&output.stderr)),
        }
    }
}
