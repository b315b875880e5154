//! Leaves a submission to the user's browser. The desktop's own programs do the work: a clipboard
//! on X11 or Wayland needs a process that outlives this one, which a library cannot give.

use crate::network::environment::Environment;
use crate::network::site::Site;
use crate::network::submission::Target;
use crate::{Profile, Profiles};
use std::fs::File;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

const CLIPBOARDS: [&[&str]; 5] = [
    &["pbcopy"],
    &["wl-copy"],
    &["xclip", "-selection", "clipboard"],
    &["xsel", "--clipboard", "--input"],
    &["clip.exe"],
];
const OPENERS: &str = if cfg!(target_os = "macos") { "open" } else { "xdg-open:wslview" };

/// The page on which to submit the problem, if one is known.
pub fn page(
    target: &Target,
    judge: &Profile,
    profiles: &Profiles,
    environment: &Environment,
) -> Option<String> {
    if let Some(page) = Site::named(&judge.name).and_then(|site| site.page?(environment)) {
        return Some(page.to_string());
    }
    match target.problem_link(judge, profiles) {
        Some(link) => Some(link.submit_page()),
        None => judge.submit_page_of(target.id.as_deref()),
    }
}

/// Whether the file's text is now on the clipboard.
pub fn copy(file: &Path) -> bool {
    CLIPBOARDS.iter().any(|words| {
        let Ok(text) = File::open(file) else { return false };
        let Some(mut child) = start(words, text.into()) else { return false };
        succeeds_within(&mut child, Duration::from_secs(3)).unwrap_or_else(|| {
            let _ = child.kill().and_then(|()| child.wait());
            false
        })
    })
}

/// Whether a browser took the page. `BROWSER` lists commands between colons, and in each a `%s`
/// stands for the address, which otherwise comes last.
pub fn open(page: &str, environment: &Environment) -> bool {
    let commands = environment.variable("BROWSER").unwrap_or(OPENERS);
    let words_of = |command: &str| match Path::new(command).is_file() {
        true => Some(vec![command.to_string()]),
        false => shlex::split(command).filter(|words| !words.is_empty()),
    };
    commands.split(':').filter_map(words_of).any(|mut words| {
        if !words.iter().any(|word| word.contains("%s")) {
            words.push("%s".into());
        }
        let words: Vec<String> = words.iter().map(|word| word.replace("%s", page)).collect();
        // An opener exits at once. A command that goes on running is the browser itself.
        start(&words, Stdio::null()).is_some_and(|mut child| {
            succeeds_within(&mut child, Duration::from_secs(1)).unwrap_or(true)
        })
    })
}

/// The program may outlive this one, so it gets none of our streams and its own process group,
/// which Ctrl-C does not reach.
fn start(words: &[impl AsRef<str>], input: Stdio) -> Option<Child> {
    let mut words = words.iter().map(AsRef::as_ref);
    let mut command = Command::new(words.next()?);
    command.args(words).stdin(input).stdout(Stdio::null()).stderr(Stdio::null());
    command.process_group(0).spawn().ok()
}

/// `None` if it is still running.
fn succeeds_within(child: &mut Child, timeout: Duration) -> Option<bool> {
    let start = Instant::now();
    while start.elapsed() < timeout {
        match child.try_wait() {
            Ok(None) => thread::sleep(Duration::from_millis(10)),
            ended => {
                return Some(ended.is_ok_and(|status| status.is_some_and(|end| end.success())));
            }
        }
    }
    None
}
