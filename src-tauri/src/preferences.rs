//! This desktop's own preferences. A damaged file reads as empty, so nothing that grants or denies is kept here.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use reins_client::{Profile, ssh::Remote};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use tauri::{AppHandle, Wry};
use tauri_plugin_store::{Store, StoreExt};

/// Keeps the keys that the page chooses apart from ours.
const PAGE: &str = "page.";
const HOSTS: &str = "hosts";
const WINDOWS: &str = "windows";
const PLACEMENT: &str = "placement.";
const LAYOUT: &str = "layout.";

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

    pub fn hosts(&self) -> Vec<Remote> {
        self.get(HOSTS).unwrap_or_default()
    }

    pub fn set_hosts(&self, hosts: &[Remote]) {
        self.0.set(HOSTS, json!(hosts));
    }

    /// The labels of the windows that were open last. Each is a number.
    pub fn windows(&self) -> Vec<String> {
        let labels: BTreeSet<String> = self.get(WINDOWS).unwrap_or_default();
        labels.into_iter().filter(|label| label.parse::<u32>().is_ok()).collect()
    }

    /// Lists a window that has nothing saved, and returns its label.
    pub fn add_window(&self) -> String {
        let highest = self.windows().iter().filter_map(|label| label.parse::<u32>().ok()).max();
        let label = (u64::from(highest.unwrap_or_default()) + 1).to_string();
        self.0.set(WINDOWS, json!([self.windows(), vec![label.clone()]].concat()));
        label
    }

    pub fn forget_window(&self, window: &str) {
        self.0.set(WINDOWS, self.windows().into_iter().filter(|label| label != window).collect::<Value>());
        for kind in [PLACEMENT, LAYOUT] {
            self.0.delete(format!("{kind}{window}"));
        }
    }

    pub fn placement(&self, window: &str) -> Option<Placement> {
        self.get(&format!("{PLACEMENT}{window}"))
    }

    pub fn set_placement(&self, window: &str, placement: Placement) {
        self.set_for_window(PLACEMENT, window, json!(placement));
    }

    /// What the window's page shows, in the page's own terms.
    pub fn layout(&self, window: &str) -> Option<String> {
        self.get(&format!("{LAYOUT}{window}"))
    }

    pub fn set_layout(&self, window: &str, layout: &str) {
        self.set_for_window(LAYOUT, window, json!(layout));
    }

    /// A window that is closing can still report a change.
    fn set_for_window(&self, kind: &str, window: &str, value: Value) {
        if self.windows().iter().any(|label| label == window) {
            self.0.set(format!("{kind}{window}"), value);
        }
    }

    fn get<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        serde_json::from_value(self.0.get(key)?).ok()
    }
}
