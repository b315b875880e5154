use rustix::fs::{Mode, OFlags};
use rustix::pty;
use serde_json::Value;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use tempfile::TempDir;
use zip::write::SimpleFileOptions;

/// Only a hang takes this long; a first build may take a good part of it.
const PATIENCE: Duration = Duration::from_secs(300);

const OPTIMISATION: &str = "CARGO_PROFILE_RELEASE_OPT_LEVEL";

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// Says in plain sight what is left out, and returns false.
pub fn skip(what: &str, reason: &str) -> bool {
    // `eprintln!` would be captured.
    let _ = writeln!(std::io::stderr(), "SKIPPED {what}: {reason}.");
    false
}

/// A folder to run `judge` in, and another as its `TMPDIR`.
pub struct Sandbox {
    folder: TempDir,
    pub temporary: TempDir,
}

pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    /// Checks the exit status, and that each of `texts` was printed.
    #[track_caller]
    pub fn assert(self, status: i32, texts: &[&str]) -> Self {
        let all = format!("{}{}", self.stdout, self.stderr);
        assert_eq!(self.status, status, "{all}");
        for text in texts {
            assert!(all.contains(text), "{text:?} is missing from:\n{all}");
        }
        self
    }

    #[track_caller]
    pub fn assert_lacks(self, text: &str) -> Self {
        let all = format!("{}{}", self.stdout, self.stderr);
        assert!(!all.contains(text), "{text:?} is in:\n{all}");
        self
    }

    pub fn last_line(&self) -> &str {
        self.stdout.lines().last().unwrap_or_default()
    }

    pub fn json(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn column(&self, key: &str) -> Vec<String> {
        self.json().iter().map(|line| line[key].as_str().unwrap().to_string()).collect()
    }
}

impl Sandbox {
    pub fn new() -> Self {
        Sandbox { folder: tempfile::tempdir().unwrap(), temporary: tempfile::tempdir().unwrap() }
    }

    pub fn with_case(input: &str, answer: impl AsRef<[u8]>) -> Self {
        let sandbox = Self::new();
        sandbox.write("cases/1.in", input).write("cases/1.out", answer);
        sandbox
    }

    /// A workspace with one problem and one case. Sandboxes share a target folder, to build the
    /// dependencies once, so no two tests may use the same name.
    pub fn with_problem(name: &str, source: &str, input: &str, answer: &str) -> Self {
        let sandbox = Self::new();
        fs::copy(repository().join("Cargo.lock"), sandbox.path("Cargo.lock")).unwrap();
        sandbox.add_problem(name, source, input, answer);
        sandbox
    }

    pub fn add_problem(&self, name: &str, source: &str, input: &str, answer: &str) {
        self.judge(&["new", name]).assert(0, &[&format!("crates/problems/{name}/src/main.rs")]);
        self.write(&format!("crates/problems/{name}/src/main.rs"), source);
        // Each sandbox would build its own copy of the kit. It is added again where it is used.
        let manifest = format!("crates/problems/{name}/Cargo.toml");
        self.write(&manifest, self.read(&manifest).replace("kit.workspace = true\n", ""));
        self.write(&format!("testdata/{name}/1.in"), input)
            .write(&format!("testdata/{name}/1.out"), answer);
    }

    pub fn configure(&self, name: &str, settings: &str) {
        let (path, table) =
            (format!("crates/problems/{name}/Cargo.toml"), "[package.metadata.judge]");
        self.write(&path, self.read(&path).replace(table, &format!("{table}\n{settings}")));
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), contents).unwrap();
        self
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// Writes files from a text in which a line `--- PATH` starts each.
    pub fn write_all(&self, folder: &str, files: &str) -> &Self {
        for file in format!("\n{}", files.trim_start()).split("\n--- ").skip(1) {
            let (path, text) = file.split_once('\n').unwrap_or((file, ""));
            self.write(&format!("{folder}/{path}"), format!("{text}\n"));
        }
        self
    }

    pub fn write_script(&self, path: &str, script: &str) -> &Self {
        self.write(path, format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(self.path(path), fs::Permissions::from_mode(0o755)).unwrap();
        self
    }

    pub fn replace(&self, path: &str, old: &str, new: &str) -> &Self {
        assert!(self.read(path).contains(old), "{path} has no {old:?}");
        self.write(path, self.read(path).replace(old, new))
    }

    /// Packs a folder, itself included, as `FOLDER.zip`.
    pub fn zip(&self, folder: &str) {
        let mut zip =
            zip::ZipWriter::new(fs::File::create(self.path(&format!("{folder}.zip"))).unwrap());
        let options =
            SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        for file in self
            .listing()
            .iter()
            .filter(|file| file.starts_with(self.path(folder)) && file.is_file())
        {
            zip.start_file(file.strip_prefix(self.path("")).unwrap().to_str().unwrap(), options)
                .unwrap();
            zip.write_all(&fs::read(file).unwrap()).unwrap();
        }
        zip.finish().unwrap();
    }

    /// Every file and folder in it.
    pub fn listing(&self) -> Vec<PathBuf> {
        let entries = walkdir::WalkDir::new(self.folder.path()).sort_by_file_name().into_iter();
        entries.map(|entry| entry.unwrap().into_path()).collect()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        self.command_under(&[], arguments)
    }

    /// `judge` on our own problems, which are built as a user's check builds them.
    pub fn command_in_repository(&self, arguments: &[&str]) -> Command {
        let mut command = self.command(arguments);
        command.env("JUDGE_WORKSPACE", repository()).env_remove(OPTIMISATION);
        command
    }

    /// `judge`, started by another command such as `nohup`.
    pub fn command_under(&self, parent: &[&str], arguments: &[&str]) -> Command {
        let words = [parent, &[env!("CARGO_BIN_EXE_judge")], arguments].concat();
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).current_dir(self.folder.path()).stdin(Stdio::null());
        // Optimising the tests' tiny programs would take much of their time, and show nothing.
        command.env(OPTIMISATION, "0");
        if matches!(arguments, ["bundle" | "submit", ..]) && !arguments.contains(&"--rustc") {
            command
                .arg("--rustc")
                .arg(repository().join("crates/bundler/tests/fixtures/quick-rustc"));
        }
        command
            .env("TMPDIR", self.temporary.path())
            .env_remove("JUDGE_WORKSPACE")
            .env_remove("CLICOLOR_FORCE");
        let shared = Path::new(env!("CARGO_TARGET_TMPDIR"));
        // Loose Rust files take their versions from any lock file here. With ours, they share the
        // compiled crates of the sandboxes' workspaces.
        static LOCKED: std::sync::Once = std::sync::Once::new();
        LOCKED.call_once(|| {
            let folder = shared.join("cache/judge/rust/tests");
            fs::create_dir_all(&folder).unwrap();
            fs::copy(repository().join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();
        });
        command
            .env("CARGO_TARGET_DIR", shared.join("sandboxes"))
            .env("XDG_CACHE_HOME", shared.join("cache"));
        command
    }

    pub fn judge(&self, arguments: &[&str]) -> Outcome {
        finish(&mut self.command(arguments))
    }

    /// The arguments are split as a shell would.
    pub fn run(&self, arguments: &str) -> Outcome {
        let words = shlex::split(arguments).unwrap();
        self.judge(&Vec::from_iter(words.iter().map(String::as_str)))
    }

    /// Judges a shell script on the folder `cases`.
    pub fn check(&self, script: &str, flags: &[&str]) -> Outcome {
        self.write("solution.sh", script);
        self.judge(&[&["check", "--run", "sh solution.sh", "--cases", "cases"], flags].concat())
    }

    /// The verdict on the only case.
    pub fn verdict(&self, script: &str, flags: &[&str]) -> String {
        self.check(script, &[flags, &["--json"]].concat()).column("verdict").concat()
    }

    pub fn start(&self, arguments: &[&str]) -> Background {
        Background::start(self.command(arguments))
    }
}

/// The keyboard's end, and the end that a program reads.
pub fn pseudo_terminal() -> (fs::File, fs::File) {
    let keyboard = pty::openpt(pty::OpenptFlags::RDWR | pty::OpenptFlags::NOCTTY).unwrap();
    pty::grantpt(&keyboard).and_then(|()| pty::unlockpt(&keyboard)).unwrap();
    let name = pty::ptsname(&keyboard, Vec::new()).unwrap();
    let terminal = rustix::fs::open(name, OFlags::RDWR | OFlags::NOCTTY, Mode::empty()).unwrap();
    (keyboard.into(), terminal.into())
}

pub fn finish(command: &mut Command) -> Outcome {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).expect("judge prints only UTF-8");
    Outcome {
        status: output.status.code().unwrap(),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

pub struct Background {
    pub child: Child,
    lines: Receiver<String>,
}

impl Background {
    pub fn start(mut command: Command) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        let child = command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            BufReader::new(reader).lines().try_for_each(|line| sender.send(line.unwrap()))
        });
        Background { child, lines }
    }

    /// The next line that holds `text`.
    #[track_caller]
    pub fn wait_for(&self, text: &str) -> String {
        let mut seen = String::new();
        while let Ok(line) = self.lines.recv_timeout(PATIENCE) {
            if line.contains(text) {
                return line;
            }
            seen += &format!("{line}\n");
        }
        panic!("{text:?} never came after:\n{seen}");
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[track_caller]
pub fn wait_until(condition: impl Fn() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < PATIENCE);
        std::thread::sleep(Duration::from_millis(10));
    }
}
