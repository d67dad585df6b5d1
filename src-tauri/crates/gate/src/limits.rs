//! How much the gate will read. Past any of these the answer is ask.

use reins_types::rules::Reason;

/// The size of a command.
pub const MAX_COMMAND_BYTES: usize = 1 << 20;
/// Substitutions, groups, wrappers and inner shells within one another.
pub const MAX_NESTING: usize = 32;
/// The words, and the quoted or substituted pieces of words, in a command.
pub const MAX_PIECES: usize = 20_000;
/// The commands and file accesses in one call.
pub const MAX_PARTS: usize = 5_000;
/// The folder entries looked at for one call's patterns.
pub const MAX_ENTRIES: usize = 50_000;
/// The text that a command's braces, variables and loops may grow to.
pub const MAX_EXPANDED_BYTES: usize = 8 << 20;
/// The folder entries looked at for one call's searches and copies.
pub const MAX_SEARCHED: usize = 200_000;
/// The size of one of git's configuration files, or of a `package.json`.
pub const MAX_CONFIG_BYTES: u64 = 1 << 20;
/// The scripts of packages that are read for one call. Further ones are left unread, and do not make it ask.
pub const MAX_SCRIPTS: usize = 500;
/// No system opens a longer path.
pub(crate) const MAX_PATH_BYTES: usize = 4096;

/// Why a call cannot be read to its end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stop {
    Syntax(&'static str),
    Size,
    Nesting,
    Pieces,
    Parts,
    Entries,
    Searched,
    Expansion,
    GitConfig,
}

impl From<Stop> for Reason {
    fn from(stop: Stop) -> Self {
        let why = match stop {
            Stop::Syntax(why) => return Self::Unreadable { why: why.into() },
            Stop::GitConfig => format!(
                "it may use a git alias, and one of git's configuration files is unreadable or over {} MiB",
                MAX_CONFIG_BYTES >> 20
            ),
            Stop::Size => format!("it is longer than {} MiB", MAX_COMMAND_BYTES >> 20),
            Stop::Nesting => format!("it nests more than {MAX_NESTING} levels deep"),
            Stop::Pieces => format!("it has more than {MAX_PIECES} words"),
            Stop::Parts => format!("it has more than {MAX_PARTS} commands and files"),
            Stop::Entries => format!("its patterns search more than {MAX_ENTRIES} files"),
            Stop::Searched => {
                format!("it goes through more than {MAX_SEARCHED} files, and any might be protected")
            }
            Stop::Expansion => format!("it expands to more than {} MiB", MAX_EXPANDED_BYTES >> 20),
        };
        Self::TooLarge { why }
    }
}

/// What is left of one limit.
pub(crate) struct Budget {
    left: usize,
    stop: Stop,
}

impl Budget {
    pub(crate) const fn new(left: usize, stop: Stop) -> Self {
        Self { left, stop }
    }

    pub(crate) const fn spend_at_most(&mut self, amount: usize) {
        self.left = self.left.saturating_sub(amount);
    }

    pub(crate) fn spend(&mut self, amount: usize) -> Result<(), Stop> {
        self.left = self.left.checked_sub(amount).ok_or(self.stop)?;
        Ok(())
    }
}
