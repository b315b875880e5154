//! Hill climbing for slow inputs, which `scripts/bench.sh PROBLEM --climb SECONDS` runs.
//!
//! It changes a few of the generator's recorded choices, so every input that it tries is valid, and
//! keeps the change unless the solution then takes less CPU time.

use fastrand::Rng;
use kit::generator::Choices;
use std::error::Error;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{self, Command, ExitCode, Stdio};
use std::time::Duration;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const USAGE: &str = "usage: climb SOLUTION GENERATOR SECONDS COPIES GENERATOR-ARGUMENTS...";

struct Climb<'a> {
    solution: &'a str,
    generator: &'a str,
    generator_arguments: &'a [String],
    /// How many times to repeat a case that is too quick to time alone.
    copies: usize,
    folder: PathBuf,
}

impl Climb<'_> {
    /// The slowest input found in `budget` of CPU time.
    fn run(&self, budget: Duration) -> Result<String> {
        let list = self.folder.join("choices");
        let mut input = self.generate("JUDGE_RECORD")?;
        let mut choices = Choices::read(&list)
            .map_err(|_| "this needs a generator that writes its choices to JUDGE_RECORD")?;
        let (mut rng, mut time) = (Rng::with_seed(choices.iter().sum()), self.time(&input)?);
        let (start, mut next_report) = (children_time(), Duration::ZERO);
        while children_time() < start + budget && !choices.is_empty() {
            if children_time() >= start + next_report {
                eprintln!("after {:4} s: {time:.2?}", next_report.as_secs());
                next_report += budget / 10;
            }
            let changed = mutate(&choices, &mut rng);
            Choices::write(&list, &changed)?;
            let rival = self.generate("JUDGE_REPLAY")?;
            if rival == input {
                continue;
            }
            let first = self.time(&rival)?;
            if first < time.mul_f64(0.9) {
                continue;
            }
            // The machine's speed drifts, so a close race is run again side by side.
            let (early, second, late) =
                (self.time(&input)?, self.time(&rival)?, self.time(&input)?);
            time = early.min(late);
            if first.min(second) >= time {
                (choices, input, time) = (changed, rival, first.min(second));
            }
        }
        eprintln!("slowest: {time:.2?}");
        Ok(input)
    }

    /// Runs the generator with `variable` naming the list of choices.
    fn generate(&self, variable: &str) -> Result<String> {
        let mut command = Command::new(self.generator);
        command.args(self.generator_arguments).env(variable, self.folder.join("choices"));
        let output = command.stderr(Stdio::inherit()).output()?;
        if !output.status.success() {
            return Err("the generator failed".into());
        }
        Ok(String::from_utf8(output.stdout)?)
    }

    /// The solution's CPU time on the copies of `input`, whose last line ends them all.
    fn time(&self, input: &str) -> Result<Duration> {
        let (case, end) = input.split_at(input.trim_end().rfind('\n').map_or(0, |at| at + 1));
        let path = self.folder.join("input");
        fs::write(&path, case.repeat(self.copies) + end)?;
        let before = children_time();
        let mut command = Command::new(self.solution);
        if !command.stdin(File::open(path)?).stdout(Stdio::null()).status()?.success() {
            return Err(format!("the solution failed on this input:\n{input}").into());
        }
        Ok(children_time() - before)
    }
}

/// Swaps or copies a few choices, mostly single ones. In a long list one counts for nothing, so runs
/// grow with the list, up to about a level of a cube.
fn mutate(choices: &[u64], rng: &mut Rng) -> Vec<u64> {
    let (mut changed, count) = (choices.to_vec(), choices.len());
    for _ in 0..rng.usize(1..=3) {
        let length = 1 + rng.usize(..=count / 30) * usize::from(rng.usize(..count) > 250);
        let (from, to) = (rng.usize(..=count - length), rng.usize(..=count - length));
        match rng.u8(..4) {
            0 => changed.swap(from, to),
            1 => changed.swap(from, (from + 1).min(count - 1)),
            2 => changed[to..to + length].fill(rng.u64(..2)),
            _ => changed.copy_within(from..from + length, to),
        }
    }
    changed
}

/// The CPU time of all the programs that have been run so far.
fn children_time() -> Duration {
    // SAFETY: `rusage` is plain numbers, for which zeros are valid, and the call only writes to it.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    let duration =
        |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    duration(usage.ru_utime) + duration(usage.ru_stime)
}

fn climb(arguments: &[String]) -> Result<String> {
    let [solution, generator, seconds, copies, generator_arguments @ ..] = arguments else {
        return Err(USAGE.into());
    };
    let seconds: u32 = seconds.parse().map_err(|_| "the seconds must be a whole number")?;
    let copies = copies.parse().ok().filter(|copies| (1..=10_000).contains(copies));
    let copies = copies.ok_or("the copies must number from 1 to 10000")?;
    let folder =
        PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(format!("climb-{}", process::id()));
    fs::create_dir_all(&folder)?;
    let climb = Climb { solution, generator, generator_arguments, copies, folder };
    let slowest = climb.run(Duration::from_secs(seconds.into()));
    fs::remove_dir_all(&climb.folder)?;
    slowest
}

fn main() -> ExitCode {
    // Cargo adds `--bench`, and gives nothing else when it runs every target.
    let arguments: Vec<String> =
        std::env::args().skip(1).filter(|word| word != "--bench").collect();
    if arguments.is_empty() {
        eprintln!("{USAGE}");
        return ExitCode::SUCCESS;
    }
    match climb(&arguments) {
        Ok(input) => print!("{input}"),
        Err(error) => {
            eprintln!("{error}");
            return ExitCode::from(2);
        }
    }
    ExitCode::SUCCESS
}
