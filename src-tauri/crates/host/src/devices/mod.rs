//! Paired devices. The host listens for them, and stays up, exactly while one is paired or a code is open.
//! A token is stored only as its hash, and a socket never outlives the access that it was opened with.

mod certificate;
mod codes;
mod door;
pub mod secrets;

use std::{
    net::IpAddr,
    sync::{Arc, Weak},
    time::Duration,
};

use axum::extract::ws::close_code;
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use parking_lot::Mutex;
use reins_types::{
    ErrorCode, Result,
    device::{CLOSE_REVOKED, CODE_SECONDS, Device, DeviceAccess, DeviceId, DeviceList, Pairing},
};
use ring::rand::{SecureRandom, SystemRandom};
use sha2::{Digest, Sha256};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use crate::{
    activity::Hold,
    host::Host,
    services::{Services, new_id},
    sessions::title_from,
    web::Refusal,
};
pub use certificate::{Certificate, cryptography};
use codes::{Codes, Offer};
use door::Door;

/// Of one device. Beyond it the oldest is closed, which is the likeliest to be dead.
const MAX_SOCKETS: usize = 16;
/// For a door that would not open, as when the host starts before its network or its certificate is there.
const RETRY: Duration = Duration::from_secs(5);

pub struct Devices {
    /// Leads nowhere once the host is stopping.
    host: Mutex<Weak<Host>>,
    services: Arc<Services>,
    codes: Mutex<Codes>,
    /// Absent while nothing needs it.
    door: Mutex<Option<(Result<Door>, Hold)>>,
    sockets: Mutex<Vec<(DeviceId, CancellationToken)>>,
    changes: watch::Sender<()>,
}

/// A device's open socket.
pub struct Visit {
    devices: Arc<Devices>,
    device: DeviceId,
    /// Fires when the socket has to close.
    pub dismissed: CancellationToken,
}

impl Devices {
    pub fn new(host: Weak<Host>, services: Arc<Services>) -> Arc<Self> {
        let (codes, door, sockets, changes) = Default::default();
        Arc::new(Self { host: Mutex::new(host), services, codes, door, sockets, changes })
    }

    /// Opens the door for the devices that are already paired, and keeps it as settings describe it.
    pub fn start(self: &Arc<Self>) {
        let (this, mut settings) = (self.clone(), self.services.settings.changes());
        self.changed();
        tokio::spawn(async move {
            let mut changes = this.changes();
            loop {
                let is_failing = matches!(*this.door.lock(), Some((Err(_), _)));
                tokio::select! {
                    // The empty file that an editor leaves for a moment would open the default port.
                    Ok(()) = settings.changed() => this.services.settings.settle().await,
                    () = tokio::time::sleep(RETRY), if is_failing => {}
                    _ = changes.changed() => continue,
                }
                this.changed();
            }
        });
    }

    /// Frees the port while the profile is still locked, or the next host could find it taken.
    pub fn stop(&self) {
        *self.host.lock() = Weak::new();
        self.tend_door();
    }

    pub fn changes(&self) -> watch::Receiver<()> {
        self.changes.subscribe()
    }

    /// Opens, moves or closes the door if need be, and tells the watchers.
    pub fn changed(&self) {
        self.tend_door();
        self.changes.send_replace(());
    }

    /// A door that would not open is tried again.
    pub fn tend_door(&self) {
        let paired = self.services.db.devices().is_ok_and(|devices| !devices.is_empty());
        let host = self.host.lock().upgrade().filter(|_| paired || self.codes.lock().open().is_some());
        let mut slot = self.door.lock();
        let Some(host) = host else { return *slot = None };
        let (settings, doubt) =
            (self.services.settings.current(), self.services.settings.load().reading.doubt().cloned());
        let settings = settings.settings.devices.clone().unwrap_or_default();
        if matches!(&*slot, Some((Ok(door), _)) if door.settings == settings) {
            return;
        }
        let hold = self.services.activity.hold();
        let failed_before = slot.take().and_then(|(door, _)| door.err());
        self.dismiss(|_| true);
        // A file that was never read whole may say that only a proxy should reach us.
        let door = match doubt {
            Some(broken) => Err(ErrorCode::SettingsBroken.with(format!("Devices cannot connect. {broken}"))),
            None => Door::open(&host, settings),
        };
        if let Some(error) = door.as_ref().err().filter(|error| failed_before.as_ref() != Some(error)) {
            tracing::warn!("{error}");
        }
        *slot = Some((door, hold));
    }

    /// `None` while the host has no reason to listen.
    fn with_door<T>(&self, take: impl FnOnce(&Door) -> Result<T>) -> Option<Result<T>> {
        self.door.lock().as_ref().map(|(door, _)| door.as_ref().map_err(Clone::clone).and_then(take))
    }

    pub fn url(&self) -> Option<String> {
        Some(self.with_door(Door::entrance)?.ok()?.url)
    }

    pub fn has_generated_certificate(&self) -> bool {
        self.with_door(|door| Ok(door.is_generated())) == Some(Ok(true))
    }

    pub fn list(&self) -> Result<DeviceList> {
        let mut devices = self.services.db.devices()?;
        for device in &mut devices {
            device.connected = self.sockets.lock().iter().any(|(id, _)| *id == device.id);
        }
        let (entrance, problem) = match self.with_door(|door| Ok((door.entrance()?, door.problem()))) {
            Some(Ok((entrance, problem))) => (Some(entrance), problem),
            Some(Err(error)) => (None, Some(error.message)),
            None => (None, None),
        };
        let awaited = self.codes.lock().open().map(|offer| offer.device.clone());
        Ok(DeviceList { devices, awaited, entrance, problem })
    }

    pub fn get(&self, id: &str) -> Result<Device> {
        let found = self.list()?.devices.into_iter().find(|device| device.id == id);
        found.ok_or_else(|| {
            ErrorCode::NotFound.with(format!("There is no device {id:?}. `reins devices` lists them."))
        })
    }

    pub fn start_pairing(self: &Arc<Self>, access: DeviceAccess, seconds: Option<u32>) -> Result<Pairing> {
        let seconds = seconds.unwrap_or(CODE_SECONDS);
        if !(1..=CODE_SECONDS).contains(&seconds) {
            return Err(ErrorCode::Invalid.with(format!("A code lasts from 1 to {CODE_SECONDS} seconds.")));
        }
        let (device, expires) = (new_id(), (self.services.now)() + i64::from(seconds) * 1000);
        let code = self.codes.lock().issue(Offer { device: device.clone(), access, expires })?;
        self.changed();
        let stopping = || Err(ErrorCode::Disconnected.with("The host is stopping."));
        let entrance = self.with_door(Door::entrance).unwrap_or_else(stopping);
        let entrance = entrance.inspect_err(|_| self.end_pairing(&device))?;
        let (this, awaited) = (self.clone(), device.clone());
        tokio::spawn(async move {
            tokio::time::sleep(Duration::from_secs(seconds.into())).await;
            this.end_pairing(&awaited);
        });
        let link = format!("{}/#pair={code}", entrance.url);
        Ok(Pairing { device, code, qr: qr(&link)?, link, expires, entrance })
    }

    pub fn end_pairing(&self, device: &str) {
        self.codes.lock().expire(device);
        self.changed();
    }

    pub fn redeem(&self, code: &str, peer: IpAddr) -> Result<Offer, Refusal> {
        self.codes.lock().redeem(code, peer, (self.services.now)())
    }

    /// Returns its token.
    pub fn add(&self, Offer { device: id, access, .. }: Offer, name: &str) -> Result<String> {
        let name = Some(title_from(name)).filter(|name| !name.is_empty()).unwrap_or_else(|| "Device".into());
        let token = BASE64_URL_SAFE_NO_PAD.encode(random::<32>()?);
        let device = Device {
            id,
            name,
            access,
            last_seen: (self.services.now)(),
            connected: false,
            push: false,
            push_problem: None,
        };
        self.services.db.add_device(&device, &Sha256::digest(&token))?;
        tracing::info!("Paired {:?} ({}) for {}", device.name, device.id, access.label());
        Ok(token)
    }

    pub fn with_token(&self, token: &str) -> Result<Option<Device>> {
        self.services.db.device_with_token(&Sha256::digest(token))
    }

    /// Its page connects again, and learns what it may now do.
    pub fn set_access(&self, id: &str, access: DeviceAccess) -> Result<()> {
        if self.get(id)?.access != access {
            self.services.db.set_device_access(id, access)?;
            self.dismiss(|device| device == id);
            self.changed();
        }
        Ok(())
    }

    pub fn revoke(&self, id: &str) -> Result<()> {
        let name = self.get(id)?.name;
        self.services.db.remove_device(id)?;
        tracing::info!("Revoked {name:?} ({id})");
        self.dismiss(|device| device == id);
        self.changed();
        Ok(())
    }

    pub fn visit(self: &Arc<Self>, device: &str) -> Visit {
        let dismissed = CancellationToken::new();
        let mut sockets = self.sockets.lock();
        sockets.push((device.to_owned(), dismissed.clone()));
        let newest_first = sockets.iter().rev().filter(|(id, _)| id == device);
        newest_first.skip(MAX_SOCKETS).for_each(|(_, oldest)| oldest.cancel());
        drop(sockets);
        self.seen(device);
        Visit { devices: self.clone(), device: device.to_owned(), dismissed }
    }

    fn seen(&self, device: &str) {
        self.sockets.lock().retain(|(_, dismissed)| !dismissed.is_cancelled());
        if let Err(error) = self.services.db.set_device_seen(device, (self.services.now)()) {
            tracing::warn!("{error}");
        }
        self.changes.send_replace(());
    }

    fn dismiss(&self, picks: impl Fn(&str) -> bool) {
        self.sockets.lock().extract_if(.., |(id, _)| picks(id)).for_each(|(_, socket)| socket.cancel());
    }
}

impl Visit {
    /// The last device to be revoked finds the port closed, and can learn why only from this.
    pub fn close_code(&self) -> u16 {
        match self.devices.get(&self.device) {
            Err(error) if error.code == ErrorCode::NotFound => CLOSE_REVOKED,
            Ok(_) | Err(_) => close_code::RESTART,
        }
    }
}

impl Drop for Visit {
    fn drop(&mut self) {
        self.dismissed.cancel();
        self.devices.seen(&self.device);
    }
}

fn random<const BYTES: usize>() -> Result<[u8; BYTES]> {
    let mut bytes = [0; BYTES];
    let filled = SystemRandom::new().fill(&mut bytes);
    filled.map(|()| bytes).map_err(|_| ErrorCode::System.with("The system gave no random numbers."))
}

fn qr(link: &str) -> Result<Vec<String>> {
    let code = qrcode::QrCode::new(link)
        .map_err(|error| ErrorCode::Invalid.with(format!("Cannot make a QR code of the link: {error}.")))?;
    let row = |row: &[qrcode::Color]| row.iter().map(|colour| colour.select('1', '0')).collect();
    Ok(code.to_colors().chunks(code.width()).map(row).collect())
}
