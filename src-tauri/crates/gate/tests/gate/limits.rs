//! Past a limit the answer is ask. Each case would hang, or overflow a small stack, without its limit.

use std::thread;

use reins_gate::limits::{MAX_COMMAND_BYTES, MAX_NESTING};
use reins_types::{PermissionMode::Bypass, rules::Decision::*};

use crate::world::World;

fn nest(open: &str, close: &str, depth: usize) -> String {
    format!("{}a{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn deep_or_explosive_commands_ask_even_in_full_access() {
    let mut commands = vec![
        "a".repeat(MAX_COMMAND_BYTES + 1),
        "a ".repeat(30_000),
        "a;".repeat(6_000),
        "cd a; ".repeat(3_000),
        format!("echo {}", "{a,b}".repeat(60)),
        format!("a=xxxxxxxx; {}", "a=$a$a; ".repeat(60)),
        format!("echo {}", nest("$((", ") )", 14)),
    ];
    for (open, close) in [
        ("( ", " )"),
        ("{ ", "; }"),
        ("a $(", ")"),
        ("a \"$(", ")\""),
        ("${a[", "]}"),
        ("$((", "))"),
        ("a=(", ")"),
        ("a <(", ")"),
        ("f() ", ""),
        ("case a in a) ", "\nesac"),
        ("if ", "; then a; fi"),
        ("env ", ""),
        ("eval ", ""),
        ("find -exec ", ""),
        ("git bisect run ", ""),
    ] {
        commands.extend([MAX_NESTING + 1, 3_000].map(|depth| nest(open, close, depth)));
    }
    let judge_all = move || {
        let world = World::new(Bypass);
        for command in commands {
            assert_eq!(world.check(&command).by.label(), "too large", "{}", &command[..40]);
        }
    };
    thread::Builder::new().stack_size(1 << 20).spawn(judge_all).unwrap().join().unwrap();
}

#[test]
fn large_real_commands_are_still_read_to_their_end() {
    let world = World::new(Bypass).with(&["Bash(git push *)"], &[], &[]);
    let document = format!("cat > big <<EOF\n{}EOF\n", "a line (of 'text')\n".repeat(40_000));
    let commands = [
        document,
        format!("echo {}; ", "[".repeat(900_000)),
        "ls -la; ".repeat(1_000),
        nest("a $(", ")", 20) + "; ",
    ];
    for command in commands {
        world.expect(Agent, &[&command]);
        world.expect(Deny, &[&format!("{command}git push")]);
    }
}
