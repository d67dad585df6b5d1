//! Where one profile's files are. Folders that we create are readable by their owner only.

use std::{ffi::OsString, path::PathBuf};

use etcetera::BaseStrategy;
use reins_types::{ErrorCode, Result};

#[derive(Debug, Clone)]
pub struct Profile {
    pub config: PathBuf,
    pub data: PathBuf,
    /// Set when [`Profile::VARIABLE`] put both in one folder.
    pub root: Option<PathBuf>,
}

impl Profile {
    pub const VARIABLE: &str = "REINS_HOME";

    /// The profile that this process's environment names.
    pub fn current() -> Result<Self> {
        Self::locate(std::env::var_os(Self::VARIABLE))
    }

    /// All in `root`, or else in the platform's folders.
    pub fn locate(root: Option<OsString>) -> Result<Self> {
        let unknown = |cause: &dyn std::fmt::Display| {
            ErrorCode::System.with(format!("Cannot tell where to keep settings ({cause}). Set REINS_HOME."))
        };
        if let Some(root) = root.filter(|root| !root.is_empty()) {
            let root = std::path::absolute(root).map_err(|error| unknown(&error))?;
            return Ok(Self { config: root.clone(), data: root.clone(), root: Some(root) });
        }
        let base = etcetera::choose_base_strategy().map_err(|error| unknown(&error))?;
        Ok(Self { config: base.config_dir().join("reins"), data: base.data_dir().join("reins"), root: None })
    }

    pub fn create_folders(&self) -> Result<()> {
        for folder in [&self.config, &self.data] {
            reins_process::files::create_folder(folder).map_err(|error| {
                ErrorCode::System.with(format!("Cannot create {}: {error}.", folder.display()))
            })?;
        }
        Ok(())
    }

    pub fn settings(&self) -> PathBuf {
        self.config.join("settings.toml")
    }

    pub fn database(&self) -> PathBuf {
        self.data.join("reins.db")
    }

    pub fn checkpoints(&self) -> PathBuf {
        self.data.join("checkpoints")
    }

    pub fn dropped_files(&self) -> PathBuf {
        self.data.join("dropped")
    }

    pub fn lock(&self) -> PathBuf {
        self.data.join("host.lock")
    }

    pub fn log(&self) -> PathBuf {
        self.data.join("host.log")
    }
}
