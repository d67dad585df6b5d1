//! This desktop's own preferences. A damaged file reads as empty, so nothing that grants or denies is kept here.

use std::{collections::BTreeMap, sync::Arc};

use reins_client::Profile;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tauri::{AppHandle, Wry};
use tauri_plugin_store::{Store, StoreExt};

/// Keeps the keys that the page chooses apart from ours.
const PAGE: &str = "page.";
const PLACEMENT: &str = "window";

/// A window's size and place when it is not maximized, in logical pixels.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Placement {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
    pub maximized: bool,
}

/// Saved shortly after each change, and on exit.
pub struct Preferences(Arc<Store<Wry>>);

impl Preferences {
    pub fn open(app: &AppHandle, profile: &Profile) -> tauri_plugin_store::Result<Self> {
        app.store(profile.data.join("desktop.json")).map(Self)
    }

    pub fn page(&self) -> BTreeMap<String, String> {
        let entries = self.0.entries().into_iter();
        entries
            .filter_map(|(key, value)| Some((key.strip_prefix(PAGE)?.into(), value.as_str()?.into())))
            .collect()
    }

    pub fn set_page(&self, key: &str, value: &str) {
        self.0.set(format!("{PAGE}{key}"), value);
    }

    pub fn placement(&self) -> Option<Placement> {
        serde_json::from_value(self.0.get(PLACEMENT)?).ok()
    }

    pub fn set_placement(&self, placement: Placement) {
        self.0.set(PLACEMENT, json!(placement));
    }
}
