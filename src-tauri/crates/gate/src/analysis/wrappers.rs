//! The programs that run another, and the options that make a program run something else.

use super::{Arg, among, program_name};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Trust {
    /// It changes nothing that matters, so only the command inside needs an allow rule.
    Clear,
    /// It needs an allow rule, and so does the command inside.
    Both,
    /// It runs a project's own tools. To allow it is to allow what it runs.
    Runner,
}

pub(super) struct Wrapper {
    names: &'static str,
    /// The subcommands that make it a wrapper, if it needs one.
    pub subcommands: &'static str,
    /// Its options that take a value, with those of the next three fields.
    pub valued: &'static str,
    /// Its options whose value is a script.
    pub scripts: &'static str,
    /// Its options whose value is the folder to run in.
    pub folders: &'static str,
    /// Its options whose value is a file that it writes.
    pub outputs: &'static str,
    /// How many operands come before the command.
    pub operands: usize,
    pub trust: Trust,
}

const fn wrapper(names: &'static str, trust: Trust, valued: &'static str) -> Wrapper {
    Wrapper { names, subcommands: "", valued, scripts: "", folders: "", outputs: "", operands: 0, trust }
}

const fn runner(names: &'static str, subcommands: &'static str, valued: &'static str) -> Wrapper {
    Wrapper { subcommands, folders: "--directory --cwd --dir", ..wrapper(names, Trust::Runner, valued) }
}

const WRAPPERS: &[Wrapper] = &[
    wrapper("nohup command builtin noglob nocorrect", Trust::Clear, ""),
    wrapper("nice", Trust::Clear, "-n --adjustment"),
    wrapper("stdbuf", Trust::Clear, "-i -o -e --input --output --error"),
    Wrapper { operands: 1, ..wrapper("timeout gtimeout", Trust::Clear, "-s -k --signal --kill-after") },
    Wrapper { outputs: "-o --output", ..wrapper("time", Trust::Clear, "-f -o --format --output") },
    Wrapper {
        scripts: "-S --split-string",
        folders: "-C --chdir",
        ..wrapper("env", Trust::Clear, "-u -C -S -P -a --unset --chdir --split-string --argv0")
    },
    Wrapper {
        folders: "-D --chdir",
        ..wrapper(
            "sudo doas pkexec run0",
            Trust::Both,
            "-u -g -C -D -p -r -t -R -T -U --user --group --close-from --chdir --host --prompt --role --type \
             --chroot --command-timeout --other-user",
        )
    },
    wrapper("exec", Trust::Both, "-a"),
    wrapper("setsid busybox toybox unbuffer chronic fakeroot torsocks winpty cross-env", Trust::Both, ""),
    wrapper("ionice", Trust::Both, "-c -n --class --classdata"),
    wrapper("caffeinate", Trust::Both, "-t -w"),
    wrapper("proxychains proxychains4", Trust::Both, "-f"),
    wrapper("unshare", Trust::Both, "-R -w -S -G --root --wd --setuid --setgid --map-user --map-group"),
    wrapper("xvfb-run", Trust::Both, "-e -f -n -p -s -w --server-args --server-num"),
    wrapper("watch", Trust::Both, "-n -q --interval --equexit"),
    wrapper(
        "xargs",
        Trust::Both,
        "-a -d -E -I -J -L -n -P -s --arg-file --delimiter --max-args --max-procs --max-chars --process-slot-var",
    ),
    wrapper("parallel", Trust::Both, "-j -n -N -a -I -S --jobs --colsep --joblog --halt"),
    Wrapper { outputs: "-o", ..wrapper("strace ltrace", Trust::Both, "-e -o -p -s -u -E -P -a -I -b") },
    Wrapper { operands: 1, ..wrapper("chroot taskset chrt", Trust::Both, "") },
    Wrapper {
        operands: 1,
        scripts: "-c --command",
        ..wrapper("flock", Trust::Both, "-w -E -c --wait --timeout --conflict-exit-code --command")
    },
    Wrapper {
        operands: 1,
        scripts: "-c --command",
        ..wrapper("su runuser script sg", Trust::Both, "-c -s -g -G --command --shell --group")
    },
    Wrapper { scripts: "--run --command", ..wrapper("nix-shell", Trust::Runner, "--run --command") },
    Wrapper { scripts: "-c --call", ..runner("npx pnpx bunx", "", "-p -c -w --package --call --workspace") },
    runner("uvx dotenv valgrind", "", "-e -p --from --with --python"),
    runner("python python3 py", "-m", "-W -X"),
    runner("npm pnpm yarn bun", "exec x dlx", "-C -F -w --dir --cwd --prefix --filter --package --workspace"),
    runner(
        "uv poetry pipenv pdm hatch pipx rye pixi conda mamba micromamba devbox",
        "run",
        "-n -p -e --name --prefix --python --with --project --directory --cwd --extra --group --package --env-file",
    ),
    runner("bundle asdf rbenv pyenv", "exec", ""),
    Wrapper { operands: 1, ..runner("direnv rustup", "exec run", "") },
];

pub(super) fn find(program: &str) -> Option<&'static Wrapper> {
    WRAPPERS.iter().find(|wrapper| among(wrapper.names, program))
}

pub(super) fn is_shell(program: &str) -> bool {
    among("sh bash dash zsh ksh mksh ash fish csh tcsh rbash", program)
}

/// Programs, and their options that run, delete or write more than the program's name suggests.
const CHANGING: &[(&str, &str)] = &[
    ("find", "-delete -fprint -fprint0 -fprintf -fls"),
    ("cargo", "--config -Z"),
    ("go", "-exec --exec -toolexec --toolexec -vettool"),
    ("npm pnpm yarn", "--script-shell --node-options --userconfig"),
    ("make", "-E --eval"),
    ("rg", "--pre --hostname-bin"),
    ("fd fdfind", "-x -X --exec --exec-batch"),
    ("sort", "-o --output --compress-program"),
    ("tar", "-I -F --to-command --use-compress-program --checkpoint-action --info-script --rsh-command"),
    ("zip", "-TT --unzip-command"),
    ("rsync", "-e --rsh --rsync-path"),
    ("ssh scp sftp", "-o -F -S"),
    ("man", "-P -H --pager --html"),
    ("sed", "-i --in-place"),
    ("printf test [", "-v"),
    ("mapfile readarray compgen", "-C"),
];

/// Pins the options of `program` that a wildcard in an allow rule must not cover.
pub(super) fn pin_changing(program: &str, args: &mut [Arg]) {
    if let Some((_, options)) = CHANGING.iter().find(|(programs, _)| among(programs, program)) {
        pin_options(options, args);
    }
    pin_basetemp(program, args);
    for arg in args {
        let text = arg.text.as_str();
        match program {
            "make" if !text.starts_with('-') && text.contains('=') => arg.pin_name(),
            "read" | "unset" | "getopts" if !text.starts_with('-') && text.contains(char::is_uppercase) => {
                arg.pin()
            }
            "awk" | "gawk" | "mawk"
                if text.contains("system") || text.contains('|') && text.contains('"') =>
            {
                arg.pin()
            }
            "sed" if sed_runs_or_writes(text) => arg.pin(),
            _ => {}
        }
    }
}

/// pytest empties the folder that `--basetemp` names. A rule for a runner allows what it runs, so the option is also
/// pinned in `python -m pytest`, and within another option, as in `-o addopts=--basetemp=src`.
fn pin_basetemp(program: &str, args: &mut [Arg]) {
    const OPTION: &str = "--basetemp";
    let is_pytest = |name: &str| among("pytest py.test", name);
    if args.iter().any(|arg| arg.text.contains(OPTION))
        && (is_pytest(program) || args.iter().any(|arg| is_pytest(&program_name(&arg.text))))
    {
        for arg in args {
            arg.pinned = arg.pinned.max(arg.text.rfind(OPTION).map_or(0, |at| at + OPTION.len()));
        }
    }
}

pub(super) fn pin_options(options: &str, args: &mut [Arg]) {
    for arg in args.iter_mut().filter(|arg| arg.text.starts_with('-')) {
        let name = arg.text.split('=').next().unwrap_or("");
        let fits = |option: &str| match (option.strip_prefix('-'), name.starts_with("--")) {
            // A long option may be cut short, and short ones may share a word.
            (Some(_), true) => name.len() > 3 && option.starts_with(name),
            (Some(letter), false) if letter.len() == 1 => name.contains(letter),
            _ => option == name,
        };
        if options.split(' ').any(fits) {
            arg.pin_name();
        }
    }
}

/// Whether a sed script may hold the command or flag `e` or `w`.
fn sed_runs_or_writes(script: &str) -> bool {
    script.match_indices(['e', 'w', 'W']).any(|(at, _)| {
        let before = script[..at].chars().rev().take(8).find(|c| !"gpiI ".contains(*c));
        let after = script[at + 1..].chars().take(8).find(|c| !"gpiI".contains(*c));
        before.is_none_or(|c| !c.is_alphabetic() && c != '-') && after.is_none_or(|c| " ;}\n".contains(c))
    })
}
