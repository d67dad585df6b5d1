//! Programs that use the kernel in unusual ways.

use std::process::Command;

use reins_monitor::{Duty, FromMonitor, Link, Outcome, availability};
use reins_process::spawn_piped;
use reins_types::PermissionMode::Bypass;

use crate::world::{World, by_person};

fn world() -> World {
    World::new(Duty::BehindHook, Bypass).rules(&["Edit(kept)", "Bash(git push *)"], &[], &[])
}

/// A world whose session runs as a user other than root. `None` unless this test may make set-uid programs.
fn unprivileged() -> Option<World> {
    if Command::new("id").arg("-u").output().unwrap().stdout != b"0\n" {
        eprintln!("Skipped: only root can make a program that gains rights.");
        return None;
    }
    let mut world = world();
    let script = "#!/bin/sh\nexec setpriv --reuid 65534 --regid 65534 --clear-groups ../monitor \"$@\"\n";
    world.write("../supervisor", script);
    world.shell(&format!("cp {} ../monitor; chown -R 65534:65534 ..", world.supervisor.display()));
    world.supervisor = world.root.join("supervisor");
    Some(world)
}

#[tokio::test]
async fn a_program_that_gains_rights_runs_outside_with_all_that_it_was_given() {
    let Some(world) = unprivileged() else { return };
    world.shell("cp /usr/bin/env sudo; chmod 4711 sudo; cp /usr/bin/cat reader; /usr/sbin/setcap cap_dac_override+ep reader; echo mine > root-only; chmod 600 root-only");
    let mut session = world.start().await;
    assert_eq!(session.run("./sudo id -u; ./reader root-only").await, "0\nmine\n[0]");
    let given = "mkdir sub; cd sub; umask 027; echo in | A=b ../sudo sh -c 'cat; echo $A ${PWD##*/} $(umask) >&7; exit 3' 7>&1";
    assert_eq!(session.run(given).await, "in\nb sub 0027\n[3]");
    let piped = "python3 -c \"import subprocess as s; print(len(s.run(['./sudo', 'cat'], input=b'x' * 10**6, capture_output=True).stdout))\"";
    assert_eq!(session.run(piped).await, "1000000\n[0]");
    let signalled = "mkfifo up; ./sudo sh -c 'echo > up; exec sleep 100' & read < up; kill $!; wait $!";
    assert!(session.run(signalled).await.ends_with("[143]"));
    let immune = "nohup ./sudo sh -c 'kill -HUP $$; echo alive' 2> /dev/null";
    assert_eq!(session.run(immune).await, "alive\n[0]");
    assert!(session.logged(Outcome::RanOutside)[0].ends_with("tried `./sudo id -u`"));

    for denied in ["./sudo git push", "./sudo touch kept"] {
        assert!(session.run_cleared(denied, by_person()).await.contains("Denied by Reins"), "{denied}");
    }
    // A sandbox's own limits stay.
    assert_eq!(
        session.run("setpriv --no-new-privs ./sudo id -u; unshare -U ./sudo id -u").await,
        "65534\n65534\n[0]"
    );
}

#[tokio::test]
async fn sudo_can_ask_for_a_password_on_the_terminal() {
    let Some(world) = unprivileged() else { return };
    world.shell("cp /usr/bin/env sudo; chmod 4711 sudo; mkfifo keys; chmod 666 keys");
    world.write("ask", "#!/bin/sh\n./sudo sh -c '$SUDO_ASKPASS Password: > given'\n");
    let typed =
        "script -qec ./ask /dev/null 0<> keys | { read -N 9 shown; echo $shown; echo secret > keys; cat; }";
    assert_eq!(world.start().await.run(typed).await, "Password:\n\r\n[0]");
    assert_eq!(world.read("given").unwrap(), "secret\n");
}

#[tokio::test]
async fn a_program_cannot_hide_by_accident() {
    let Some(world) = unprivileged() else { return };
    let mut session = world.start().await;
    session
        .run("python3 -c \"import ctypes; ctypes.CDLL(None).prctl(4, 0, 0, 0, 0); open('kept', 'w')\"")
        .await;
    session.run("ssh-agent git push origin main").await;
    assert_eq!(session.logged(Outcome::Refused).len(), 2);
    assert!(!world.path("kept").exists());
}

#[cfg(target_arch = "x86_64")]
#[tokio::test]
async fn a_32_bit_program_runs_and_is_judged() {
    let world = world();
    let source = r#"static int call(int n, const char *a, int b) { int r; __asm__ volatile("int $0x80" : "=a"(r) : "a"(n), "b"(a), "c"(b)); return r; }
        void _start(void) { int made = call(8, "made", 0644), kept = call(8, "kept", 0644); call(1, (char *)(made > 0 ? -kept : 0), 0); }"#;
    world.write("old.c", source);
    world.shell("cc -m32 -static -nostdlib -fno-pie -fno-stack-protector old.c -o old");
    assert!(world.start().await.run("./old").await.ends_with("[13]"));
    assert!(world.path("made").exists() && !world.path("kept").exists());
}

#[tokio::test]
async fn io_uring_is_absent_and_bad_calls_fail_as_usual() {
    let calls = "import ctypes as c; l = c.CDLL(None, use_errno=True)\n\
        for f in (lambda: l.syscall(425, 1, None), lambda: l.open(None, 0), lambda: l.openat(99, b'x', 0), \
        lambda: l.open(b'', 0), lambda: l.open(b'x' * 200000, 0), lambda: l.open(b'\\xff', 0)): f(); print(c.get_errno())";
    assert_eq!(
        world().start().await.tool(&["exec", "python3", "-c", calls]).await,
        "38\n14\n9\n2\n36\n2\n[0]"
    );
}

#[tokio::test]
async fn a_daemon_keeps_its_origin_after_many_other_programs() {
    let world = world();
    world.shell("mkfifo go done");
    let mut session = world.start().await;
    session
        .run_cleared("(setsid sh -c 'read a < go; echo > kept; echo > done' > /dev/null 2>&1 &)", by_person())
        .await;
    session.run("for n in $(seq 800); do /bin/true; done; echo > go; read a < done").await;
    assert!(session.logged(Outcome::Refused)[0].contains("(setsid sh -c"), "{:?}", session.log);
    session.tree.stop().await;
}

#[tokio::test]
async fn where_it_cannot_start_the_program_runs_and_the_host_is_told() {
    assert_eq!(availability(), Ok(()));
    let mut world = world();
    world.write(
        "../supervisor",
        &format!("#!/bin/bash\nulimit -x 9\nexec {} \"$@\"\n", world.supervisor.display()),
    );
    world.supervisor = world.root.join("supervisor");
    let piped = spawn_piped(&reins_process::Spec {
        program: "touch".into(),
        args: vec!["kept".into()],
        ..world.spec()
    })
    .unwrap();
    let (_link, mut reports) = Link::open(&piped.tree).unwrap();
    assert!(
        matches!(reports.next().await, Some(FromMonitor::Unavailable { why }) if why.contains("file locks"))
    );
    assert_eq!(piped.tree.exited().await, Some(0));
}

#[tokio::test]
async fn a_missing_program_is_an_error_at_the_start() {
    let spec = reins_process::Spec { program: "no-such-program".into(), ..world().spec() };
    assert_eq!(spawn_piped(&spec).err().unwrap().kind(), std::io::ErrorKind::NotFound);
}
