//! A socket that waits for TCP connections.

use std::net::IpAddr;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Listener {
    pub port: u16,
    /// It is not bound to loopback.
    pub exposed: bool,
}

impl Listener {
    pub(crate) fn new(address: IpAddr, port: u16) -> Self {
        Self { port, exposed: !address.to_canonical().is_loopback() }
    }
}

#[cfg(test)]
mod tests {
    use std::net::TcpListener;

    use super::*;

    #[test]
    fn only_the_named_processes_listeners_are_found() {
        for (address, exposed) in [("127.0.0.1:0", false), ("0.0.0.0:0", true)] {
            let socket = TcpListener::bind(address).unwrap();
            let listener = Listener { port: socket.local_addr().unwrap().port(), exposed };
            assert!(crate::listening(&[std::process::id()]).contains(&listener), "{address}");
            assert!(!crate::listening(&[u32::MAX]).contains(&listener), "{address}");
        }
    }
}
