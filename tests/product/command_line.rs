//! Flags, the environment, the config file, and what goes wrong with them.

use crate::support::{Server, brickpong};
use brickpong_protocol::Join;
use std::fs;
use tempfile::TempDir;

/// The exit code, and what was said on both outputs.
fn run(arguments: &[&str]) -> (i32, String) {
    let output = brickpong().args(arguments).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn a_mistake_gets_one_clear_line() {
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let taken = taken.local_addr().unwrap().to_string();
    for (arguments, code, cause) in [
        (&["--listen", &taken][..], 1, "already in use"),
        (&["serve", "--listen", "nowhere"], 2, "such as 127.0.0.1:8080"),
        (&["--physics-hz", "0"], 2, "30..=480"),
        (&["--keyframe-every", "0"], 2, "--keyframe-every"),
        (&["--lisen", "1"], 2, "'--listen'"),
        (&["--allow-origin", "example.com"], 2, "https://example.com"),
        (&["--config", "absent.toml"], 2, "absent.toml"),
        (&["--listen", "0", "--modes", "absent"], 1, "absent"),
        (&["--listen", "0", "--database", "mysql://me:secret@host"], 1, "sqlite:PATH"),
        (&["--listen", "0", "--database", "sqlite::memory:", "--about", "absent.md"], 1, "absent.md"),
        (&["--site-name", " "], 2, "1 to 60"),
        (&["replay", "Cargo.toml"], 1, "not a brickpong replay"),
        (&["serev"], 2, "'serve'"),
    ] {
        let (exit, said) = run(arguments);
        assert_eq!((exit, said.lines().count()), (code, 1), "{arguments:?}: {said}");
        assert!(said.starts_with("error: ") && said.contains(cause) && !said.contains("secret"), "{said}");
    }
}

#[test]
fn a_bad_mode_file_stops_the_server_from_starting() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("bad.toml"), "\n[timer]\nsecnds = 3").unwrap();
    fs::write(folder.path().join("one.toml"), "name = 'twin'").unwrap();
    fs::write(folder.path().join("two.JSON"), r#"{"name":"Twin"}"#).unwrap();
    let (exit, said) = run(&["--listen", "0", "--modes", folder.path().to_str().unwrap()]);
    assert!(exit == 1 && said.contains("bad.toml:3") && said.contains("has the name \"twin\" too"), "{said}");
}

#[tokio::test]
async fn a_flag_overrides_the_environment_which_overrides_the_file() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("brickpong.toml");
    fs::write(&file, "physics_hz = 60\nbroadcast-hz = 10\nlog_format = 'json'").unwrap();
    for (flags, environment, rates) in [
        (&[][..], None, (60, 10)),
        (&[], Some(("BRICKPONG_PHYSICS_HZ", "")), (60, 10)),
        (&[], Some(("BRICKPONG_PHYSICS_HZ", "90")), (90, 10)),
        (&["--physics-hz", "240"], Some(("BRICKPONG_PHYSICS_HZ", "90")), (240, 10)),
    ] {
        let server = Server::launch(brickpong().args(flags).env("BRICKPONG_CONFIG", &file).envs(environment));
        let client = server.endpoint.join(Join::new("Ada")).await.unwrap();
        assert_eq!(client.welcome().map(|welcome| (welcome.physics_hz, welcome.broadcast_hz)), Some(rates));
        let first: serde_json::Value = serde_json::from_str(server.log().lines().next().unwrap()).unwrap();
        assert_eq!(first["level"], "INFO");
    }
}

#[test]
fn help_has_examples_and_the_version_and_completions_print() {
    for command in [
        "",
        "serve",
        "load",
        "report",
        "simulate",
        "check",
        "replay",
        "backup",
        "restore",
        "completions",
        "man",
    ] {
        let (exit, said) = run(&format!("{command} --help").split_whitespace().collect::<Vec<_>>());
        assert!(exit == 0 && said.contains("Example"), "{command}: {said}");
    }
    assert_eq!(run(&["--version"]), (0, format!("brickpong {}\n", env!("CARGO_PKG_VERSION"))));
    for shell in ["bash", "zsh", "fish"] {
        assert!(run(&["completions", shell]).1.contains("keyframe-every"), "{shell}");
    }
}
