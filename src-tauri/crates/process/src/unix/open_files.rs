//! The files that one of the user's own processes has open. It blocks, and gives none if it cannot tell.

use std::path::PathBuf;

#[cfg(target_os = "linux")]
pub fn open_files(pid: u32) -> Vec<PathBuf> {
    let descriptors = std::fs::read_dir(format!("/proc/{pid}/fd")).into_iter().flatten().flatten();
    descriptors.filter_map(|descriptor| descriptor.path().read_link().ok()).collect()
}

#[cfg(target_os = "macos")]
pub fn open_files(pid: u32) -> Vec<PathBuf> {
    let listed =
        std::process::Command::new("/usr/sbin/lsof").args(["-nP", "-Fn", "-p", &pid.to_string()]).output();
    let listed = listed.map(|output| output.stdout).unwrap_or_default();
    String::from_utf8_lossy(&listed)
        .lines()
        .filter_map(|line| line.strip_prefix('n'))
        .map(PathBuf::from)
        .collect()
}
