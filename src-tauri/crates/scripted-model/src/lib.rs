//! A model on loopback that follows a script, so that the real agent CLIs can run whole turns at no cost.
//!
//! It speaks Anthropic's, OpenAI's and Google's APIs. Each request of an agent's main loop takes
//! the next [`Reply`]; with none left the model says [`DONE`], which ends the turn. Requests on the side
//! (titles, token counts, reviews) never take one.

mod anthropic;
mod completions;
mod control;
mod google;
mod model;
mod openai;
mod script;
mod server;

pub use model::{Model, Purpose, Received};
pub use script::{DONE, Reply, Step, Verdict};
pub use server::Server;
