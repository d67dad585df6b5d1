//! Launch composition through its public functions.
#![cfg(test)]

mod modes;
mod support;
