#![cfg(test)]
#![cfg(unix)]

use std::{collections::BTreeMap, fs};

use reins_process::login_environment;

fn environment(pairs: &[(&str, &str)]) -> BTreeMap<String, String> {
    pairs.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect()
}

async fn with_profile(profile: &str) -> BTreeMap<String, String> {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join(".bash_profile"), profile).unwrap();
    let home = home.path().to_str().unwrap();
    login_environment(&environment(&[("SHELL", "/bin/bash"), ("HOME", home), ("PATH", "/started/here:/bin")]))
        .await
}

#[tokio::test]
async fn reads_exports_past_noise_prompts_and_background_jobs() {
    let found =
        with_profile("echo NOISE=1; read answer; sleep 600 &\nexport PATH=/nvm/bin:/bin LINES_OF=$'a\\nb=c'")
            .await;
    assert_eq!(found["PATH"], "/nvm/bin:/bin:/started/here");
    assert_eq!(found["LINES_OF"], "a\nb=c");
    assert!(!found.contains_key("NOISE") && !found.contains_key("SHLVL"));
}

#[tokio::test]
async fn a_shell_that_exits_early_leaves_what_was_inherited() {
    assert_eq!(with_profile("export PATH=/other; exit 1").await["PATH"], "/started/here:/bin");
}

#[tokio::test(start_paused = true)]
async fn a_shell_that_hangs_leaves_what_was_inherited() {
    assert_eq!(with_profile("export PATH=/other; /bin/sleep 600").await["PATH"], "/started/here:/bin");
}

#[tokio::test]
async fn an_app_images_paths_are_kept_out() {
    let inherited = environment(&[
        ("APPIMAGE", "/apps/Reins.AppImage"),
        ("APPDIR", "/mount"),
        ("LD_LIBRARY_PATH", "/mount/usr/lib:/opt/lib:"),
        ("PYTHONHOME", "/mount/usr/"),
        ("OTHER", "/mountain::x"),
    ]);
    let expected = environment(&[("LD_LIBRARY_PATH", "/opt/lib"), ("OTHER", "/mountain::x")]);
    assert_eq!(login_environment(&inherited).await, expected);
}
