//! Short ways to describe settings and launches.

use std::collections::BTreeMap;

use reins_types::{
    launch::{Launch, LaunchRequest, Machine, Shell, compose},
    settings::Settings,
};
use serde_json::{Value, json};

pub fn from<T: serde::de::DeserializeOwned>(value: Value) -> T {
    serde_json::from_value(value).expect("a valid description")
}

pub fn machine() -> Machine {
    Machine { shell: Shell::Posix, variables: from(json!({"HOME": "/home/me"})), files: BTreeMap::new() }
}

pub fn launch(settings: Value, request: Value) -> Launch {
    compose(&from::<Settings>(settings), &machine(), &from::<LaunchRequest>(request)).expect("a launch")
}

/// The mode and the source, as the wire spells them.
pub fn verdict(launch: &Launch) -> String {
    format!("{} by {}", json!(launch.mode), json!(launch.source)).replace('"', "")
}
