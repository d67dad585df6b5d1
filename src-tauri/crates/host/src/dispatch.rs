//! From a command's name to its handler, made from the command table: a row without a handler does not
//! compile, and no handler runs for a caller who lacks its access.

use reins_types::{
    ErrorCode, Result, command_table,
    commands::{self, Access, Command},
};
use serde_json::value::{RawValue, to_raw_value};

use crate::commands::Connection;

macro_rules! rows {
    ($($(#[$doc:meta])* $access:ident $name:ident: $params:ident $fields:tt -> $result:ty;)*) => {
        pub async fn dispatch(connection: &Connection, command: &str, params: &RawValue) -> Result<Box<RawValue>> {
            match command {
                $(stringify!($name) => {
                    let params = admit::<commands::$params>(connection, params)?;
                    encode::<commands::$params>(&Box::pin(connection.$name(params)).await?)
                })*
                _ => Err(ErrorCode::NotFound.with(format!(
                    "The running host has no command {command:?}. It may be an older version: run `reins stop`."
                ))),
            }
        }
    };
}

command_table!(rows);

fn admit<C: Command>(connection: &Connection, params: &RawValue) -> Result<C> {
    match connection.caller.access {
        access if access >= C::ACCESS => {}
        Access::Agent => {
            return Err(ErrorCode::Forbidden.with(format!(
                "An agent may not do this ({}). Ask the person to do it in Reins or in a terminal of their own.",
                C::NAME
            )));
        }
        Access::View | Access::Approve | Access::Control | Access::Owner => {
            let why = match connection.caller.device {
                None => "A paired device has used this terminal. Open another",
                Some(_) if C::ACCESS == Access::Owner => "No paired device may do this. Use the computer",
                Some(_) => {
                    "This device may not do this. Change its access on the computer, in Settings → Devices"
                }
            };
            return Err(ErrorCode::Forbidden.with(format!("{why} ({}).", C::NAME)));
        }
    }
    serde_json::from_str(params.get())
        .map_err(|error| ErrorCode::Invalid.with(format!("Bad parameters for {}: {error}.", C::NAME)))
}

fn encode<C: Command>(result: &C::Result) -> Result<Box<RawValue>> {
    to_raw_value(result)
        .map_err(|error| ErrorCode::System.with(format!("Cannot answer {}: {error}.", C::NAME)))
}
