//! Which processes a local caller descends from, so that the host can tell an agent from a person.

use crate::Tree;

/// A process, its parent, and so on upwards. On Linux a supervisor stays above all of its tree, daemons included.
pub struct Lineage(Vec<i32>);

impl Lineage {
    /// It goes no higher than one of `known`. `None` if the line breaks off.
    pub fn of<'a>(pid: u32, known: impl Iterator<Item = &'a Tree> + Clone) -> Option<Self> {
        let mut line = vec![pid.cast_signed()];
        while let Some(&last @ 2..) = line.last()
            && !known.clone().any(|tree| tree.pid().cast_signed() == last)
        {
            line.push(parent_of(last)?);
        }
        Some(Self(line))
    }

    pub fn is_in(&self, tree: &Tree) -> bool {
        self.0.contains(&tree.pid().cast_signed())
    }

    /// Process 1, as in a container, is above everything and does not count.
    pub fn is_below_this_process(&self) -> bool {
        let own = std::process::id().cast_signed();
        own != 1 && self.0.iter().skip(1).any(|above| *above == own)
    }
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
