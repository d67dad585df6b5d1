//! A handler for each row of the command table, under the row's name.

mod app;
mod chats;
mod gate;
mod import;
mod sessions;
mod settings;
mod tasks;
