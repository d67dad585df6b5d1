//! From a command's name to its handler, made from the command table: a row without a handler does not
//! compile, and no handler runs for a caller who lacks its access.

use reins_types::{
    Error, ErrorCode, Result, command_table,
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
    check_access(connection, C::NAME, C::ACCESS)?;
    serde_json::from_str(params.get())
        .map_err(|error| failure(ErrorCode::Invalid, "Bad parameters for", C::NAME, error))
}

fn check_access(connection: &Connection, command: &str, needed: Access) -> Result<()> {
    match connection.caller.access {
        access if access >= needed => Ok(()),
        Access::Agent => Err(ErrorCode::Forbidden.with(format!(
            "An agent may not do this ({command}). Ask the person to do it in Reins or in a terminal of their own."
        ))),
        Access::View | Access::Approve | Access::Control | Access::Owner => {
            let why = match connection.caller.device {
                None => "A paired device has used this terminal. Open another",
                Some(_) if needed == Access::Owner => "No paired device may do this. Use the computer",
                Some(_) => {
                    "This device may not do this. Change its access on the computer, in Settings → Devices"
                }
            };
            Err(ErrorCode::Forbidden.with(format!("{why} ({command}).")))
        }
    }
}

fn encode<C: Command>(result: &C::Result) -> Result<Box<RawValue>> {
    to_raw_value(result).map_err(|error| failure(ErrorCode::System, "Cannot answer", C::NAME, error))
}

fn failure(code: ErrorCode, what: &str, command: &str, cause: serde_json::Error) -> Error {
    code.with(format!("{what} {command}: {cause}."))
}
