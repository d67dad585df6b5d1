//! Paired devices: what each may do, the code that pairs one, and where they reach the host.

use serde::{Deserialize, Serialize};

use crate::{commands::Access, session::Timestamp};

pub type DeviceId = String;

/// How long a code lasts unless less is asked for.
pub const CODE_SECONDS: u32 = 300;
/// The code with which a device's socket is closed when it is revoked.
pub const CLOSE_REVOKED: u16 = 4401;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum DeviceAccess {
    View,
    Approve,
    Control,
}

impl DeviceAccess {
    pub const ALL: [Self; 3] = [Self::View, Self::Approve, Self::Control];

    pub const fn label(self) -> &'static str {
        match self {
            Self::View => "View",
            Self::Approve => "Approve",
            Self::Control => "Full control",
        }
    }

    pub const fn description(self) -> &'static str {
        match self {
            Self::View => "Reads chats, requests and the log, and changes nothing.",
            Self::Approve => "Also allows or denies one request at a time, and stops a turn.",
            Self::Control => "Also starts work, changes modes and settings, and runs any command as you.",
        }
    }
}

impl From<DeviceAccess> for Access {
    fn from(access: DeviceAccess) -> Self {
        match access {
            DeviceAccess::View => Self::View,
            DeviceAccess::Approve => Self::Approve,
            DeviceAccess::Control => Self::Control,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Device {
    pub id: DeviceId,
    pub name: String,
    pub access: DeviceAccess,
    /// When it last connected or left.
    pub last_seen: Timestamp,
    pub connected: bool,
    /// Whether it gets push notifications.
    pub push: bool,
    /// Why it gets none, although it asked for them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub push_problem: Option<String>,
}

/// Where devices reach the host.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DeviceEndpoint {
    pub url: String,
    /// The address and port that the host listens on.
    pub listening: String,
    /// The certificate's SHA-256. Absent behind a proxy, which has its own.
    pub fingerprint: Option<String>,
    /// The certificate is one that Reins made, which no browser trusts.
    pub generated: bool,
}

/// Also the one event of `watch_devices`, sent whole at every change.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DeviceList {
    /// Oldest first.
    pub devices: Vec<Device>,
    /// While a code is open: the id that its device will get.
    pub awaited: Option<DeviceId>,
    /// Absent while the host does not listen.
    pub entrance: Option<DeviceEndpoint>,
    /// Why it does not listen though it should, or does not use a renewed certificate.
    pub problem: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Pairing {
    /// The id that the device will get.
    pub device: DeviceId,
    pub code: String,
    /// The entrance, with the code in its fragment.
    pub link: String,
    /// The link as a QR code, with no margin: a row to a string, and `1` for dark.
    pub qr: Vec<String>,
    pub expires: Timestamp,
    pub entrance: DeviceEndpoint,
}

/// What a device posts to `/pair`. It gets a [`Paired`], or an [`Error`](crate::Error).
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PairRequest {
    pub code: String,
    pub name: String,
    /// The token of an earlier pairing, which this one replaces.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub replaces: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Paired {
    pub token: String,
}

/// What a device may know of itself.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct OwnDevice {
    pub device: Device,
    /// As in [`DeviceEndpoint`].
    pub generated: bool,
    /// The host's VAPID key, in base64url.
    pub push_key: String,
}

/// A browser's push subscription. The keys are in base64url.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PushTarget {
    pub endpoint: String,
    pub p256dh: String,
    pub auth: String,
}

/// The `[devices]` table of settings.toml. No command changes it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct DeviceSettings {
    /// The IP address to listen on.
    pub address: Option<String>,
    pub port: Option<u32>,
    /// The host name or address that devices use.
    pub name: Option<String>,
    /// Paths of PEM files.
    pub certificate: Option<String>,
    pub key: Option<String>,
    /// Where a proxy serves Reins. The host then listens on loopback, without TLS.
    pub proxy_url: Option<String>,
    /// The origin of a push service beyond the browsers' own.
    pub push_service: Option<String>,
    /// How long a request waits for someone at the computer to answer before it is pushed.
    pub push_after_seconds: Option<u32>,
    /// The table has a key or a value that was not understood.
    pub misread: bool,
}
