//! How values from another version of Reins are read, where one that is unknown must not spoil its neighbours.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, de::IgnoredAny};

use crate::{PermissionMode, chat::Body};

#[derive(Deserialize)]
#[serde(untagged)]
enum Either<Known, Other> {
    Known(Known),
    Other(Other),
}

/// Leaves out the entries that cannot be read.
pub fn list<'de, D: Deserializer<'de>, T: Deserialize<'de>>(from: D) -> Result<Vec<T>, D::Error> {
    let known = |entry| match entry {
        Either::Known(entry) => Some(entry),
        Either::Other(IgnoredAny) => None,
    };
    Ok(Vec::deserialize(from)?.into_iter().filter_map(known).collect())
}

/// Leaves out a value that cannot be read.
pub fn optional<'de, D: Deserializer<'de>, T: Deserialize<'de>>(from: D) -> Result<Option<T>, D::Error> {
    Ok(match Either::deserialize(from)? {
        Either::Known(value) => value,
        Either::Other(IgnoredAny) => None,
    })
}

pub fn body<'de, D: Deserializer<'de>>(from: D) -> Result<Body, D::Error> {
    #[derive(Deserialize)]
    struct Kind {
        r#type: String,
    }
    Ok(match Either::deserialize(from)? {
        Either::Known(body) => body,
        Either::Other(Kind { r#type }) => Body::Unknown { label: r#type, fields: vec![] },
    })
}

/// Drops unknown modes from a list. Reading them as Ask, as a single mode is read, would offer Ask wrongly.
pub fn modes<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<PermissionMode>, D::Error> {
    Ok(Vec::<String>::deserialize(from)?.iter().filter_map(|mode| mode.parse().ok()).collect())
}

/// Drops the flags of unknown modes. Reading such a mode as Ask would give Ask another mode's flags.
pub fn flags<'de, D: Deserializer<'de>>(from: D) -> Result<BTreeMap<PermissionMode, String>, D::Error> {
    let flags = BTreeMap::<String, String>::deserialize(from)?.into_iter();
    Ok(flags.filter_map(|(mode, flags)| Some((mode.parse().ok()?, flags))).collect())
}

/// Refuses an unknown mode, for the same reason.
pub fn mode_of_flags<'de, D: Deserializer<'de>>(from: D) -> Result<PermissionMode, D::Error> {
    String::deserialize(from)?.parse().map_err(serde::de::Error::custom)
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use crate::{
        LaunchMode, PermissionMode,
        chat::{Body, Item},
        inbox::InboxEvent,
        settings::{AgentSettings, SettingsChange},
    };

    #[test]
    fn an_unknown_mode_is_ask() {
        assert_eq!(from_value::<PermissionMode>(json!("anything-goes")).unwrap(), PermissionMode::Ask);
        assert_eq!(from_value::<LaunchMode>(json!("sudo")).unwrap(), LaunchMode::Known(PermissionMode::Ask));
        assert_eq!(from_value::<LaunchMode>(json!("custom")).unwrap(), LaunchMode::Custom);
        for mode in PermissionMode::ALL {
            assert_eq!(from_value::<PermissionMode>(json!(mode)).unwrap(), mode);
        }
    }

    #[test]
    fn an_unknown_modes_flags_never_become_asks() {
        let agent: AgentSettings =
            from_value(json!({"flags": {"ask": "--careful", "wild": "--yolo"}})).unwrap();
        assert_eq!(agent.flags, [(PermissionMode::Ask, "--careful".to_owned())].into());
        let change = json!({"type": "agent_flags", "agent": "mine", "mode": "wild", "flags": "--yolo"});
        assert!(from_value::<SettingsChange>(change).is_err());
    }

    #[test]
    fn an_unknown_item_keeps_its_place_and_an_unknown_request_is_left_out() {
        let item = json!({"position": 3, "parent": null, "clipped": false, "body": {"type": "video"}});
        let unknown = Body::Unknown { label: "video".into(), fields: vec![] };
        assert_eq!(from_value::<Item>(item).unwrap().body, unknown);

        let asking = |request| json!({"session": "a", "position": 0, "request": request, "from_subagent": false, "mirrored": false, "asked": 0});
        let known = asking(json!({"type": "plan_review", "plan": ""}));
        let snapshot = json!({"type": "snapshot", "items": [asking(json!({"type": "vote"})), known]});
        let items = vec![from_value(known).unwrap()];
        assert_eq!(from_value::<InboxEvent>(snapshot).unwrap(), InboxEvent::Snapshot { items });
    }
}
