//! Pairing, paired devices, and their push notifications.

use reins_types::{
    ErrorCode, Result,
    commands::*,
    device::{DeviceList, OwnDevice, Pairing},
};

use crate::{connection::Connection, push};

impl Connection {
    pub async fn start_pairing(&self, StartPairing { access, seconds }: StartPairing) -> Result<Pairing> {
        self.host.devices.start_pairing(access, seconds)
    }

    pub async fn cancel_pairing(&self, CancelPairing { device }: CancelPairing) -> Result<()> {
        self.host.devices.end_pairing(&device);
        Ok(())
    }

    pub async fn list_devices(&self, _: ListDevices) -> Result<DeviceList> {
        self.host.devices.tend_door();
        self.host.devices.list()
    }

    pub async fn watch_devices(&self, WatchDevices { stream }: WatchDevices) -> Result<()> {
        let devices = self.host.devices.clone();
        devices.tend_door();
        let mut changes = devices.changes();
        self.open_stream(stream, |mut outlet| async move {
            loop {
                outlet.event(devices.list().inspect_err(|error| tracing::warn!("{error}")).ok()?).await?;
                changes.changed().await.ok()?;
            }
        })
    }

    pub async fn set_device_access(&self, SetDeviceAccess { device, access }: SetDeviceAccess) -> Result<()> {
        self.host.devices.set_access(&device, access)
    }

    pub async fn revoke_device(&self, RevokeDevice { device }: RevokeDevice) -> Result<()> {
        self.host.devices.revoke(&device)
    }

    pub async fn report_presence(&self, ReportPresence { present }: ReportPresence) -> Result<()> {
        *self.host.desk.0.lock() = present.then(self.host.services.now);
        Ok(())
    }

    pub async fn get_own_device(&self, _: GetOwnDevice) -> Result<OwnDevice> {
        Ok(OwnDevice {
            device: self.host.devices.get(self.device()?)?,
            generated: self.host.devices.has_generated_certificate(),
            push_key: push::Signer::of(&self.host.services.db)?.public_key(),
        })
    }

    pub async fn set_push_target(&self, SetPushTarget { target }: SetPushTarget) -> Result<()> {
        let (device, db) = (self.device()?, &self.host.services.db);
        let mut problem = None;
        if let Some(target) = &target {
            push::check(&self.host, target)?;
            // The page sends its subscription on every visit, which mends nothing.
            if db.push_targets()?.iter().any(|(_, known)| known == target) {
                problem = self.host.devices.get(device)?.push_problem;
            }
            // A browser that is paired again brings the subscription that it had before.
            db.forget_push_target(target)?;
        }
        db.set_push_target(device, target.as_ref())?;
        target.map_or(Ok(()), |target| db.set_push_problem(&target, problem.as_deref()))?;
        self.host.devices.changed();
        Ok(())
    }

    fn device(&self) -> Result<&str> {
        self.caller.device.as_deref().ok_or_else(|| ErrorCode::Invalid.with("This is not a paired device."))
    }
}
