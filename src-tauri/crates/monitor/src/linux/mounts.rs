//! Turns a path in another mount namespace into the host's path for the same file, from both sides' `mountinfo`.

use std::{
    ffi::OsString,
    os::unix::ffi::OsStringExt,
    path::{Path, PathBuf},
};

struct Mount<'a> {
    device: &'a [u8],
    /// The folder of the device that is mounted.
    source: PathBuf,
    point: PathBuf,
}

/// `None` if the host has not mounted that part of the device.
pub fn translate(path: &Path, theirs: &[u8], ours: &[u8]) -> Option<PathBuf> {
    let depth = |path: &Path| path.components().count();
    // Of two mounts at one point, the later hides the earlier.
    let mount = parse(theirs)
        .filter(|mount| path.starts_with(&mount.point))
        .max_by_key(|mount| depth(&mount.point))?;
    let on_device = mount.source.join(path.strip_prefix(&mount.point).ok()?);
    let holding = parse(ours).filter(|own| own.device == mount.device && on_device.starts_with(&own.source));
    let own = holding.min_by_key(|own| depth(&own.source))?;
    Some(own.point.iter().chain(on_device.strip_prefix(&own.source).ok()?).collect())
}

/// Each line is "id parent device source point options ...".
fn parse(table: &[u8]) -> impl Iterator<Item = Mount<'_>> {
    table.split(|byte| *byte == b'\n').filter_map(|line| {
        let mut fields = line.split(|byte| *byte == b' ').skip(2);
        Some(Mount {
            device: fields.next()?,
            source: unescape(fields.next()?),
            point: unescape(fields.next()?),
        })
    })
}

/// A space is written `\040`.
fn unescape(mut field: &[u8]) -> PathBuf {
    let mut bytes = Vec::new();
    while let Some((&first, rest)) = field.split_first() {
        let digits = rest.get(..3).filter(|_| first == b'\\').and_then(|digits| str::from_utf8(digits).ok());
        let escaped = digits.and_then(|digits| u8::from_str_radix(digits, 8).ok());
        bytes.push(escaped.unwrap_or(first));
        field = if escaped.is_some() { &rest[3..] } else { rest };
    }
    OsString::from_vec(bytes).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    const OURS: &[u8] = b"1 0 8:1 / / rw - ext4 a rw\n2 1 8:2 /@home /home rw - btrfs b rw\n";
    const THEIRS: &[u8] =
        b"7 0 0:9 / / rw\n8 7 8:1 /srv /my\\040work rw\n9 7 8:2 /@home/me/app /my\\040work rw\n";

    #[test]
    fn a_bound_folder_is_found_under_its_own_name() {
        let translate = |path| translate(Path::new(path), THEIRS, OURS);
        assert_eq!(translate("/my work/.env"), Some("/home/me/app/.env".into()));
        assert_eq!(translate("/my workshop"), None);
    }

    #[test]
    fn a_damaged_table_is_survived() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..20_000 {
            let mut table = THEIRS[..random.usize(1..=THEIRS.len())].to_vec();
            for _ in 0..4 {
                let at = random.usize(..table.len());
                table[at] = *random.choice(b"\\ \n/07\xff").unwrap();
            }
            let found = translate(Path::new("/my work/.env"), &table, OURS);
            assert!(found.is_none_or(|path| path.is_absolute() && path.ends_with(".env")));
        }
    }
}
