//! Ids of sessions, tasks, messages and devices.

/// An id that is short enough to type.
pub fn new_id() -> String {
    uuid::Uuid::new_v4().simple().to_string().chars().take(12).collect()
}
