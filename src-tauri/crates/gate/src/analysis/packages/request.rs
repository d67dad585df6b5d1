//! Reads the command line of npm, pnpm, yarn or bun for the scripts that it runs, and the packages that it runs them in.

use crate::analysis::{Arg, among, options::Options};

pub(super) const PROGRAMS: &str = "npm pnpm yarn yarnpkg bun node npm-run-all run-s run-p concurrently";

const VALUED: &str = "--prefix -C --dir --cwd -F --filter --filter-prod --workspace --loglevel --reporter --registry \
    --script-shell --userconfig --cache --tag --otp --access --omit --include --exclude --from -j --jobs -m --message \
    --workspace-concurrency --elide-lines";

/// What pnpm, yarn and bun take for a command of their own, although a script has that name.
const OWN_COMMANDS: &str =
    "add audit config create dlx exec info init link list ls outdated remove unlink update why";

/// Whether the scripts before and after a named one run too.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Hooks {
    #[default]
    Run,
    Skipped,
}

#[derive(Default)]
pub(super) struct Request {
    /// Names, or patterns for names.
    pub scripts: Vec<String>,
    pub args: Vec<Arg>,
    pub hooks: Hooks,
    /// Where it is told to run.
    pub folder: Option<String>,
    /// The names, patterns or paths of the workspace's members to run in. With none, it is the nearest package.
    pub members: Vec<String>,
    /// It runs in the workspace's root package.
    pub in_root: bool,
    /// It runs in the nearest package as well as in `members`.
    pub in_nearest: bool,
}

impl Request {
    pub fn read(program: &str, args: &[Arg]) -> Option<Self> {
        let words = args.iter().map(|arg| arg.text.as_str());
        let named = |scripts: Vec<&str>| {
            let name = |task: &str| task.split(' ').next().unwrap_or(task).to_owned();
            Self { scripts: scripts.into_iter().map(name).collect(), ..Self::default() }
        };
        match program {
            "node" => {
                let options = Options::leading(args, "--run");
                let script = options.values("--run").next()?;
                let args = without_dashes(&args[options.end..]);
                Some(Self { args, hooks: Hooks::Skipped, ..named(vec![&script.text]) })
            }
            "concurrently" => {
                let script = |(manager, script)| among("npm pnpm yarn bun", manager).then_some(script);
                Some(named(words.filter_map(|word| word.split_once(':').and_then(script)).collect()))
            }
            "npm-run-all" | "run-s" | "run-p" => {
                Some(named(words.take_while(|word| *word != "--").collect()))
            }
            _ => Self::of_manager(program, args),
        }
    }

    fn of_manager(program: &str, args: &[Arg]) -> Option<Self> {
        let mut words = Words { program, rest: args.to_vec(), options: Options::default() };
        if program == "npm" {
            // npm takes its options from anywhere before `--`. `-ws` is one option.
            words.rest.iter_mut().filter(|arg| arg.text == "-ws").for_each(|arg| *arg = Arg::plain("--ws"));
            words.options = Options::all(&words.rest, &format!("{VALUED} -w"));
            words.rest = std::mem::take(&mut words.options.operands);
        }
        let mut request = Self::default();
        let first = words.next();
        let installs_alone = program.starts_with("yarn") && !words.options.has("-v --version -h --help");
        let mut verb = first.or_else(|| installs_alone.then(|| "install".into()))?;
        if verb == "workspace" && program.starts_with("yarn") {
            request.members.push(words.next()?);
            verb = words.next()?;
        } else if among("workspaces recursive multi", &verb) && program != "npm" {
            request.members.push("*".into());
            verb = words.next().filter(|verb| verb != "foreach").or_else(|| words.next())?;
        }
        let (scripts, events) = match verb.as_str() {
            "run" | "run-script" | "rum" | "urn" => (words.next()?, ""),
            "test" | "build" if program == "bun" => return None,
            "test" | "t" | "tst" => ("test".into(), ""),
            "start" | "stop" | "restart" => (verb.clone(), ""),
            "install" | "i" | "ci" | "clean-install" => (String::new(), "install prepublish prepare"),
            "install-test" | "it" | "install-ci-test" | "cit" => {
                ("test".into(), "install prepublish prepare")
            }
            "pack" => (String::new(), "pack prepare"),
            "publish" => (String::new(), "prepublishOnly pack prepare publish"),
            "version" => (String::new(), "version"),
            _ if program == "npm" || among(OWN_COMMANDS, &verb) => return None,
            _ => (verb.clone(), ""),
        };
        let operand = if events.is_empty() { None } else { words.next() };
        let options = &words.options;
        // Installing a named package runs none of the project's scripts, nor does `npm version` alone.
        let installs = events.starts_with("install");
        let is_idle = options.has("--ignore-scripts")
            || installs && (operand.is_some() || options.has("-g --global"))
            || verb == "version" && operand.is_none() && program == "npm";
        request.scripts.extend(events.split_whitespace().filter(|_| !is_idle).map(String::from));
        request.scripts.extend((!scripts.is_empty()).then_some(scripts));
        if events.is_empty() {
            request.args = without_dashes(&words.rest);
        }
        if options.has("--ignore-scripts") && program == "npm" {
            request.hooks = Hooks::Skipped;
        }
        request.folder = options.values("--prefix -C --dir --cwd").last().map(|folder| folder.text.clone());
        let members = options.values("-w --workspace -F --filter --filter-prod");
        request.members.extend(members.map(|member| member.text.clone()));
        request.in_nearest = installs && request.members.is_empty();
        if request.members.is_empty() && (installs || options.has("--ws --workspaces -r --recursive")) {
            request.members.push("*".into());
        }
        request.in_root = options.has("--workspace-root --include-workspace-root -A --all")
            || program == "pnpm" && options.has("-w");
        Some(request)
    }
}

/// A command line that is read from the left. What follows a script's name belongs to the script.
struct Words<'a> {
    program: &'a str,
    rest: Vec<Arg>,
    options: Options,
}

impl Words<'_> {
    /// The next word that is no option.
    fn next(&mut self) -> Option<String> {
        if self.program != "npm" {
            let leading = Options::leading(&self.rest, VALUED);
            self.rest.drain(..leading.end);
            self.options.flags.extend(leading.flags);
        }
        (!self.rest.is_empty()).then(|| self.rest.remove(0).text)
    }
}

fn without_dashes(args: &[Arg]) -> Vec<Arg> {
    args.iter().skip_while(|arg| arg.text == "--").cloned().collect()
}
