//! Paired devices, their pairing codes and their open sockets. A token is stored only as its hash, and a socket never outlives the access that it was opened with.

mod codes;

use std::{net::IpAddr, sync::Arc, time::Duration};

use axum::extract::ws::close_code;
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use parking_lot::Mutex;
use reins_store::Db;
use reins_types::{
    ErrorCode, Result,
    device::{CLOSE_REVOKED, CODE_SECONDS, Device, DeviceAccess, DeviceId},
    session::Timestamp,
    text::title_from,
};
use ring::rand::{SecureRandom, SystemRandom};
use sha2::{Digest, Sha256};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use crate::{clock::Clock, ids::new_id, refusals::Refusal};
use codes::{Codes, Offer};

/// Of one device. Beyond it the oldest is closed, which is the likeliest to be dead.
const MAX_SOCKETS: usize = 16;

pub struct Devices {
    db: Arc<Db>,
    now: Clock,
    codes: Mutex<Codes>,
    sockets: Mutex<Vec<(DeviceId, CancellationToken)>>,
    changes: watch::Sender<()>,
}

/// A device's open socket.
pub struct DeviceSocket {
    devices: Arc<Devices>,
    device: DeviceId,
    /// Fires when the socket has to close.
    pub must_close: CancellationToken,
}

impl Devices {
    pub fn new(db: Arc<Db>, now: Clock) -> Arc<Self> {
        let (codes, sockets, changes) = Default::default();
        Arc::new(Self { db, now, codes, sockets, changes })
    }

    pub fn changes(&self) -> watch::Receiver<()> {
        self.changes.subscribe()
    }

    pub fn changed(&self) {
        self.changes.send_replace(());
    }

    pub fn list(&self) -> Result<Vec<Device>> {
        let mut devices = self.db.devices()?;
        for device in &mut devices {
            device.connected = self.sockets.lock().iter().any(|(id, _)| *id == device.id);
        }
        Ok(devices)
    }

    /// The device that an open code would pair.
    pub fn awaited(&self) -> Option<DeviceId> {
        self.codes.lock().open().map(|offer| offer.device.clone())
    }

    pub fn get(&self, id: &str) -> Result<Device> {
        let found = self.list()?.into_iter().find(|device| device.id == id);
        found.ok_or_else(|| {
            ErrorCode::NotFound.with(format!("There is no device {id:?}. `reins devices` lists them."))
        })
    }

    /// Returns the id that the device will have, its code, and when that expires.
    pub fn start_pairing(
        self: &Arc<Self>,
        access: DeviceAccess,
        seconds: Option<u32>,
    ) -> Result<(DeviceId, String, Timestamp)> {
        let seconds = seconds.unwrap_or(CODE_SECONDS);
        if !(1..=CODE_SECONDS).contains(&seconds) {
            return Err(ErrorCode::Invalid.with(format!("A code lasts from 1 to {CODE_SECONDS} seconds.")));
        }
        let (device, expires) = (new_id(), (self.now)() + i64::from(seconds) * 1000);
        let code = self.codes.lock().issue(Offer { device: device.clone(), access, expires })?;
        self.changed();
        let (this, awaited) = (self.clone(), device.clone());
        tokio::spawn(async move {
            tokio::time::sleep(Duration::from_secs(seconds.into())).await;
            this.end_pairing(&awaited);
        });
        Ok((device, code, expires))
    }

    pub fn end_pairing(&self, device: &str) {
        self.codes.lock().expire(device);
        self.changed();
    }

    pub fn redeem(&self, code: &str, peer: IpAddr) -> Result<Offer, Refusal> {
        self.codes.lock().redeem(code, peer, (self.now)())
    }

    /// Returns its token. The device that has the token `replaces`, if any, is revoked.
    pub fn add(
        &self,
        Offer { device: id, access, .. }: Offer,
        name: &str,
        replaces: Option<&str>,
    ) -> Result<String> {
        let name = Some(title_from(name)).filter(|name| !name.is_empty()).unwrap_or_else(|| "Device".into());
        let token = BASE64_URL_SAFE_NO_PAD.encode(random::<32>()?);
        let device = Device {
            id,
            name,
            access,
            last_seen: (self.now)(),
            connected: false,
            push: false,
            push_problem: None,
        };
        self.db.add_device(&device, &Sha256::digest(&token))?;
        tracing::info!("Paired {:?} ({}) for {}", device.name, device.id, access.label());
        if let Some(earlier) = replaces.map(|token| self.with_token(token)).transpose()?.flatten() {
            self.revoke(&earlier.id)?;
        }
        Ok(token)
    }

    pub fn with_token(&self, token: &str) -> Result<Option<Device>> {
        self.db.device_with_token(&Sha256::digest(token))
    }

    /// Its page connects again, and learns what it may now do.
    pub fn set_access(&self, id: &str, access: DeviceAccess) -> Result<()> {
        if self.get(id)?.access != access {
            self.db.set_device_access(id, access)?;
            self.close_sockets(|device| device == id);
            self.changed();
        }
        Ok(())
    }

    pub fn rename(&self, id: &str, name: &str) -> Result<()> {
        let name = Some(title_from(name)).filter(|name| !name.is_empty());
        let name = name.ok_or_else(|| ErrorCode::Invalid.with("Give the device a name."))?;
        self.db.set_device_name(&self.get(id)?.id, &name)?;
        self.changed();
        Ok(())
    }

    pub fn revoke(&self, id: &str) -> Result<()> {
        let name = self.get(id)?.name;
        self.db.remove_device(id)?;
        tracing::info!("Revoked {name:?} ({id})");
        self.close_sockets(|device| device == id);
        self.changed();
        Ok(())
    }

    pub fn device_socket(self: &Arc<Self>, device: &str) -> DeviceSocket {
        let must_close = CancellationToken::new();
        let mut sockets = self.sockets.lock();
        sockets.push((device.to_owned(), must_close.clone()));
        let newest_first = sockets.iter().rev().filter(|(id, _)| id == device);
        newest_first.skip(MAX_SOCKETS).for_each(|(_, oldest)| oldest.cancel());
        drop(sockets);
        self.seen(device);
        DeviceSocket { devices: self.clone(), device: device.to_owned(), must_close }
    }

    fn seen(&self, device: &str) {
        self.sockets.lock().retain(|(_, must_close)| !must_close.is_cancelled());
        if let Err(error) = self.db.set_device_seen(device, (self.now)()) {
            tracing::warn!("{error}");
        }
        self.changes.send_replace(());
    }

    /// Closes the sockets of the devices that `picks` names.
    pub fn close_sockets(&self, picks: impl Fn(&str) -> bool) {
        self.sockets.lock().extract_if(.., |(id, _)| picks(id)).for_each(|(_, socket)| socket.cancel());
    }
}

impl DeviceSocket {
    /// The WebSocket close code. Revoking the last device closes the port, so this is its only way to learn why.
    pub fn close_code(&self) -> u16 {
        match self.devices.get(&self.device) {
            Err(error) if error.code == ErrorCode::NotFound => CLOSE_REVOKED,
            Ok(_) | Err(_) => close_code::RESTART,
        }
    }
}

impl Drop for DeviceSocket {
    fn drop(&mut self) {
        self.must_close.cancel();
        self.devices.seen(&self.device);
    }
}

pub fn random<const BYTES: usize>() -> Result<[u8; BYTES]> {
    let mut bytes = [0; BYTES];
    let filled = SystemRandom::new().fill(&mut bytes);
    filled.map(|()| bytes).map_err(|_| ErrorCode::System.with("The system gave no random numbers."))
}
