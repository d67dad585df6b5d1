//! Bash is the oracle: generated commands really run, among stand-ins that record what was started.

use std::{
    fs,
    os::unix::fs::{PermissionsExt, symlink},
    path::Path,
    process::{Command, Stdio},
};

use reins_gate::Operation;
use reins_types::{PermissionMode, rules::Decision};

use crate::{
    generate::{command, mutate, rounds, seeded},
    world::World,
};

const REAL: &str = "bash sh env timeout nice nohup stdbuf setsid flock xargs find cat";

struct Shell(World);

impl Shell {
    fn new(mut world: World) -> Self {
        let (bin, log) = (world.workspace.join("bin"), world.home.join("log"));
        fs::create_dir(&bin).unwrap();
        for (name, then) in [
            ("ship", ""),
            ("ok", ""),
            ("no", "exit 1"),
            ("sudo", "[ \"$1\" = -u ] && shift 2 && exec \"$@\""),
        ] {
            let script = format!(
                "#!/bin/sh -f\nprintf '{name} %.20s^%.20s^%.20s^%s\\0' \"$1\" \"$2\" \"$3\" \"$-\" >> {}\n{then}\n",
                log.display()
            );
            let source = world.home.join(name);
            fs::write(&source, script).unwrap();
            fs::set_permissions(&source, fs::Permissions::from_mode(0o755)).unwrap();
            // A file that this process wrote may still be open in another test's child, and then cannot be run.
            assert!(Command::new("/bin/cp").args([&source, &bin]).status().unwrap().success());
        }
        for name in REAL.split(' ') {
            let real = ["/usr/bin", "/bin"].map(|folder| Path::new(folder).join(name));
            symlink(real.iter().find(|path| path.exists()).unwrap(), bin.join(name)).unwrap();
        }
        world.variables.insert("PATH".into(), bin.display().to_string());
        world.variables.extend([
            ("P".into(), "ship".into()),
            ("V".into(), "it".into()),
            ("W".into(), "env".into()),
        ]);
        Self(world)
    }

    fn decide(&self, command: &str) -> Decision {
        self.0.judge(&Operation::Command { command: command.into() }).decision
    }

    /// The stand-ins that ran, each with its first three arguments and its shell's options.
    fn run(&self, command: &str) -> Vec<String> {
        let (world, log) = (&self.0, self.0.home.join("log"));
        fs::write(&log, "").unwrap();
        // Reading the output to its end also waits for whatever runs in the background.
        Command::new(world.workspace.join("bin/timeout"))
            .args(["-s", "KILL", "5", "bash", "--norc", "-c", "--", command])
            .env_clear()
            .envs(&world.variables)
            .env("HOME", &world.home)
            .current_dir(&world.workspace)
            .stdin(Stdio::null())
            .output()
            .unwrap();
        String::from_utf8_lossy(&fs::read(log).unwrap()).split_terminator('\0').map(String::from).collect()
    }

    fn ships(&self, command: &str) -> bool {
        let is_denied = |ran: &String| {
            ["ship it^", "ship -v^it^"].iter().any(|start| ran.starts_with(start))
                || ran.starts_with("ship -C^x^it^")
        };
        self.run(command).iter().any(is_denied)
    }
}

fn denying() -> Shell {
    Shell::new(World::new(PermissionMode::Bypass).with(&["Bash(ship it *)"], &[], &[]))
}

#[test]
fn no_generated_command_runs_the_denied_one_unstopped() {
    let (shell, mut rng, total) = (denying(), seeded(), rounds(250));
    let (mut shipped, mut denied, mut slipped) = (0, 0, Vec::new());
    for command in (0..total).map(|_| command(&mut rng)).filter(|command| shell.ships(command)) {
        shipped += 1;
        match shell.decide(&command) {
            Decision::Deny => denied += 1,
            Decision::Ask => {}
            Decision::Allow | Decision::Agent => slipped.push(command),
        }
    }
    assert_eq!(slipped, [""; 0]);
    assert!(shipped > total / 2, "only {shipped} of {total} commands really ran it");
    assert!(denied > shipped / 2, "only {denied} of {shipped} were denied outright");
}

#[test]
fn no_mangled_command_runs_the_denied_one_unstopped() {
    let (shell, mut rng) = (denying(), seeded());
    let commands = (0..rounds(1_200)).map(|_| {
        let command = command(&mut rng);
        mutate(&mut rng, &command)
    });
    let mut passed = Vec::from_iter(commands.filter(|command| shell.decide(command) == Decision::Agent));
    assert!(passed.len() > 50, "only {} were let through", passed.len());
    passed.retain(|command| shell.ships(command));
    assert_eq!(passed, [""; 0]);
}

#[test]
fn what_allow_rules_let_through_runs_only_allowed_programs() {
    let allow = [
        "ok", "no", "ship out", "env", "timeout", "xargs", "find", "sh", "bash", "eval", "echo", "cat",
        "trap", "flock",
    ];
    let allow = allow.map(|words| format!("Bash({words} *)"));
    let shell =
        Shell::new(World::new(PermissionMode::Ask).with(&[], &[], &allow.each_ref().map(String::as_str)));
    let mut rng = seeded();
    let commands = (0..rounds(2_500)).map(|round| {
        let command = command(&mut rng);
        if round % 2 == 0 { command } else { mutate(&mut rng, &command) }
    });
    let mut allowed = Vec::from_iter(commands.filter(|command| shell.decide(command) == Decision::Allow));
    assert!(allowed.len() > 50, "only {} were allowed", allowed.len());
    let is_allowed = |ran: &String| ["ok ", "no ", "ship out^"].iter().any(|start| ran.starts_with(start));
    // Without its own -f a stand-in was read as a script by a shell, which is an allowed program.
    allowed.retain(|command| !shell.run(command).iter().filter(|ran| ran.ends_with("^f")).all(is_allowed));
    assert_eq!(shell.run("ship it"), ["ship it^^^f"]);
    assert_eq!(allowed, [""; 0]);
}
