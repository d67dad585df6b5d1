//! Sees through the `.cmd` files that npm, pnpm and Yarn put on Windows' PATH. Run as they are, they would have
//! cmd.exe read the arguments again, and it cannot pass a line break.

use std::path::{Path, PathBuf};

/// Each stands for the folder that the shim is in.
const OWN_FOLDER: [&str; 2] = ["%dp0%", "%~dp0"];
/// npm's shims choose between the `node.exe` beside them and the one on PATH, and call the choice this.
const CHOSEN: &str = "%_prog%";

/// cmd.exe takes lines of 8,191 characters. The rest is left for what the batch file adds when it passes `%*` on.
const BATCH_ARGUMENTS: usize = 7_000;

/// Whether the arguments would reach the program. Only a batch file that cmd.exe has to run can fail this.
pub fn can_be_given(program: &Path, arguments: &[String]) -> bool {
    let ending = program.extension().unwrap_or_default();
    if !["bat", "cmd"].iter().any(|batch| ending.eq_ignore_ascii_case(batch)) || target(program).is_some() {
        return true;
    }
    // The standard library quotes each word, doubles quotes and backslashes, and writes `%` as `%%cd:~,%`.
    let quoted = |word: &String| {
        word.encode_utf16().count() + word.matches(['"', '\\']).count() + 7 * word.matches('%').count() + 3
    };
    !arguments.iter().any(|word| word.contains(['\n', '\r']))
        && arguments.iter().map(quoted).sum::<usize>() <= BATCH_ARGUMENTS
}

/// The program and leading arguments that the shim would run. `None` for a batch file that does anything else.
pub(crate) fn target(shim: &Path) -> Option<(PathBuf, Vec<PathBuf>)> {
    shim.extension().filter(|ending| ending.eq_ignore_ascii_case("cmd"))?;
    let (text, folder) = (std::fs::read_to_string(shim).ok()?, shim.parent()?);
    let line = text.lines().rev().find_map(|line| line.trim_end().strip_suffix("%*"))?;
    let command = line.rsplit('&').next()?.trim_start().trim_start_matches('@');
    // Every second piece is in quotes.
    let words = command.split('"').enumerate().flat_map(|(at, piece)| match at % 2 {
        0 => piece.split_whitespace().collect(),
        _ => vec![piece],
    });
    let path = |word: &str| match OWN_FOLDER.iter().find_map(|own| word.strip_prefix(own)) {
        Some(rest) => Some(rest.split('\\').fold(folder.to_owned(), |path, name| path.join(name))),
        None if word == CHOSEN && text.contains("_prog=node\"") => Some("node".into()),
        None => (!word.contains('%')).then(|| word.into()),
    };
    let mut words = words.map(path).collect::<Option<Vec<_>>>()?.into_iter();
    let (program, leading) = (words.next()?, Vec::from_iter(words));
    // What a package manager runs is in a package. Any other file is a person's, and may set things up first.
    leading.last().unwrap_or(&program).iter().find(|name| *name == "node_modules")?;
    let beside = Some(folder.join("node.exe")).filter(|node| program == Path::new("node") && node.is_file());
    Some((beside.unwrap_or(program), leading))
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::{fs, process::Command};

    use super::*;

    fn folder() -> tempfile::TempDir {
        tempfile::Builder::new().prefix("Program Files (x86) & co ").tempdir().unwrap()
    }

    fn target_of(folder: &Path, text: &str) -> Option<(PathBuf, Vec<PathBuf>)> {
        fs::write(folder.join("agent.CMD"), text).unwrap();
        target(&folder.join("agent.CMD"))
    }

    /// Has the npm on this machine write the shim, as it would on Windows.
    fn npm_shim(file: &Path, shim: &Path) {
        let script = "const [npm, from, to] = process.argv.slice(1);
            require(require.resolve('cmd-shim', { paths: [require('path').dirname(fs.realpathSync(npm))] }))(from, to)";
        let path = std::env::var_os("PATH").unwrap();
        let npm = std::env::split_paths(&path).map(|folder| folder.join("npm")).find(|npm| npm.exists());
        let mut node = Command::new("node");
        node.env_clear().env("PATH", path).args(["-e", script]).args([&npm.unwrap(), file, shim]);
        assert!(node.status().unwrap().success());
    }

    #[test]
    fn two_lines_reach_a_script_behind_npms_shim_under_a_path_with_spaces() {
        let folder = folder();
        let (script, native) =
            (folder.path().join("node_modules/a b/cli.js"), folder.path().join("node_modules/a.exe"));
        fs::create_dir_all(script.parent().unwrap()).unwrap();
        fs::write(&script, "#!/usr/bin/env node\nprocess.stdout.write(process.argv[2])").unwrap();
        fs::write(&native, "MZ").unwrap();
        npm_shim(&script, &folder.path().join("script"));
        npm_shim(&native, &folder.path().join("native"));

        let (program, leading) = target(&folder.path().join("script.cmd")).unwrap();
        let prompt = "Fix \"it\" & 100%\nthen stop";
        let mut node = Command::new(program);
        node.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).args(leading).arg(prompt);
        assert_eq!(node.output().unwrap().stdout, prompt.as_bytes());
        assert_eq!(target(&folder.path().join("native.cmd")), Some((native, vec![])));
    }

    #[test]
    fn the_node_beside_a_shim_comes_first() {
        let folder = folder();
        let text = "@IF EXIST x (\r\n) ELSE (\r\n  node  \"%~dp0\\..\\node_modules\\a\\b.js\" %*\r\n)\r\n";
        let script = vec![folder.path().join("../node_modules/a/b.js")];
        assert_eq!(target_of(folder.path(), text), Some(("node".into(), script.clone())));
        fs::write(folder.path().join("node.exe"), "").unwrap();
        assert_eq!(target_of(folder.path(), text), Some((folder.path().join("node.exe"), script)));
    }

    #[test]
    fn only_a_batch_file_that_cmd_runs_is_held_to_its_short_line() {
        let folder = folder();
        fs::write(folder.path().join("shim.cmd"), r#""%~dp0\node_modules\agent\cli.exe" %*"#).unwrap();
        let takes = |name: &str, word: &str| can_be_given(&folder.path().join(name), &[word.to_owned()]);
        assert!(takes("own.cmd", &"x".repeat(6_000)));
        for word in ["x".repeat(8_191), "%".repeat(1_100), "two\nlines".to_owned()] {
            assert!(!takes("own.cmd", &word) && !takes("own.BAT", &word));
            assert!(takes("shim.cmd", &word) && takes("agent.exe", &word));
        }
    }

    #[test]
    fn a_persons_own_batch_file_is_left_to_cmd() {
        let folder = folder();
        for text in
            ["", "%*", "set A=1\r\nclaude.exe %*", "\"%TOOLS%\\node_modules\\a.exe\" %*", "\"%_prog%\" %*"]
        {
            assert_eq!(target_of(folder.path(), text), None, "{text}");
        }
    }
}
