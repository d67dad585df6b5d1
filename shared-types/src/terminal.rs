//! What a terminal's viewers are told beside its bytes.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TerminalSize {
    pub cols: u16,
    pub rows: u16,
}

impl Default for TerminalSize {
    fn default() -> Self {
        Self { cols: 100, rows: 30 }
    }
}

/// Red, green and blue. Programs ask for these, and choose their own colours to suit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TerminalColours {
    pub foreground: [u8; 3],
    pub background: [u8; 3],
}

impl Default for TerminalColours {
    fn default() -> Self {
        Self { foreground: [0xe5; 3], background: [0x14; 3] }
    }
}

/// These arrive in order with the stream's bytes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum TerminalEvent {
    /// Reset the view to this size: the bytes that follow draw the scrollback and screen anew. Comes first,
    /// after a restart, and whenever the viewer has fallen behind.
    Snapshot {
        size: TerminalSize,
        /// How many bytes that takes. A view keeps its old picture until it has them.
        length: u32,
    },
    Resized {
        size: TerminalSize,
    },
    /// The program has ended, and all of its output has been sent. No code: it was stopped.
    Exited {
        code: Option<i32>,
    },
}
