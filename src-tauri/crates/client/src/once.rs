//! One call, with no runtime and no handshake, for a program that must be done in a millisecond.

use std::{
    io::{self, Read, Write},
    path::Path,
    time::Duration,
};

use reins_process::socket;
use reins_types::{Result, commands::Command, wire::HostFrame};

use crate::client::{decode, disconnected, encode};

/// `data` is the profile's data folder.
pub fn call_once<C: Command>(data: &Path, params: C, time_limit: Duration) -> Result<C::Result> {
    let call = encode(0, params, None)?;
    let exchange = || {
        let mut stream = socket::connect_blocking(data, time_limit)?;
        let length = u32::try_from(call.len()).map_err(io::Error::other)?;
        stream.write_all(&[&length.to_be_bytes()[..], &call].concat())?;
        let mut length = [0; 4];
        stream.read_exact(&mut length)?;
        let mut reply = vec![0; u32::from_be_bytes(length) as usize];
        stream.read_exact(&mut reply).map(|()| reply)
    };
    match decode(&exchange().map_err(|_| disconnected())?)? {
        HostFrame::Reply { result, .. } => Ok(result),
        HostFrame::Failure { error, .. } => Err(error),
        HostFrame::Event { .. } => Err(disconnected()),
    }
}
