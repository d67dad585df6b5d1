//! Windows. A job object holds each tree, and the system ends it when the host's handle closes.

pub(crate) mod ancestry;
pub mod console;
pub mod files;
pub(crate) mod login;
pub(crate) mod memory;
pub(crate) mod ports;
pub(crate) mod pty;
pub(crate) mod signals;
pub mod socket;
pub(crate) mod start;
pub(crate) mod supervisor;

use std::{
    io,
    os::windows::io::{FromRawHandle, OwnedHandle},
    path::PathBuf,
};

use windows_sys::Win32::{
    Foundation::{HANDLE, INVALID_HANDLE_VALUE},
    System::Threading::{OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION},
};

/// Windows has no documented way to list them.
pub fn open_files(_pid: u32) -> Vec<PathBuf> {
    Vec::new()
}

/// # Safety
/// `handle` is what a call that opens something has just returned.
unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    if handle.is_null() || handle == INVALID_HANDLE_VALUE {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: it is open, and nothing else owns it.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

fn succeeded(result: i32) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

fn process(pid: u32) -> Option<OwnedHandle> {
    // SAFETY: the call takes plain numbers.
    unsafe { owned(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, pid)) }.ok()
}

fn wide(text: &str) -> Vec<u16> {
    text.encode_utf16().chain([0]).collect()
}
