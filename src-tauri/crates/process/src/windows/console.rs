//! The console that this process itself runs in.

use std::{
    io::{self, Read},
    os::windows::io::{AsRawHandle, RawHandle},
    time::{Duration, Instant},
};

use tokio::time::{Interval, interval};
use windows_sys::Win32::{
    Foundation::WAIT_OBJECT_0,
    System::{
        Console::{
            CONSOLE_SCREEN_BUFFER_INFO, DISABLE_NEWLINE_AUTO_RETURN, ENABLE_ECHO_INPUT, ENABLE_LINE_INPUT,
            ENABLE_PROCESSED_INPUT, ENABLE_VIRTUAL_TERMINAL_INPUT, ENABLE_VIRTUAL_TERMINAL_PROCESSING,
            FlushConsoleInputBuffer, GetConsoleMode, GetConsoleScreenBufferInfo, INPUT_RECORD, KEY_EVENT,
            PeekConsoleInputW, ReadConsoleInputW, SetConsoleMode,
        },
        Threading::WaitForSingleObject,
    },
};

use super::succeeded;

use crate::InputMode;

/// Columns and rows.
pub fn size() -> Option<(u16, u16)> {
    let mut info = CONSOLE_SCREEN_BUFFER_INFO::default();
    // SAFETY: the call checks the handle.
    succeeded(unsafe { GetConsoleScreenBufferInfo(output(), &raw mut info) }).ok()?;
    let view = info.srWindow;
    Some(((view.Right - view.Left + 1).try_into().ok()?, (view.Bottom - view.Top + 1).try_into().ok()?))
}

pub fn discard_input() {
    // SAFETY: the call checks the handle.
    unsafe { FlushConsoleInputBuffer(input()) };
}

/// What the console sends within that time, if anything.
pub fn read_within(time: Duration, buffer: &mut [u8]) -> Option<&[u8]> {
    let length =
        has_letter_within(time).then(|| io::stdin().read(buffer))?.ok().filter(|length| *length > 0)?;
    Some(&buffer[..length])
}

/// Any event wakes the handle, a released key too, and a read would then wait on for a letter.
fn has_letter_within(time: Duration) -> bool {
    let (end, mut event, mut count) = (Instant::now() + time, INPUT_RECORD::default(), 0);
    loop {
        let left = end.saturating_duration_since(Instant::now()).as_millis() as u32;
        // SAFETY: the calls check the handle, have room for the one event, and its type says which half is read.
        unsafe {
            if WaitForSingleObject(input(), left) != WAIT_OBJECT_0
                || PeekConsoleInputW(input(), &raw mut event, 1, &raw mut count) == 0
            {
                return false;
            }
            let key = &event.Event.KeyEvent;
            if u32::from(event.EventType) == KEY_EVENT && key.bKeyDown != 0 && key.uChar.UnicodeChar != 0 {
                return true;
            }
            ReadConsoleInputW(input(), &raw mut event, 1, &raw mut count);
        }
    }
}

/// A console reports a new size among its keys, where reading them as text drops it. So it is asked.
pub struct Resizes {
    ticks: Interval,
    size: Option<(u16, u16)>,
}

impl Resizes {
    pub fn listen() -> io::Result<Self> {
        Ok(Self { ticks: interval(Duration::from_millis(250)), size: size() })
    }

    /// Cancel-safe.
    pub async fn next(&mut self) {
        while size() == self.size {
            self.ticks.tick().await;
        }
        self.size = size();
    }
}

/// Keys arrive one by one, unseen, for as long as this exists.
pub struct RawMode {
    input: u32,
    output: Option<u32>,
}

impl RawMode {
    /// `None` if standard input is no console.
    pub fn enter() -> io::Result<Option<Self>> {
        let Some(input) = mode(input()) else { return Ok(None) };
        let raw = Self { input, output: mode(output()) };
        raw.set(InputMode::Raw)?;
        Ok(Some(raw))
    }

    /// Lets the console edit and echo whole lines, or makes it raw again. Unread input is dropped.
    pub fn switch_to(&self, mode: InputMode) {
        self.set(mode).ok();
        discard_input();
    }

    fn set(&self, mode: InputMode) -> io::Result<()> {
        let cooked = ENABLE_ECHO_INPUT | ENABLE_LINE_INPUT | ENABLE_PROCESSED_INPUT;
        let (keys, screen) = match mode {
            InputMode::Raw => {
                (self.input & !cooked | ENABLE_VIRTUAL_TERMINAL_INPUT, DISABLE_NEWLINE_AUTO_RETURN)
            }
            InputMode::Lines => (self.input, 0),
        };
        // SAFETY: the calls check the handles.
        unsafe {
            if let Some(before) = self.output {
                SetConsoleMode(output(), before | screen | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
            }
            succeeded(SetConsoleMode(input(), keys))
        }
    }
}

impl Drop for RawMode {
    fn drop(&mut self) {
        self.switch_to(InputMode::Lines);
    }
}

fn mode(of: RawHandle) -> Option<u32> {
    let mut mode = 0;
    // SAFETY: the call checks the handle.
    succeeded(unsafe { GetConsoleMode(of, &raw mut mode) }).ok().map(|()| mode)
}

fn input() -> RawHandle {
    io::stdin().as_raw_handle()
}

fn output() -> RawHandle {
    io::stdout().as_raw_handle()
}
