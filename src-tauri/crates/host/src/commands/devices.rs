//! Pairing, paired devices, and their push notifications.

use reins_types::{
    ErrorCode, Result,
    commands::*,
    device::{DeviceList, OwnDevice, Pairing},
};

use super::Connection;
use crate::push;

impl Connection {
    pub async fn start_pairing(&self, StartPairing { access, seconds }: StartPairing) -> Result<Pairing> {
        self.host.device_port.start_pairing(access, seconds)
    }

    pub async fn cancel_pairing(&self, CancelPairing { device }: CancelPairing) -> Result<()> {
        self.host.devices.end_pairing(&device);
        self.host.device_port.update();
        Ok(())
    }

    pub async fn list_devices(&self, _: ListDevices) -> Result<DeviceList> {
        self.host.device_port.update();
        self.host.device_port.list()
    }

    pub async fn watch_devices(&self, WatchDevices { stream }: WatchDevices) -> Result<()> {
        let port = self.host.device_port.clone();
        port.update();
        let mut changes = port.changes.subscribe();
        self.streams.open(stream, |mut stream_sender| async move {
            loop {
                stream_sender.event(port.list().inspect_err(|error| tracing::warn!("{error}")).ok()?).await?;
                changes.changed().await.ok()?;
            }
        })
    }

    pub async fn set_device_access(&self, SetDeviceAccess { device, access }: SetDeviceAccess) -> Result<()> {
        self.host.devices.set_access(&device, access)
    }

    pub async fn rename_device(&self, RenameDevice { device, name }: RenameDevice) -> Result<()> {
        self.host.devices.rename(&device, &name)
    }

    pub async fn revoke_device(&self, RevokeDevice { device }: RevokeDevice) -> Result<()> {
        self.host.devices.revoke(&device).map(|()| self.host.device_port.update())
    }

    pub async fn report_presence(&self, ReportPresence { present }: ReportPresence) -> Result<()> {
        *self.host.push.last_input.lock() = present.then(self.host.now);
        Ok(())
    }

    pub async fn get_own_device(&self, _: GetOwnDevice) -> Result<OwnDevice> {
        Ok(OwnDevice {
            device: self.host.devices.get(self.device()?)?,
            generated: self.host.device_port.has_generated_certificate(),
            push_key: push::Signer::of(&self.host.db)?.public_key(),
        })
    }

    pub async fn set_push_target(&self, SetPushTarget { target }: SetPushTarget) -> Result<()> {
        let (device, db) = (self.device()?, &self.host.db);
        let mut problem = None;
        if let Some(target) = &target {
            self.host.push.check(target)?;
            // The page sends the same subscription on every visit, which must not clear a known problem with it.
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
