//! A handler for each row of the command table, under the row's name.

mod app;
mod chats;
mod devices;
mod doctor;
mod gate;
mod import;
mod sessions;
mod settings;
mod tasks;
mod trust;
mod workers;

pub use doctor::EXAMINE_ARGUMENT;
