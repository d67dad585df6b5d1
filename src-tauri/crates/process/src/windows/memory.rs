//! The bytes that one process uses, without those that it shares.

use std::os::windows::io::AsRawHandle;

use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};

/// The system's heap does so by itself.
pub fn return_large_blocks() {}

/// The system's heap does so by itself.
pub fn return_free_pages() {}

pub(crate) fn of(pid: u32) -> Option<u64> {
    let (process, mut counters) = (super::process(pid)?, PROCESS_MEMORY_COUNTERS::default());
    let size = size_of_val(&counters) as u32;
    // SAFETY: the structure is as long as the call is told.
    let read = unsafe { K32GetProcessMemoryInfo(process.as_raw_handle(), &raw mut counters, size) };
    (read != 0).then_some(counters.PagefileUsage as u64)
}
