//! The links with which editors open a file at a line, on this machine or over their own SSH connection.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Editor {
    Vscode,
    Cursor,
    Windsurf,
    Vscodium,
    Zed,
}

impl Editor {
    pub const ALL: [Self; 5] = [Self::Vscode, Self::Cursor, Self::Windsurf, Self::Vscodium, Self::Zed];

    pub fn label(self) -> &'static str {
        match self {
            Self::Vscode => "VS Code",
            Self::Cursor => "Cursor",
            Self::Windsurf => "Windsurf",
            Self::Vscodium => "VSCodium",
            Self::Zed => "Zed",
        }
    }

    /// How a link starts: before a local path, and before an SSH destination.
    fn prefixes(self) -> [String; 2] {
        let (scheme, remote) = match self {
            Self::Vscode => ("vscode", "vscode-remote/ssh-remote+"),
            Self::Cursor => ("cursor", "vscode-remote/ssh-remote+"),
            Self::Windsurf => ("windsurf", "vscode-remote/ssh-remote+"),
            Self::Vscodium => ("vscodium", "vscode-remote/ssh-remote+"),
            Self::Zed => ("zed", "ssh/"),
        };
        [format!("{scheme}://file/"), format!("{scheme}://{remote}")]
    }

    /// `file` is absolute, with slashes. There is always a line, since VS Code takes a remote path without one for a
    /// folder.
    pub fn link(self, ssh: Option<&str>, file: &[u8], line: u32) -> String {
        let [local, remote] = self.prefixes();
        let ssh = ssh.map(|name| name.strip_prefix("ssh://").unwrap_or(name));
        let start = ssh.map_or(local, |ssh| format!("{remote}{}/", escaped(ssh.as_bytes(), b"@:")));
        format!("{start}{}:{line}:1", escaped(file.strip_prefix(b"/").unwrap_or(file), b"/:"))
    }

    /// Whether a link only opens a file. The same schemes have others, which install extensions or clone repositories.
    pub fn opens_file(link: &str) -> bool {
        let is_plain = link.bytes().all(|byte| is_unreserved(byte) || b"/:@+%".contains(&byte));
        is_plain
            && Self::ALL.iter().flat_map(|editor| editor.prefixes()).any(|start| link.starts_with(&start))
    }
}

fn is_unreserved(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-._~".contains(&byte)
}

fn escaped(bytes: &[u8], kept: &[u8]) -> String {
    let escape = |byte: &u8| match is_unreserved(*byte) || kept.contains(byte) {
        true => char::from(*byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    bytes.iter().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_names_the_machine_the_file_and_the_line() {
        let file = "/srv/a b/ü#1?.rs".as_bytes();
        let links = [
            (Editor::Vscode.link(None, file, 7), "vscode://file/srv/a%20b/%C3%BC%231%3F.rs:7:1"),
            (Editor::Vscode.link(None, b"C:/work/a.rs", 1), "vscode://file/C:/work/a.rs:1:1"),
            (
                Editor::Cursor.link(Some("me@box"), b"/a.rs", 2),
                "cursor://vscode-remote/ssh-remote+me@box/a.rs:2:1",
            ),
            (Editor::Zed.link(Some("box"), b"/a.rs", 3), "zed://ssh/box/a.rs:3:1"),
            (Editor::Zed.link(Some("ssh://me@box:2222"), b"/a.rs", 3), "zed://ssh/me@box:2222/a.rs:3:1"),
        ];
        for (link, expected) in links {
            assert_eq!(link, expected);
            assert!(Editor::opens_file(&link), "{link}");
        }
    }

    #[test]
    fn no_other_link_passes_for_one() {
        for link in ["vscode://vscode.git/clone", "zed://extension/a", "vscode://file/a?b", "file:///a", ""] {
            assert!(!Editor::opens_file(link), "{link}");
        }
    }
}
