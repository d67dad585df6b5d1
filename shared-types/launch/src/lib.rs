//! Launch composition: from settings and a request to the exact program, arguments and mode.
//!
//! Text goes through one pipeline, whoever asks: `shell` turns it into words, `options` groups those by the
//! agent's table in `catalog`, `verdict` says which mode they amount to, `resolve` picks the mode that wins,
//! and `compose` writes the command. A launch is never looser than the mode that it reports.
//! Nothing here does I/O, so the page runs the same code as wasm.

mod accounts;
mod additions;
mod agent;
mod agent_modes;
mod catalog;
mod compose;
mod fault;
mod habits;
mod item;
mod lift;
mod mask;
mod options;
mod preview;
mod resolve;
mod shell;
mod table;
mod typed;
mod verdict;

pub use accounts::{Account, account, accounts, agent_folders, check_account, sign_in_command};
pub use agent::{agent, agents, driver_name, has_gate, mode_arguments};
pub use catalog::{acp, footprint, footprints, input_mark, toolbox, tools};
pub use compose::compose;
pub use habits::habits;
pub use item::merge;
pub use lift::lift_bypass;
pub use mask::{MASK, mask_launch, mask_settings, unmasked_args, unmasked_changes};
pub use preview::{exceptions, needs, preview, render, render_masked};
pub use resolve::{deciding_project, project_mode};
pub use shell::{MAX_TEXT, join, split};
pub use typed::program;
