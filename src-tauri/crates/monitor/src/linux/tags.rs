//! Remembers which program each process is running, and so what led to it.
//!
//! The monitor sees no `fork`, and a background process has often lost its parent before its first trapped call. So
//! each process that starts a program is marked, in a value that its children inherit: the soft limit on file locks,
//! which Linux has not enforced since 2.4. The mark is the program's key in a table.

use std::{
    collections::{HashMap, HashSet},
    fs,
    ptr::{null, null_mut},
    sync::Arc,
};

use parking_lot::Mutex;

use super::caller::Caller;
use crate::decide::Program;

/// High enough to look like no limit to a program that reads it.
const FIRST_TAG: u64 = 1 << 40;
/// How many programs start between two sweeps of the table.
const SWEEP_EVERY: u64 = 256;

#[derive(Default)]
pub struct Tags(Mutex<Table>);

#[derive(Default)]
struct Table {
    programs: HashMap<u64, Arc<Program>>,
    count: u64,
    /// The tags that the last sweep found on no process.
    unused: HashSet<u64>,
}

fn limit(caller: Caller) -> Option<libc::rlimit64> {
    let mut limit = libc::rlimit64 { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: only `limit` is written.
    (unsafe { libc::prlimit64(caller.0, libc::RLIMIT_LOCKS, null(), &mut limit) } == 0).then_some(limit)
}

impl Tags {
    pub fn are_possible() -> bool {
        limit(Caller(0)).is_some_and(|limit| limit.rlim_max == libc::RLIM64_INFINITY)
    }

    /// A process that has reset its limits, as `su` does, counts as its nearest marked ancestor.
    pub fn program(&self, caller: Caller) -> Option<Arc<Program>> {
        let mut process = caller;
        loop {
            let marked =
                limit(process).and_then(|limit| self.0.lock().programs.get(&limit.rlim_cur).cloned());
            if marked.is_some() {
                return marked;
            }
            process = process.parent()?;
        }
    }

    pub fn mark(&self, caller: Caller, program: Program) {
        let mut table = self.0.lock();
        table.count += 1;
        let (count, tag) = (table.count, FIRST_TAG + table.count);
        table.programs.insert(tag, Arc::new(program));
        drop(table);
        let limit = libc::rlimit64 { rlim_cur: tag, rlim_max: libc::RLIM64_INFINITY };
        // SAFETY: `limit` is only read.
        unsafe { libc::prlimit64(caller.0, libc::RLIMIT_LOCKS, &limit, null_mut()) };
        if count.is_multiple_of(SWEEP_EVERY) {
            self.sweep();
        }
    }

    /// Forgets the programs that two sweeps in a row have found on no process. One alone could miss a process that
    /// forks and exits as /proc is read.
    fn sweep(&self) {
        let processes = fs::read_dir("/proc").into_iter().flatten().flatten();
        let tag =
            |entry: fs::DirEntry| Some(limit(Caller(entry.file_name().to_str()?.parse().ok()?))?.rlim_cur);
        let used: HashSet<u64> = processes.filter_map(tag).collect();
        let Table { programs, unused, .. } = &mut *self.0.lock();
        programs.retain(|tag, _| used.contains(tag) || !unused.contains(tag));
        *unused = programs.keys().filter(|tag| !used.contains(tag)).copied().collect();
    }
}
