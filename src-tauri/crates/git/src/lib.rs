//! What Reins asks of git. It runs the user's own `git`, so their configuration, hooks and credentials apply.
//! Nothing here blocks the calling thread or waits for a person, and looking takes none of git's locks.

mod archive;
mod base;
mod changes;
pub mod checkpoint;
mod commit;
mod comparison;
mod conflicts;
mod diff;
mod discard;
mod files;
mod hosted;
mod hunk;
mod ignored;
mod merge;
mod merge_text;
mod names;
mod nested;
mod paths;
mod push;
mod rebase;
mod reclaimable;
mod refs;
mod remote;
mod rollback;
mod run;
mod words;
mod worktree;

pub use archive::{Restored, WorktreeArchive};
pub use changes::is_binary;
pub use comparison::{Compared, Sides, version_of};
pub use discard::Saved;
pub use hosted::{PushedBranch, Remote};
pub use hunk::Rewrite;
pub use merge::MergeStyle;
pub use names::{branch_name, first_free, name_from};
pub use nested::Unshared;
pub use paths::{on_disk, path_of};
pub use push::{Destination, Pushed};
pub use remote::Upstream;
pub use run::{Git, off_thread};
pub use worktree::{git_folder, is_checked_out, is_worktree};
