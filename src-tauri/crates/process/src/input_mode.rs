//! The two ways in which a terminal hands over what is typed.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum InputMode {
    /// Each key at once, with no echo.
    Raw,
    /// Whole lines, which the terminal echoes and lets the person edit.
    Lines,
}
