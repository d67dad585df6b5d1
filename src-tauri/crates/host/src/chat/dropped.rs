//! Files that are dropped on a prompt. A page is not told where a file is, and may be on another machine, so the host
//! keeps a copy for the agent to read.

use std::{
    fs,
    path::Path,
    time::{Duration, SystemTime},
};

use base64::{Engine, engine::general_purpose::STANDARD};
use reins_types::{ErrorCode, Result, text::is_unseen};

use crate::ids::new_id;

const MAX_BYTES: usize = 20 << 20;
const MAX_NAME_BYTES: usize = 200;
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// Returns the copy's path. Older copies are deleted on the way.
pub fn keep(root: &Path, name: &str, base64: &str, now: SystemTime) -> Result<String> {
    let data = STANDARD
        .decode(base64)
        .map_err(|error| ErrorCode::Invalid.with(format!("The file is damaged: {error}")))?;
    if data.len() > MAX_BYTES {
        let limit = MAX_BYTES >> 20;
        return Err(
            ErrorCode::TooLarge.with(format!("A file may be at most {limit} MB. Give its path instead."))
        );
    }
    for copy in fs::read_dir(root).into_iter().flatten().flatten() {
        if copy.metadata().and_then(|found| found.modified()).is_ok_and(|made| made + KEPT_FOR < now) {
            fs::remove_dir_all(copy.path()).ok();
        }
    }
    let folder = root.join(new_id());
    let path = folder.join(plain_name(name));
    reins_process::files::create_folder(&folder)
        .and_then(|()| fs::write(&path, data))
        .map_err(|error| ErrorCode::System.with(format!("Cannot save {}: {error}.", path.display())))?;
    Ok(path.display().to_string())
}

/// One name that every system takes, and that needs no quotes after `@`. It keeps its ending.
fn plain_name(name: &str) -> String {
    let is_odd = |it: char| is_unseen(it) || !it.is_alphanumeric() && !"._-+".contains(it);
    let name = name.replace(is_odd, "_");
    match name[name.ceil_char_boundary(name.len().saturating_sub(MAX_NAME_BYTES))..].trim_end_matches('.') {
        "" => "file".to_owned(),
        name => name.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_stays_in_its_own_folder_until_it_is_old() {
        let (root, now) = (tempfile::tempdir().unwrap(), SystemTime::now());
        let long = format!("{}.txt", "é".repeat(300));
        for (name, ending) in
            [("my plan.md", "my_plan.md"), ("../../x", ".._.._x"), ("..", "file"), (&long, "é.txt")]
        {
            let path = keep(root.path(), name, "aGk=", now).unwrap();
            assert_eq!(Path::new(&path).ancestors().nth(2), Some(root.path()));
            assert!(path.ends_with(ending) && fs::read(&path).unwrap() == b"hi", "{path}");
        }
        assert_eq!(root.path().read_dir().unwrap().count(), 4);
        keep(root.path(), "later", "", now + KEPT_FOR * 2).unwrap();
        assert_eq!(root.path().read_dir().unwrap().count(), 1);
    }
}
