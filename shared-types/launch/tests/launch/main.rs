//! Launch composition through its public functions. The agents' own verdicts are compared in e2e/launch.
#![cfg(test)]

mod accounts;
mod lifting;
mod modes;
mod monitor;
mod previews;
mod properties;
#[cfg(unix)]
mod real_shells;
mod rules;
mod support;
mod typed;
mod words;
