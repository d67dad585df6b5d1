//! Plans an import of Orca's settings. `store` finds them without touching Orca's folder, `profile` and `offer` say
//! what they meant there, and `plan` fits that around what the person has chosen in Reins. A plan only fills what is
//! unset. The caller writes its changes.

mod document;
mod merge;
mod offer;
mod plan;
mod profile;
mod store;
mod words;

pub use plan::{History, Plan, plan};
pub use store::{Stored, read};
