//! Where a local caller stands among processes, so that the host can tell an agent from a person.

use std::{
    collections::HashMap,
    net::SocketAddr,
    os::windows::io::{AsRawHandle, OwnedHandle},
};

use windows_sys::Win32::{
    Foundation::{ERROR_INSUFFICIENT_BUFFER, FILETIME},
    NetworkManagement::IpHelper::{
        GetExtendedTcpTable, MIB_TCP6ROW_OWNER_PID, MIB_TCPROW_OWNER_PID, TCP_TABLE_CLASS,
        TCP_TABLE_OWNER_PID_CONNECTIONS,
    },
    Networking::WinSock::{AF_INET, AF_INET6},
    System::{
        Diagnostics::ToolHelp::{
            CreateToolhelp32Snapshot, PROCESSENTRY32W, Process32FirstW, Process32NextW, TH32CS_SNAPPROCESS,
        },
        Threading::GetProcessTimes,
    },
};

use super::{owned, process};
use crate::Tree;

/// A process stays in its job, even when those above it have ended.
pub struct Lineage {
    pid: u32,
    process: OwnedHandle,
}

impl Lineage {
    /// `None` if the process is gone.
    pub fn of<'a>(pid: u32, _known: impl Iterator<Item = &'a Tree> + Clone) -> Option<Self> {
        Some(Self { pid, process: process(pid)? })
    }

    pub fn is_in(&self, tree: &Tree) -> bool {
        tree.control.holds(&self.process)
    }

    pub fn is_below_this_process(&self) -> bool {
        let mut parents = parents();
        let parent = |(pid, since): &(u32, u64)| {
            let parent = parents.remove(pid)?;
            // The id of a parent that has ended may be a newer process's by now.
            Some((parent, started(&process(parent)?))).filter(|(_, started)| started <= since)
        };
        let line = std::iter::successors(Some((self.pid, started(&self.process))), parent);
        line.skip(1).any(|(pid, _)| pid == std::process::id())
    }
}

fn started(process: &OwnedHandle) -> u64 {
    let mut times = [FILETIME::default(); 4];
    let [created, exited, kernel, user] = &mut times;
    // SAFETY: the handle is open.
    unsafe { GetProcessTimes(process.as_raw_handle(), created, exited, kernel, user) };
    u64::from(created.dwHighDateTime) << 32 | u64::from(created.dwLowDateTime)
}

/// Each process's parent.
pub(super) fn parents() -> HashMap<u32, u32> {
    let mut parents = HashMap::new();
    let mut entry = PROCESSENTRY32W { dwSize: size_of::<PROCESSENTRY32W>() as u32, ..Default::default() };
    // SAFETY: the entry says how long it is.
    unsafe {
        let Ok(list) = owned(CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0)) else { return parents };
        let mut found = Process32FirstW(list.as_raw_handle(), &raw mut entry);
        while found != 0 {
            parents.insert(entry.th32ProcessID, entry.th32ParentProcessID);
            found = Process32NextW(list.as_raw_handle(), &raw mut entry);
        }
    }
    parents
}

/// Whether one of these processes holds the TCP connection that comes from this local address.
pub fn has_connection_from(processes: &[u32], peer: SocketAddr) -> bool {
    let class = TCP_TABLE_OWNER_PID_CONNECTIONS;
    // SAFETY: each family is given its own kind of row.
    let (four, six) = unsafe {
        (sockets::<MIB_TCPROW_OWNER_PID>(AF_INET, class), sockets::<MIB_TCP6ROW_OWNER_PID>(AF_INET6, class))
    };
    let mut owners = (four.iter().map(|row| (row.dwLocalPort, row.dwOwningPid)))
        .chain(six.iter().map(|row| (row.dwLocalPort, row.dwOwningPid)));
    owners.any(|(port, pid)| u16::from_be(port as u16) == peer.port() && processes.contains(&pid))
}

/// # Safety
/// `Row` is the row of that family's table.
pub(super) unsafe fn sockets<Row: Copy>(family: u16, class: TCP_TABLE_CLASS) -> Vec<Row> {
    // A count, and then the rows.
    let (mut table, mut bytes) = (vec![0u32], 4);
    loop {
        let into = table.as_mut_ptr().cast();
        // SAFETY: the buffer is as long as the call is told.
        match unsafe { GetExtendedTcpTable(into, &raw mut bytes, 0, family.into(), class, 0) } {
            ERROR_INSUFFICIENT_BUFFER => table.resize(bytes.div_ceil(4) as usize, 0),
            // SAFETY: the call has written that many rows, which are made of 32-bit numbers.
            0 => {
                return unsafe { std::slice::from_raw_parts(table[1..].as_ptr().cast(), table[0] as usize) }
                    .to_vec();
            }
            _ => return Vec::new(),
        }
    }
}
