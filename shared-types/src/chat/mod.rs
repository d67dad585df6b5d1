//! A chat in our own terms. Adapters translate into these; no vendor JSON goes further.

mod item;
mod markdown;
mod request;
mod state;

pub use item::*;
pub use request::*;
pub use state::*;
