//! The TCP ports that some processes listen on. It blocks, and gives none if it cannot tell.

use std::net::IpAddr;

use crate::Listener;

#[cfg(target_os = "linux")]
pub fn listening(processes: &[u32]) -> Vec<Listener> {
    let files = Vec::from_iter(processes.iter().flat_map(|pid| crate::open_files(*pid)));
    let tables = ["tcp", "tcp6"]
        .map(|table| std::fs::read_to_string(format!("/proc/net/{table}")).unwrap_or_default());
    // "slot address:port peer state queues timer retransmits uid timeout inode", where the state 0A is listening.
    let read = |row: &str| {
        let [_, local, _, "0A", _, _, _, _, _, inode, ..] = Vec::from_iter(row.split_whitespace())[..] else {
            return None;
        };
        let (address, port) =
            local.split_once(':').filter(|_| files.contains(&format!("socket:[{inode}]").into()))?;
        Some(Listener::new(address_of(address)?, u16::from_str_radix(port, 16).ok()?))
    };
    tables.iter().flat_map(|table| table.lines()).filter_map(read).collect()
}

/// The kernel prints an address as 32-bit words in its own byte order.
#[cfg(target_os = "linux")]
fn address_of(hex: &str) -> Option<IpAddr> {
    let word = |digits| Some(u32::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()?.to_ne_bytes());
    let bytes = hex.as_bytes().chunks(8).map(word).collect::<Option<Vec<_>>>()?.concat();
    <[u8; 4]>::try_from(&bytes[..])
        .map(IpAddr::from)
        .or(<[u8; 16]>::try_from(&bytes[..]).map(IpAddr::from))
        .ok()
}

#[cfg(target_os = "macos")]
pub fn listening(processes: &[u32]) -> Vec<Listener> {
    if processes.is_empty() {
        return Vec::new();
    }
    let pids = Vec::from_iter(processes.iter().map(u32::to_string)).join(",");
    let listed = std::process::Command::new("/usr/sbin/lsof")
        .args(["-nP", "-Fn", "-a", "-iTCP", "-sTCP:LISTEN", "-p", &pids])
        .output();
    // "n*:3000", "n127.0.0.1:3000" or "n[::1]:3000".
    let read = |line: &str| {
        let (address, port) = line.strip_prefix('n')?.rsplit_once(':')?;
        let address = address.trim_matches(['[', ']']).parse().unwrap_or(IpAddr::from([0; 4]));
        Some(Listener::new(address, port.parse().ok()?))
    };
    String::from_utf8_lossy(&listed.map(|output| output.stdout).unwrap_or_default())
        .lines()
        .filter_map(read)
        .collect()
}
