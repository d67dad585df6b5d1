//! What kind of program a name stands for, and which commands only read.

use super::among;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Shell,
    Interpreter,
    Git,
    /// It prints what is in the files that it is given.
    Printer,
    /// It copies, packs or renames them.
    Copier,
    /// It runs a command on many files.
    Feeder,
    /// It runs the command that it is given.
    Wrapper,
    /// It fetches a package and runs its program, which may be the agent.
    Launcher,
    /// It has credentials of its own on disk.
    SignsIn,
    /// The same, and it keeps them in memory that no other process may read.
    KeyHolder,
    Reins,
    Other,
}

const NAMES: &[(Kind, &str)] = &[
    (Kind::Shell, "sh bash dash zsh ksh mksh ash fish csh tcsh"),
    (Kind::Interpreter, "python pypy node nodejs bun deno perl ruby php lua luajit rscript tclsh pwsh"),
    (
        Kind::Printer,
        "cat tac rev less more bat batcat nl od xxd hexdump hd strings base head tail cut sort uniq tr paste join \
         comm column fold fmt pr expand diff sdiff cmp grep egrep fgrep rg ag ack ugrep sed awk gawk mawk jq yq \
         iconv dd zcat",
    ),
    (Kind::Copier, "cp mv ln install rsync scp tar bsdtar cpio zip gzip bzip xz zstd 7z 7za split"),
    (Kind::Feeder, "xargs find bfs fd fdfind parallel"),
    (Kind::Wrapper, "env timeout time nice ionice nohup setsid stdbuf flock sudo doas snap bwrap"),
    (Kind::Launcher, "npm npx pnpm pnpx yarn bunx npm-cli.js npx-cli.js pnpm.cjs yarn.js"),
    (
        Kind::SignsIn,
        "ssh ssh-add ssh-keygen gpg gh glab aws gcloud az kubectl helm docker podman cargo pip psql",
    ),
    (Kind::KeyHolder, "ssh-agent gpg-agent scdaemon ssh-sk-helper gnome-keyring-daemon"),
];

impl Kind {
    /// A version at the end, as in `python3.12` or `base64`, does not count.
    pub fn of(name: &str) -> Self {
        let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.').to_ascii_lowercase();
        NAMES.iter().find(|(_, names)| among(names, &name)).map_or(Self::Other, |(kind, _)| *kind)
    }
}

/// One file that acts as whichever program it is called.
pub const MULTI_CALL: &str = "busybox toybox coreutils rustup snap mise volta-shim";
