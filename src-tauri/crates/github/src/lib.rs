//! What Reins asks of GitHub. Every request goes through the user's own `gh api`, so their sign-in, proxy and
//! Enterprise hosts apply, and Reins never holds a token.
//!
//! Whatever GitHub returns was written by other people. It reaches an agent only through [`quote`].

mod actions;
mod address;
mod checks;
mod failures;
#[cfg(test)]
mod fuzz;
mod gh;
mod graphql;
mod linked;
pub mod pace;
mod quote;
mod reply;
mod status;
mod threads;

pub use actions::{NewPullRequest, Target};
pub use address::{Link, Repository};
pub use gh::Gh;
pub use linked::{Head, Subject};
pub use quote::inert;
pub use status::{Candidate, Status};
pub use threads::comments_prompt;
