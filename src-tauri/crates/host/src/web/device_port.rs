//! Keeps the port for devices open, and the host up, exactly while one is paired or a code is open.

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use reins_client::Profile;
use reins_store::Db;
use reins_types::{
    ErrorCode, Result,
    device::{DeviceAccess, DeviceList, Pairing},
};
use tokio::sync::watch;

use super::{Sockets, device_listener::DeviceListener};
use crate::{
    activity::{Activity, Hold},
    environment::Environment,
    settings::SettingsStore,
};

/// For a port that would not open, as when the host starts before its network or its certificate is there.
const RETRY: Duration = Duration::from_secs(5);

pub struct DevicePort {
    pub db: Arc<Db>,
    pub profile: Profile,
    pub environment: Arc<Environment>,
    pub settings: Arc<SettingsStore>,
    pub activity: Activity,
    pub sockets: Arc<Sockets>,
    pub state: Mutex<PortState>,
    /// Fires after each change to the devices or to the port.
    pub changes: watch::Sender<()>,
}

#[derive(Default)]
pub struct PortState {
    /// Absent while nothing needs it.
    listener: Option<(Result<DeviceListener>, Hold)>,
    stopped: bool,
}

impl DevicePort {
    /// Opens it for the devices that are already paired, and keeps it as they and the settings need it.
    pub fn start(self: &Arc<Self>) {
        let (this, mut settings, mut devices) =
            (self.clone(), self.settings.changes(), self.sockets.devices.changes());
        self.update();
        tokio::spawn(async move {
            loop {
                let is_failing = matches!(this.state.lock().listener, Some((Err(_), _)));
                tokio::select! {
                    // The empty file that an editor leaves for a moment would open the default port.
                    Ok(()) = settings.changed() => this.settings.settle().await,
                    () = tokio::time::sleep(RETRY), if is_failing => {}
                    _ = devices.changed() => {}
                }
                this.update();
                this.changes.send_replace(());
            }
        });
    }

    /// Frees the port while the profile is still locked, or the next host could find it taken.
    pub fn stop(&self) {
        *self.state.lock() = PortState { listener: None, stopped: true };
    }

    /// Opens, moves or closes the port if need be. One that would not open is tried again.
    pub fn update(&self) {
        let (devices, state) = (&self.sockets.devices, &mut *self.state.lock());
        if state.stopped || devices.awaited().is_none() && !devices.list().is_ok_and(|all| !all.is_empty()) {
            return state.listener = None;
        }
        let settings = self.settings.current().settings.devices.clone().unwrap_or_default();
        if matches!(&state.listener, Some((Ok(listener), _)) if listener.settings == settings) {
            return;
        }
        let hold = self.activity.hold();
        let failed_before = state.listener.take().and_then(|(listener, _)| listener.err());
        devices.close_sockets(|_| true);
        // A file that was never read whole may say that only a proxy should reach us.
        let listener = match self.settings.load().reading.why_rules_unknown() {
            Some(broken) => Err(ErrorCode::SettingsBroken.with(format!("Devices cannot connect. {broken}"))),
            None => DeviceListener::open(self, settings),
        };
        if let Some(error) = listener.as_ref().err().filter(|error| failed_before.as_ref() != Some(error)) {
            tracing::warn!("{error}");
        }
        state.listener = Some((listener, hold));
    }

    /// `None` while the host has no reason to listen.
    fn with_listener<T>(&self, take: impl FnOnce(&DeviceListener) -> Result<T>) -> Option<Result<T>> {
        self.state
            .lock()
            .listener
            .as_ref()
            .map(|(listener, _)| listener.as_ref().map_err(Clone::clone).and_then(take))
    }

    pub fn url(&self) -> Option<String> {
        Some(self.with_listener(DeviceListener::entrance)?.ok()?.url)
    }

    pub fn has_generated_certificate(&self) -> bool {
        self.with_listener(|listener| Ok(listener.is_generated())) == Some(Ok(true))
    }

    pub fn list(&self) -> Result<DeviceList> {
        let (entrance, problem) = match self.with_listener(|it| Ok((it.entrance()?, it.problem()))) {
            Some(Ok((entrance, problem))) => (Some(entrance), problem),
            Some(Err(error)) => (None, Some(error.message)),
            None => (None, None),
        };
        let devices = &self.sockets.devices;
        Ok(DeviceList { devices: devices.list()?, awaited: devices.awaited(), entrance, problem })
    }

    pub fn start_pairing(&self, access: DeviceAccess, seconds: Option<u32>) -> Result<Pairing> {
        let devices = &self.sockets.devices;
        let (device, code, expires) = devices.start_pairing(access, seconds)?;
        self.update();
        let stopping = || Err(ErrorCode::Disconnected.with("The host is stopping."));
        let entrance = self.with_listener(DeviceListener::entrance).unwrap_or_else(stopping);
        let entrance = entrance.inspect_err(|_| devices.end_pairing(&device))?;
        let link = format!("{}/#pair={code}", entrance.url);
        Ok(Pairing { device, code, qr: qr(&link)?, link, expires, entrance })
    }
}

fn qr(link: &str) -> Result<Vec<String>> {
    let code = qrcode::QrCode::new(link)
        .map_err(|error| ErrorCode::Invalid.with(format!("Cannot make a QR code of the link: {error}.")))?;
    let row = |row: &[qrcode::Color]| row.iter().map(|colour| colour.select('1', '0')).collect();
    Ok(code.to_colors().chunks(code.width()).map(row).collect())
}
