//! What Java needs beyond a row in the table of languages.

use super::languages::files_under;
use anyhow::{Result, bail};
use judge_harness::{Limits, Program};
use judge_runner::MIB;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

/// These stand among a program's arguments until its memory limit is known.
const HEAP: &str = "-Xmx{memory}";
const STACK: &str = "-Xss{memory}";

/// javac wants a public class in a file of its name, whatever the user has called the file.
pub fn name_after_classes(sources: &[PathBuf], products: &Path) -> Result<Vec<PathBuf>> {
    let rename = |source: &PathBuf| {
        let text = fs_err::read_to_string(source)?;
        let text = text.trim_start_matches('\u{feff}');
        let name = public_class(text).map(|class| OsString::from(format!("{class}.java")));
        let copy = products.join(name.as_deref().or(source.file_name()).unwrap_or_default());
        fs_err::write(&copy, text)?;
        Ok(copy)
    };
    sources.iter().map(rename).collect()
}

/// Of those at the top level, which are not indented or come before any brace.
fn public_class(text: &str) -> Option<&str> {
    let mut code = text.lines().filter(|line| !line.trim_start().starts_with(['/', '*']));
    let mut is_inside = false;
    code.find_map(|line| {
        let may_be_top = !is_inside || !line.starts_with(char::is_whitespace);
        is_inside |= line.contains('{');
        let head = line.split('{').next().filter(|_| may_be_top)?;
        let mut words = head.split(|symbol: char| !symbol.is_alphanumeric() && symbol != '_');
        words.find(|&word| word == "public")?;
        words.find(|&word| word == "class")?;
        words.find(|word| !word.is_empty())
    })
}

pub fn command(compiler: Program, products: &Path) -> Result<Program> {
    let holds = |class: &[u8], part: &[u8]| class.windows(part.len()).any(|window| window == part);
    let mut mains = files_under(products);
    mains.retain(|file| {
        fs::read(file).is_ok_and(|class| {
            holds(&class, b"\0\x04main") && holds(&class, b"([Ljava/lang/String;)V")
        })
    });
    let is_file_s_own = |class: &&PathBuf| {
        products.join(class.file_name().unwrap_or_default()).with_extension("java").exists()
    };
    let preferred = mains
        .iter()
        .find(|class| class.ends_with("Main.class"))
        .or(mains.iter().find(is_file_s_own));
    let Some(main) = preferred.or(mains.first().filter(|_| mains.len() == 1)) else {
        bail!(
            "{} classes have a `main`; there must be one, or one that is called Main",
            mains.len()
        );
    };
    let class = main.strip_prefix(products)?.with_extension("").to_string_lossy().replace('/', ".");
    let runtime = Program::new(compiler.command.path.with_file_name("java"));
    let options = [HEAP, STACK, "-XX:+UseSerialGC", "-XX:-UsePerfData", "-cp"];
    Ok(runtime.with_arguments(options).with_arguments([products.as_os_str(), class.as_ref()]))
}

/// A runtime that collects garbage must know the limit, or it would grow past it for no reason.
pub fn within(mut program: Program, limits: Limits) -> Program {
    // The runtime itself takes about this much, and allows no stack of over 1 GiB.
    let mib = (limits.memory_bytes / MIB).saturating_sub(48).max(16);
    for argument in &mut program.command.arguments {
        if argument == HEAP {
            *argument = format!("-Xmx{mib}m").into();
        } else if argument == STACK {
            *argument = format!("-Xss{}m", mib.min(1024)).into();
        }
    }
    program
}
