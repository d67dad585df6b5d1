//! Paired devices, each found by the hash of its token.

use reins_types::{
    Result,
    device::{Device, DeviceAccess, PushTarget},
    session::Timestamp,
};
use rusqlite::Row;

use super::{Db, Json};

const SELECT: &str = "SELECT id, name, access, last_seen, push IS NOT NULL, push ->> 'problem' FROM devices";

impl Db {
    /// Oldest first, and none of them `connected`.
    pub fn devices(&self) -> Result<Vec<Device>> {
        self.all(&format!("{SELECT} ORDER BY rowid"), [], device)
    }

    pub fn device_with_token(&self, hash: &[u8]) -> Result<Option<Device>> {
        self.one(&format!("{SELECT} WHERE token_hash = ?"), [hash], device)
    }

    pub fn add_device(&self, device: &Device, token_hash: &[u8]) -> Result<()> {
        let row = (&device.id, &device.name, Json(device.access), device.last_seen, token_hash);
        self.execute("INSERT INTO devices VALUES (?, ?, ?, ?, ?, NULL)", row)
    }

    pub fn set_device_access(&self, id: &str, access: DeviceAccess) -> Result<()> {
        self.execute("UPDATE devices SET access = ? WHERE id = ?", (Json(access), id))
    }

    pub fn set_device_name(&self, id: &str, name: &str) -> Result<()> {
        self.execute("UPDATE devices SET name = ? WHERE id = ?", (name, id))
    }

    pub fn set_device_seen(&self, id: &str, at: Timestamp) -> Result<()> {
        self.execute("UPDATE devices SET last_seen = ? WHERE id = ?", (at, id))
    }

    pub fn remove_device(&self, id: &str) -> Result<()> {
        self.execute("DELETE FROM devices WHERE id = ?", [id])
    }

    pub fn set_push_target(&self, id: &str, target: Option<&PushTarget>) -> Result<()> {
        self.execute("UPDATE devices SET push = ? WHERE id = ?", (target.map(Json), id))
    }

    pub fn forget_push_target(&self, target: &PushTarget) -> Result<()> {
        self.execute("UPDATE devices SET push = NULL WHERE push ->> 'endpoint' = ?", [&target.endpoint])
    }

    pub fn set_push_problem(&self, target: &PushTarget, problem: Option<&str>) -> Result<()> {
        let sql = "UPDATE devices SET push = json_set(push, '$.problem', ?) WHERE push ->> 'endpoint' = ?";
        self.execute(sql, (problem, &target.endpoint))
    }

    /// With the names of their devices.
    pub fn push_targets(&self) -> Result<Vec<(String, PushTarget)>> {
        let sql = "SELECT name, push FROM devices WHERE push IS NOT NULL";
        self.all(sql, [], |row| Ok((row.get(0)?, row.get::<_, Json<_>>(1)?.0)))
    }
}

fn device(row: &Row) -> rusqlite::Result<Device> {
    let push_problem: Option<String> = row.get(5)?;
    Ok(Device {
        id: row.get(0)?,
        name: row.get(1)?,
        access: row.get::<_, Json<_>>(2)?.0,
        last_seen: row.get(3)?,
        connected: false,
        push: row.get(4)? && push_problem.is_none(),
        push_problem,
    })
}
