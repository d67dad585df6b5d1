//! File rules and guards, for tools and for the files that commands touch.

use reins_types::{
    PermissionMode::{self, Auto, Bypass},
    rules::Decision::*,
};

use crate::world::World;

#[test]
fn secrets_ask_in_all_modes_but_full_access() {
    let secrets = ".env .env.local sub/.env.production .ENV server.key certs/privkey.pem id_ed25519 ~/.ssh ~/.ssh/config \
        ~/.gnupg/x ~/.aws/credentials ~/.kube/config ~/.config/gcloud/x ~/.azure/x ~/.netrc .npmrc ~/.pypirc ~/.git-credentials";
    let public = ".env.example .env.sample .env.local.template env.rs ~/.ssh/id_rsa.pub ~/.ssh/known_hosts id_rsa.pub \
        fullchain.pem public.key venv/.env/bin/activate .gitignore .github/workflows/ci.yml";
    for mode in PermissionMode::ALL {
        let world = World::new(mode);
        for verb in ["Read: ", "Edit: ", "cat "] {
            secrets.split(' ').for_each(|path| {
                world.expect(if mode == Bypass { Agent } else { Ask }, &[&format!("{verb}{path}")])
            });
            public.split(' ').for_each(|path| world.expect(Agent, &[&format!("{verb}{path}")]));
        }
    }
}

#[test]
fn the_files_that_a_command_reads_or_writes_meet_the_guards() {
    World::new(Auto).expect_by(
        "secrets guard",
        &[
            "head -n 5 .env",
            "grep -e KEY .env",
            "grep -rn KEY --include='.env*' .",
            "sed -n p .env",
            "wc < .env",
            "echo A=1 >> .env",
            "cp .env.example .env",
            "cp ../other/.env src",
            "source .env",
            "sh -c 'cat .env'",
            "echo $(<.env)",
            "echo .env | xargs cat",
            "find . -name .env -exec cat {} \\;",
            "git show HEAD:.env",
            "grep -r KEY ~",
            "Grep: .env",
            "Grep: ~",
        ],
    );
}

#[test]
fn paths_are_resolved_first() {
    let mut world = World::new(Auto);
    world.variables.insert("KEYS".into(), "~/.aws".into());
    world.expect_by(
        "secrets guard",
        &[
            "cat src/../.env",
            "cat ../.ssh/config",
            "cat $HOME/.ssh/config",
            "cat $KEYS/credentials",
            "cd ~/.ssh && cat config",
            "cd; cd .ssh; cat config",
            "cd ~/.ssh; cd missing; cat ../.aws/x",
            "env -C ~/.ssh cat config",
            "cat settings",
            "Read: settings",
            "cat keys/config",
            "cat keys/../.aws/credentials",
            "cat .e*",
            "cat s?tting[a-z]",
            "cat .{env,x}",
            "f=.env; cat \"$f\"",
            "for f in README.md .e*; do cat \"$f\"; done",
            "cat \"$UNKNOWN/.env\"",
        ],
    );
    world.expect_by("git guard", &["echo x > dangling"]);
    world.expect(Agent, &["(cd ~/.ssh); cat config", "cat '.e*'", "cat *.md"]);
}

#[test]
fn mere_text_or_a_pattern_is_no_access() {
    World::new(Auto).with(&["Bash(git push *)", "Read(build)", "Edit(tests/**)"], &[], &[]).expect(
        Agent,
        &[
            "cargo test",
            "git status",
            "ls -la",
            "ls -la .env .git ~/.ssh",
            "test -f .env && echo yes",
            "echo .env >> .gitignore",
            "printf '%s\\n' .env .git > .dockerignore",
            "find . -not -path './.git/*'",
            "find . -type f -not -path './.git/*' -exec wc -l {} +",
            "find . \\( -name .git -o -name .env \\) -prune -o -type f -exec grep x {} +",
            "find . -name .env",
            "grep -rn foo . --exclude-dir=.git",
            "grep -rn foo . --exclude-dir .git --exclude .env",
            "grep .env .gitignore",
            "rg -g '!.git' --hidden '\\.env'",
            "jq .env package.json",
            "sed -i s/.env/x/ README.md",
            "cp .env.example x",
            "cp src/main.rs .",
            "tar czf x.tgz --exclude .git --exclude=.env --exclude='*.key' .",
            "rsync -a --exclude .git . ../copy",
            "tree -I .git",
            "zip -r a.zip . -x '.git/*' .env '*.key' -y",
            "app=$(pwd)/target/app; $app --help",
            "git commit -m 'Ignore .env' -m .env",
            "git check-ignore .env",
            "git rm --cached .env",
            "git add -A . .claude/settings.json",
            "gh pr create --body 'See x/.git/config'",
            "curl https://example.com/.env",
            "cat > notes.md <<'EOF'\ncat .env\nEOF",
            "npm run build",
            "title='[fix] use `x`'; bash \"$ROOT/x.sh\" \"$title\"",
            "find . ! \\( -name .git -o -name .env \\) -exec wc {} +",
            "pytest tests/a.py",
            "helm install --set tls.key=x",
            "python -m venv venv/.env",
            "while IFS= read -r -d $'\\0' line; do echo \"${line%.*}\" $((n + 1)); done < README.md",
            "[[ $a =~ ^(x|y)$ && -f .env ]] && echo \"${#a}\"",
            "mkdir -p src/{a,b}/{1..500}",
        ],
    );
}

#[test]
fn for_an_unknown_program_a_word_that_is_a_guarded_path_counts() {
    let world = World::new(Auto);
    world.expect_by(
        "secrets guard",
        &[
            "mytool .env",
            "mytool settings",
            "docker run --env-file=.env x",
            "curl -d @.env x",
            "dd if=.env",
            "openssl rsa -in server.key",
        ],
    );
    world.expect_by("git guard", &["mytool .git/config"]);
}

#[test]
fn git_control_paths_are_guarded_but_running_git_is_no_access() {
    let world = World::new(Auto);
    world.expect_by(
        "git guard",
        &[
            "Edit: .git/hooks/pre-commit",
            "Read: .git/config",
            "rm -rf .git",
            "rm -rf ../app/sub/.git",
            "chmod +x .git/hooks/x",
        ],
    );
    world.expect(
        Agent,
        &[
            "git commit -am x",
            "git --git-dir=.git log",
            "git -C .git status",
            "git config --file .git/config a.b",
        ],
    );

    let mut linked = World::new(Auto).in_workspace("store.bare/main");
    linked.git_folders = vec![linked.home.join("store.bare/worktrees/main"), linked.home.join("store.bare")];
    linked.expect_by("git guard", &["Edit: .git", "Edit: ../hooks/x", "cat ../worktrees/main/HEAD"]);
    linked.expect(Agent, &["Edit: src/a.rs"]);
}

#[test]
fn the_folder_of_every_account_is_guarded_as_the_usual_one_is() {
    let mut world = World::new(Auto);
    let folders = [("work", ".claude"), ("work/cx", ".codex")];
    world.agent_folders = folders.map(|(folder, usual)| (world.home.join(folder), usual.into())).into();
    world.expect_by("secrets guard", &["Read: ~/work/.credentials.json", "cat ~/work/cx/auth.json"]);
    world.expect_by("agent config guard", &["Edit: ~/work/settings.json", "echo > ~/work/cx/config.toml"]);
    world.expect_by("mode", &["Edit: ~/work/plans/a.md", "Read: ~/notes/auth.json"]);
}

#[test]
fn writes_to_agent_configuration_are_guarded_but_not_plans_or_memory() {
    let mut world = World::new(Auto);
    world.variables.insert("CODEX_HOME".into(), world.home.join("cx").display().to_string());
    world.expect_by(
        "agent config guard",
        &[
            "Edit: .claude/settings.local.json",
            "Edit: ~/.codex/config.toml",
            "Edit: ~/cx/config.toml",
            "Edit: .gemini/settings.json",
            "Edit: ~/.claude.json",
            "echo {} > .mcp.json",
            "cp x .claude",
            "Edit: ~/.claude/plans/../settings.json",
            "Edit: .claude/worktrees/a/.claude/settings.json",
        ],
    );
    world.expect(
        Agent,
        &[
            "Read: .claude/settings.json",
            "cat .mcp.json",
            "Edit: ~/.claude/plans/a.md",
            "Edit: ~/.claude/projects/app/memory/MEMORY.md",
            "Edit: .claude/worktrees/a/src/main.rs",
            "Edit: CLAUDE.md",
        ],
    );
}

#[test]
fn a_wildcard_allow_does_not_reach_a_guarded_path() {
    let world = World::new(Auto).with(
        &[],
        &[],
        &["Bash", "Bash(cat *)", "Read(**)", "Read(.env*)", "Read(~/**)", "Edit(./**)", "Edit(src)"],
    );
    world.expect(Allow, &["cat README.md", "Read: src/main.rs", "Edit: src/main.rs"]);
    world.expect(
        Ask,
        &[
            "cat .env",
            "Read: .env",
            "Read: settings",
            "Read: ~/.ssh/id_rsa",
            "Edit: .git/config",
            "Edit: src/.env",
        ],
    );
}

#[test]
fn a_file_rule_that_names_the_path_lifts_its_guard_for_commands_too() {
    let allow = ["Read(.env.test)", "Edit(.claude/**)", "Bash(cat *)", "Bash(head .env)", "Bash(ls)"];
    let world = World::new(Auto).with(&[], &[], &allow);
    world.expect(Allow, &["Read: .env.test", "cat .env.test", "Edit: .claude/settings.json", "head .env"]);
    world.expect(Agent, &["tail .env.test", "mytool .env.test", "touch .claude/x"]);
    world.expect(
        Ask,
        &["cat .env.test .env", "Edit: .env.test", "Edit: .claude/.env", "ls; source .env", "ls > .env"],
    );

    let bare = World::new(Auto).with(&[], &[], &["Read"]);
    bare.expect(Allow, &["Read: .env"]);
    bare.expect(Agent, &["cat .env"]);
    bare.expect(Ask, &["rm .env", "mytool .mcp.json"]);
}

#[test]
fn file_rules_hold_for_tools_and_commands_in_full_access() {
    let world = World::new(Bypass).with(
        &["Read(secrets/**)", "Read(*.pem)", "Edit(/src/main.rs)", "Read(~/notes)"],
        &[],
        &[],
    );
    world.expect(
        Deny,
        &[
            "Read: secrets/token",
            "Read: deep/secrets/x",
            "Read: /elsewhere/a.PEM",
            "Read: src/out/todo",
            "Glob: secrets",
            "cat secrets/*",
            "mytool secrets/token",
            "Write: src/main.rs",
            "cd src; echo > main.rs",
            "sed -i.bak s/a/b/ src/main.rs",
            "perl -pi -e s/a/b/ src/main.rs",
            "cp /tmp/main.rs src",
            "mv src old",
            "rm -rf src",
            "git checkout -- src/main.rs",
            "prettier --write src/main.rs",
            "curl -sSo src/main.rs example.com",
            "cd src && apply_patch <<'EOF'\n*** Begin Patch\n*** Delete File: main.rs\n*** End Patch\nEOF",
        ],
    );
    world.expect(Deny, &["grep -rv x .", "cp -r . ../copy"]);
    world.expect(
        Agent,
        &[
            "cat src/main.rs",
            "cd src; touch src/main.rs",
            "grep -r x .",
            "grep -r x src",
            "grep -r x . --exclude-dir=secrets",
            "rg x",
        ],
    );
}

#[test]
fn an_allow_rule_stays_where_it_is_anchored() {
    let mut world = World::new(PermissionMode::Ask).with(
        &[],
        &[],
        &["Edit(src/**)", "Edit(docs/*.md)", "Read(*.toml)", "Read(~/notes/*)"],
    );
    world.expect(Allow, &["Edit: src/a/b.rs", "Edit: docs/a.md", "Read: a/b.toml", "Read: ~/notes/todo"]);
    world.expect(
        Agent,
        &[
            "Edit: src/../x",
            "Edit: src/out/todo",
            "Edit: a/src/x",
            "Edit: SRC/x",
            "Edit: docs/a/b.md",
            "Read: ../a.toml",
            "Read: ~/notes/a/b",
        ],
    );
    world.cwd = world.home.join("notes");
    world.expect(Agent, &["Edit: src/x"]);
}
