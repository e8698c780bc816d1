//! A `brickpong load` process, and the reports that it leaves.

use crate::support::{brickpong, patiently};
use serde_json::Value;
use std::process::{Command, Stdio};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};
use tokio::process::{Child, ChildStderr};

pub(super) struct Tester {
    process: Child,
    progress: BufReader<ChildStderr>,
    folder: TempDir,
}

pub(super) struct Ended {
    code: Option<i32>,
    /// The standard output, and what was unread of the standard error.
    pub(super) said: String,
    /// Null if none was written.
    pub(super) report: Value,
    pub(super) page: String,
}

impl Tester {
    pub(super) fn start(url: &str, options: &str) -> Tester {
        Tester::launch(brickpong(), url, options)
    }

    pub(super) fn launch(binary: Command, url: &str, options: &str) -> Tester {
        let folder = TempDir::new().unwrap();
        let mut process = tokio::process::Command::from(binary)
            .args(["load", url, "--json", "report.json", "--html", "report.html"])
            .args(options.split_whitespace())
            .current_dir(folder.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true)
            .spawn()
            .unwrap();
        Tester { progress: BufReader::new(process.stderr.take().unwrap()), process, folder }
    }

    /// Waits for a line of progress that has these words.
    pub(super) async fn says(&mut self, words: &str) {
        let mut lines = (&mut self.progress).lines();
        patiently(async { while !lines.next_line().await.unwrap().expect("it runs on").contains(words) {} })
            .await;
    }

    pub(super) async fn interrupted(self) -> Ended {
        let kill = format!("kill -INT {}", self.process.id().unwrap());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        self.ended().await
    }

    pub(super) async fn ended(mut self) -> Ended {
        let mut said = String::new();
        let (output, _) = patiently(async {
            tokio::join!(self.process.wait_with_output(), self.progress.read_to_string(&mut said))
        })
        .await;
        let output = output.unwrap();
        let read = |name| std::fs::read_to_string(self.folder.path().join(name)).unwrap_or_default();
        Ended {
            code: output.status.code(),
            said: said + &String::from_utf8_lossy(&output.stdout),
            report: serde_json::from_str(&read("report.json")).unwrap_or_default(),
            page: read("report.html"),
        }
    }
}

impl Ended {
    /// Asserts the exit code, and that these words were said.
    #[track_caller]
    pub(super) fn with(self, code: i32, words: &str) -> Ended {
        assert!(
            self.code == Some(code) && self.said.contains(words),
            "exit code {:?}\n{}",
            self.code,
            self.said
        );
        self
    }

    #[track_caller]
    pub(super) fn figure(&self, pointer: &str) -> f64 {
        self.report
            .pointer(pointer)
            .and_then(Value::as_f64)
            .unwrap_or_else(|| panic!("no {pointer}\n{}", self.said))
    }
}
