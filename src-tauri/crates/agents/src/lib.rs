//! Claude Code's and Codex's chat protocols, each as a state machine without I/O.
//!
//! The host starts the process, feeds an [`Adapter`] its lines and the person's wishes, and carries out the
//! [`Output`]s. An adapter lives as long as one process.

mod adapter;

pub use adapter::*;
