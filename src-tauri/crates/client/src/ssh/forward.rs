//! Reaching a port of another machine through this one's loopback.

use std::{
    io::{self, ErrorKind},
    net::{Ipv4Addr, Ipv6Addr, TcpListener},
};

use reins_types::{ErrorCode, Result};

use super::{Prompts, Remote};
use crate::{Client, Incoming};

/// A connection of its own, which runs the relay like any other. So it ends when this is dropped, or its process dies.
pub struct Forward {
    /// On this machine.
    pub port: u16,
    connection: (Client, Incoming),
}

impl Forward {
    /// Returns once the link is lost.
    pub async fn closed(mut self) {
        while self.connection.1.frame().await.is_some() {}
    }
}

impl Remote {
    /// From the same port here, if that is free, since apps often know their own address.
    pub async fn forward(&self, port: u16, prompts: Prompts) -> Result<Forward> {
        let local = free(port).or_else(|_| free(0));
        let local =
            local.map_err(|error| ErrorCode::System.with(format!("Cannot open a port here: {error}.")))?;
        let route = format!("localhost:{local}:localhost:{port}");
        // ssh cannot clear the person's own forwardings and keep ours. If those are in use, it must go on.
        let words = ["-o", "ClearAllForwardings=no", "-o", "ExitOnForwardFailure=no", "-L", &route];
        Ok(Forward { port: local, connection: self.connect_with(prompts, &words).await? })
    }
}

/// `localhost` names two addresses, and a browser may try either.
fn free(port: u16) -> io::Result<u16> {
    let port = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?.local_addr()?.port();
    match TcpListener::bind((Ipv6Addr::LOCALHOST, port)) {
        Err(error) if error.kind() == ErrorKind::AddrInUse => Err(error),
        Ok(_) | Err(_) => Ok(port),
    }
}
