//! Which processes a local caller descends from, so that the host can tell an agent from a person.

/// The process itself, its parent, and so on up to the top, or to one that `suffices`. `None` if the line breaks off.
pub fn ancestry(pid: i32, suffices: impl Fn(i32) -> bool) -> Option<Vec<i32>> {
    let mut line = vec![pid];
    while let Some(&last @ 2..) = line.last()
        && !suffices(last)
    {
        line.push(parent_of(last)?);
    }
    Some(line)
}

#[cfg(target_os = "linux")]
pub(crate) fn parent_of(pid: i32) -> Option<i32> {
    use std::io::Read;
    // One read, since a hook waits for this. The parent is well within it.
    let mut start = [0; 128];
    let length = std::fs::File::open(format!("/proc/{pid}/stat")).ok()?.read(&mut start).ok()?;
    let stat = &start[..length];
    // "pid (name) state parent ...", where the name can hold any bytes.
    let after_name = str::from_utf8(stat.rsplit(|byte| *byte == b')').next()?).ok()?;
    after_name.split_whitespace().nth(1)?.parse().ok()
}

#[cfg(target_os = "macos")]
pub(crate) fn parent_of(pid: i32) -> Option<i32> {
    // SAFETY: the structure is plain numbers, and is as long as the call is told.
    unsafe {
        let mut info: libc::proc_bsdshortinfo = std::mem::zeroed();
        let size = size_of_val(&info) as i32;
        let read = libc::proc_pidinfo(pid, libc::PROC_PIDT_SHORTBSDINFO, 0, (&raw mut info).cast(), size);
        (read == size).then_some(info.pbsi_ppid as i32)
    }
}

/// Whether one of these processes holds the TCP connection that comes from this local address.
#[cfg(target_os = "linux")]
pub fn has_connection_from(processes: &[u32], peer: std::net::SocketAddr) -> bool {
    let tables = ["tcp", "tcp6"]
        .map(|table| std::fs::read_to_string(format!("/proc/net/{table}")).unwrap_or_default());
    // "slot address:port peer state queues timer retransmits uid timeout inode", with the port in hexadecimal.
    let port = format!(":{:04X}", peer.port());
    let rows =
        tables.iter().flat_map(|table| table.lines()).map(|row| row.split_whitespace().collect::<Vec<_>>());
    let sockets: Vec<std::path::PathBuf> = rows
        .filter(|row| row.len() > 9 && row[1].ends_with(&port))
        .map(|row| format!("socket:[{}]", row[9]).into())
        .collect();
    processes.iter().flat_map(|pid| crate::open_files(*pid)).any(|file| sockets.contains(&file))
}

#[cfg(target_os = "macos")]
pub fn has_connection_from(processes: &[u32], peer: std::net::SocketAddr) -> bool {
    let from = format!("{peer}->");
    processes
        .iter()
        .flat_map(|pid| crate::open_files(*pid))
        .any(|file| file.to_string_lossy().starts_with(&from))
}
