//! Reading what a host of another version sends. What this build cannot read is left out, wherever the rest still
//! makes sense without it.

use reins_types::Result;
use serde::de::DeserializeOwned;
use serde_json::{Value, value::RawValue};

use crate::client::decode;

/// A list loses only the entries that cannot be read.
pub(crate) fn result<T: DeserializeOwned>(json: &RawValue) -> Result<T> {
    decode(json.get().as_bytes()).or_else(|error| {
        let Ok(mut entries) = serde_json::from_str::<Vec<Value>>(json.get()) else { return Err(error) };
        entries.retain(|entry| T::deserialize(Value::Array(vec![entry.clone()])).is_ok());
        T::deserialize(Value::Array(entries)).map_err(|_| error)
    })
}

/// `None`: an event to pass over. A stream is of no use without its snapshot, so that one must be read.
pub fn event<Event: DeserializeOwned>(json: &RawValue) -> Result<Option<Event>> {
    decode(json.get().as_bytes()).map(Some).or_else(|error| {
        let is_snapshot = serde_json::from_str::<Value>(json.get()).is_ok_and(|it| it["type"] == "snapshot");
        if is_snapshot { Err(error) } else { Ok(None) }
    })
}
