//! Lists the processes below one, parents first.

use rustix::process::Pid;

pub(crate) fn of(root: Pid) -> Vec<Pid> {
    let mut children_of = children();
    let mut found = children_of(root.as_raw_pid());
    let mut next = 0;
    while let Some(&pid) = found.get(next) {
        found.extend(children_of(pid));
        next += 1;
    }
    found.into_iter().filter_map(Pid::from_raw).collect()
}

#[cfg(target_os = "linux")]
fn children() -> impl FnMut(i32) -> Vec<i32> {
    use std::{collections::HashMap, fs};

    let mut by_parent = HashMap::<i32, Vec<i32>>::new();
    let processes = fs::read_dir("/proc").into_iter().flatten().filter_map(|entry| {
        let pid = entry.ok()?.file_name().to_str()?.parse().ok()?;
        Some((pid, super::ancestry::parent_of(pid)?))
    });
    for (pid, parent) in processes {
        by_parent.entry(parent).or_default().push(pid);
    }
    move |parent| by_parent.remove(&parent).unwrap_or_default()
}

#[cfg(target_os = "macos")]
fn children() -> impl FnMut(i32) -> Vec<i32> {
    |parent| {
        let mut pids = vec![0; 4096];
        let bytes = size_of_val(pids.as_slice()) as i32;
        // SAFETY: the buffer is as long as the call is told.
        unsafe { libc::proc_listchildpids(parent, pids.as_mut_ptr().cast(), bytes) };
        pids.retain(|pid| *pid > 0);
        pids
    }
}
