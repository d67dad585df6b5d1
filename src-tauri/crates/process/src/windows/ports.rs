//! The TCP ports that some processes listen on. It gives none if it cannot tell.

use std::net::IpAddr;

use windows_sys::Win32::{
    NetworkManagement::IpHelper::{
        MIB_TCP6ROW_OWNER_PID, MIB_TCPROW_OWNER_PID, TCP_TABLE_OWNER_PID_LISTENER,
    },
    Networking::WinSock::{AF_INET, AF_INET6},
};

use super::ancestry::sockets;
use crate::Listener;

pub fn listening(processes: &[u32]) -> Vec<Listener> {
    let class = TCP_TABLE_OWNER_PID_LISTENER;
    // SAFETY: each family is given its own kind of row.
    let (four, six) = unsafe {
        (sockets::<MIB_TCPROW_OWNER_PID>(AF_INET, class), sockets::<MIB_TCP6ROW_OWNER_PID>(AF_INET6, class))
    };
    (four.iter().map(|row| (IpAddr::from(row.dwLocalAddr.to_ne_bytes()), row.dwLocalPort, row.dwOwningPid)))
        .chain(six.iter().map(|row| (IpAddr::from(row.ucLocalAddr), row.dwLocalPort, row.dwOwningPid)))
        .filter(|(_, _, pid)| processes.contains(pid))
        .map(|(address, port, _)| Listener::new(address, u16::from_be(port as u16)))
        .collect()
}
