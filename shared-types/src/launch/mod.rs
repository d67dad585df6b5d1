//! Launch composition: from settings and a request to the exact program, arguments and mode.
//!
//! Text goes through one pipeline, whoever asks: `shell` turns it into words, `options` groups those by the
//! agent's table in `catalog`, `verdict` says which mode they amount to, `resolve` picks the mode that wins,
//! and `compose` writes the command. A launch is never looser than the mode that it reports.

mod additions;
mod agent;
mod catalog;
mod compose;
mod item;
mod lift;
mod mask;
mod options;
mod preview;
mod problem;
mod resolve;
mod shell;
mod table;
mod typed;
mod types;
mod verdict;

pub use agent::{agent, agents, driver_name, mode_arguments};
pub use compose::compose;
pub use lift::lift_bypass;
pub use mask::{MASK, mask_launch, mask_settings, unmasked_args, unmasked_changes};
pub use preview::{Exception, Needs, Preview, Renderings, exceptions, needs, preview, render};
pub use problem::{Field, Problem};
pub use resolve::{deciding_project, project_mode};
pub use shell::{MAX_TEXT, join, split};
pub use typed::program;
pub use types::*;
