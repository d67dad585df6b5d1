//! Orca's settings object, read key by key, so that damage costs only what comes after it.

use std::{collections::BTreeMap, fmt};

use serde::{
    Deserializer,
    de::{DeserializeSeed, IgnoredAny, MapAccess, Visitor},
};
use serde_json::{Value, value::RawValue};

/// Which JSON object is being read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Level {
    /// A whole profile, which has the settings under the key `settings`.
    Profile,
    Settings,
}

#[derive(Default)]
pub struct Document {
    /// By key in lower case. A value stays unparsed until it is wanted, so an odd one elsewhere does no harm.
    entries: BTreeMap<String, Box<RawValue>>,
    /// Whether the object was read to its end. If not, a key that is absent may have been lost.
    pub whole: bool,
    /// Where the file stops being JSON.
    pub damage: Option<String>,
}

impl Document {
    /// From a file that has the object under `settings`.
    pub fn of_profile(bytes: &[u8]) -> Result<Self, String> {
        Self::read(bytes, Level::Profile)
    }

    pub fn of_settings(bytes: &[u8]) -> Result<Self, String> {
        Self::read(bytes, Level::Settings)
    }

    fn read(bytes: &[u8], level: Level) -> Result<Self, String> {
        let mut document = Self::default();
        let mut json = serde_json::Deserializer::from_slice(without_bom(bytes));
        let read = Collector { document: &mut document, level }.deserialize(&mut json);
        document.damage = read.and_then(|()| json.end()).err().map(|error| match error.is_data() {
            // The library's message would quote the value, which may be secret.
            true => format!("there is no object at line {} column {}", error.line(), error.column()),
            false => format!("it is not JSON in UTF-8 ({error})"),
        });
        if document.entries.is_empty() && !document.whole {
            return Err(document.damage.unwrap_or("it holds no settings".into()));
        }
        Ok(document)
    }

    /// Null where the key is absent.
    pub fn get(&self, key: &str) -> serde_json::Result<Value> {
        self.entries.get(&key.to_lowercase()).map_or(Ok(Value::Null), |raw| serde_json::from_str(raw.get()))
    }
}

pub fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

struct Collector<'a> {
    document: &'a mut Document,
    level: Level,
}

impl<'de> DeserializeSeed<'de> for Collector<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for Collector<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<(), M::Error> {
        let Self { document, level } = self;
        while let Some(key) = map.next_key::<String>()? {
            if level == Level::Settings {
                document.entries.insert(key.to_lowercase(), map.next_value()?);
            } else if key.eq_ignore_ascii_case("settings") {
                *document = Document::default();
                map.next_value_seed(Collector { document, level: Level::Settings })?;
            } else {
                map.next_value::<IgnoredAny>()?;
            }
        }
        document.whole |= level == Level::Settings;
        Ok(())
    }
}
