//! Secrets stay away from the model, and with the programs that need them.

use reins_monitor::{Answer, Clearance, Duty, Outcome};
use reins_types::PermissionMode::{Ask, Auto, Bypass};

use crate::world::{SECRET, World, by_person, deny};

#[tokio::test]
async fn a_search_goes_on_without_the_secret_and_asks_nothing() {
    let world = World::new(Duty::BehindHook, Ask);
    world.shell("mkdir ../empty");
    let mut session = world.start().await;
    for clearance in [Clearance::Unasked, by_person()] {
        for search in [
            "grep -r TOKEN .",
            "find . -maxdepth 1 -type f | xargs cat",
            "find . -maxdepth 1 -type f -exec grep TOKEN {} +",
            "diff -rN -x .git ../empty .",
            "tar c --exclude .git . | tar xO",
            "rm -rf ../copy; cp -r . ../copy; cat ../copy/*.txt ../copy/.e*",
        ] {
            let output = session.run_cleared(search, clearance.clone()).await;
            assert!(output.contains("TOKEN is not here") && !output.contains(SECRET), "{search}: {output}");
        }
    }
    assert_eq!(session.logged(Outcome::Skipped)[0], "`grep -r TOKEN .` tried to read .env");
}

#[tokio::test]
async fn printing_a_secret_asks() {
    let world = World::new(Duty::BehindHook, Auto);
    world.write("Makefile", "show:\n\tcat .env\n");
    let mut session = world.start().await;
    for command in [
        "cat .e*",
        "make show",
        "f=.env; echo $(< $f)",
        "ln -s .env soft; base64 soft | base64 -d",
        "mv .e?v plain; cat plain",
        "python3 -c \"print(open('.e' + 'nv').read())\"",
        "echo 'console.log(require(`fs`).readFileSync(`.env`, `utf8`))' | node",
    ] {
        session.clear(command, Clearance::Unasked).await;
        let (attempt, output) = session.asked(&["run", command], deny()).await;
        assert!(attempt.by.label() == "secrets guard" && !output.contains(SECRET), "{command}: {output}");
    }
    assert!(session.asked(&["run", "cat .env .env"], Answer::Allow).await.1.contains(SECRET));
    assert!(session.run_cleared("cat .env", by_person()).await.contains(SECRET));
}

#[tokio::test]
async fn tests_load_their_secrets_unless_they_ran_unasked_in_ask() {
    for mode in [Auto, Ask] {
        let world = World::new(Duty::BehindHook, mode);
        world.write("test.py", "import subprocess, sys\nopen('.env')\nsubprocess.run([sys.executable, '-c', 'open(\".env\")'], check=True)\n");
        world.write(
            "package.json",
            r#"{"scripts":{"test":". ./.env && cp .env ../copy && python3 test.py"}}"#,
        );
        world.write("../home/.npmrc", "fund=false\n");
        let mut session = world.start().await;
        let clearance = if mode == Ask { by_person() } else { Clearance::Unasked };
        assert_eq!(session.run_cleared("npm -s test && python3 test.py", clearance).await, "[0]");
        if mode == Ask {
            session.clear("python3 ./test.py", Clearance::Unasked).await;
            assert!(session.asked(&["run", "python3 ./test.py"], deny()).await.1.ends_with("[1]"));
        }
    }
}

#[tokio::test]
async fn an_agent_reads_its_own_secrets_but_its_tools_ask() {
    let world = World::new(Duty::Guards, Ask);
    world.write("../home/.agent/sign-in.key", "mine");
    world.write("../home/.env", "A=1");
    let mut session = world.start().await;
    assert_eq!(session.tool(&["read", "../home/.agent/sign-in.key"]).await, "mine");
    world.write("../home/.bash_profile", ". ~/.env; grep -q A ~/.env");
    assert_eq!(session.tool(&["exec", "bash", "-lc", "echo $A"]).await, "1\n[0]");
    assert_eq!(session.asked(&["read", ".env"], deny()).await.1, "EACCES");
    assert!(!session.tool(&["exec", "grep", "-r", "TOKEN", "."]).await.contains(SECRET));
}

#[tokio::test]
async fn full_access_and_a_rule_that_names_it_lift_the_guard() {
    for world in
        [World::new(Duty::Guards, Bypass), World::new(Duty::Guards, Ask).rules(&[], &[], &["Read(.env)"])]
    {
        assert!(world.start().await.run("grep -r TOKEN .").await.contains(SECRET));
    }
}

#[tokio::test]
async fn credentials_stay_guarded_where_their_folder_is_a_link() {
    let world = World::new(Duty::Guards, Ask);
    world.write("../dotfiles/aws/credentials", SECRET);
    world.shell("ln -s ../dotfiles/aws ~/.aws");
    let output = world.start().await.run("grep -r hunter ~/.aws/").await;
    assert!(output.contains("left a file out") && !output.contains(SECRET), "{output}");
}
