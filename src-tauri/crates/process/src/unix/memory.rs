//! Giving memory back to the system, and measuring a process so that a sum over processes counts shared pages once.

/// After one large block, such as a terminal's snapshot, glibc would otherwise keep all later ones of that size.
pub fn return_large_blocks() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: the call takes plain numbers, and the allocator's own lock.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 128 << 10);
        // That also fixes when the heap shrinks, which is otherwise so early that it has to grow for each call.
        libc::mallopt(libc::M_TRIM_THRESHOLD, 512 << 10);
    }
}

/// After work that needed many small blocks. glibc keeps their pages if a block that is still in use lies above them.
pub fn return_free_pages() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: the call takes a plain number, and the allocator's own locks.
    unsafe {
        libc::malloc_trim(0);
    }
}

#[cfg(target_os = "linux")]
pub(crate) fn of(pid: u32) -> Option<u64> {
    let totals = std::fs::read_to_string(format!("/proc/{pid}/smaps_rollup")).ok()?;
    let kilobytes = totals.lines().find_map(|line| line.strip_prefix("Pss:")?.strip_suffix("kB"))?;
    Some(kilobytes.trim().parse::<u64>().ok()? * 1024)
}

#[cfg(target_os = "macos")]
pub(crate) fn of(pid: u32) -> Option<u64> {
    // SAFETY: the structure is plain numbers, and is the one that the flavour names.
    unsafe {
        let mut usage: libc::rusage_info_v2 = std::mem::zeroed();
        let failed = libc::proc_pid_rusage(pid as i32, libc::RUSAGE_INFO_V2, (&raw mut usage).cast());
        (failed == 0).then_some(usage.ri_phys_footprint)
    }
}
