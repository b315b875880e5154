//! Builds source files outside Cargo. A language is one row of a table.

use super::slot::Slot;
use super::{Build, toolchain};
use crate::source::Files;
use crate::store::{cache_folder, hash, name_for};
use crate::{Inputs, Probe};
use anyhow::{Context, Result, ensure};
use judge_harness::{Limits, Program};
use judge_runner::MIB;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};
use walkdir::WalkDir;

/// Stands among a program's arguments until its memory limit is known.
const HEAP: &str = "-Xmx{memory}";

/// From the sources and the products' folder.
type Preparation = fn(&[PathBuf], &Path) -> Result<Vec<PathBuf>>;

pub struct Language {
    extensions: &'static [&'static str],
    /// The compiler or interpreter, and the variable that names another.
    tool: (&'static str, &'static str),
    /// Its arguments, in which `{out}` is an empty folder. A language with none is not compiled.
    compile: &'static str,
    /// Added under `--debug`.
    debug: &'static str,
    /// Gives the files that go to the compiler, if they are not the sources as they are.
    prepare: Option<Preparation>,
    /// Makes the command from the tool and the products' folder, or else the main source.
    run: fn(OsString, &Path) -> Result<Program>,
}

const C_DEBUG: &str = "-g -fsanitize=undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS";

static LANGUAGES: [Language; 5] = [
    Language {
        extensions: &["cpp", "cc", "cxx", "c++", "C"],
        tool: ("g++", "CXX"),
        compile: "-O2 -std=gnu++2a -DONLINE_JUDGE -I {headers} -MMD -MF {out}/main.d -o {out}/main {sources}",
        debug: C_DEBUG,
        prepare: None,
        run: native,
    },
    Language {
        extensions: &["c"],
        tool: ("gcc", "CC"),
        compile: "-O2 -std=gnu11 -DONLINE_JUDGE -I {headers} -MMD -MF {out}/main.d -o {out}/main {sources} -lm",
        debug: C_DEBUG,
        prepare: None,
        run: native,
    },
    Language {
        extensions: &["rs"],
        tool: ("rustc", "RUSTC"),
        compile: "-O --edition=2021 --crate-name=main --color=always --emit=dep-info,link --out-dir {out} {main}",
        debug: "-Coverflow-checks=on -Cdebug-assertions=on -Cdebuginfo=line-tables-only",
        prepare: None,
        run: native,
    },
    Language {
        extensions: &["java"],
        tool: ("javac", "JAVAC"),
        compile: "-encoding UTF-8 -classpath {out} -d {out} {sources}",
        debug: "-g",
        prepare: Some(name_after_classes),
        run: java,
    },
    Language {
        extensions: &["py"],
        tool: ("python3", "PYTHON"),
        compile: "",
        debug: "",
        prepare: None,
        run: |python, main| Ok(Program::new(python).with_arguments(["-B".as_ref(), main])),
    },
];

impl Language {
    pub fn of(path: &Path) -> Option<&'static Language> {
        let extension = path.extension()?.to_str()?;
        LANGUAGES.iter().find(|language| language.extensions.contains(&extension))
    }
}

fn native(_compiler: OsString, products: &Path) -> Result<Program> {
    Ok(Program::new(products.join("main")))
}

fn files_under(path: &Path) -> Vec<PathBuf> {
    let entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().flatten();
    let files = entries.filter(|entry| entry.file_type().is_file());
    let files = files
        .filter(|file| file.depth() == 0 || !file.file_name().as_encoded_bytes().starts_with(b"."));
    files.map(|file| file.into_path()).collect()
}

/// javac wants a public class in a file of its name, whatever the user has called the file.
fn name_after_classes(sources: &[PathBuf], products: &Path) -> Result<Vec<PathBuf>> {
    let rename = |source: &PathBuf| {
        let text = fs_err::read_to_string(source)?;
        let text = text.trim_start_matches('\u{feff}');
        let class = text.lines().find_map(|line| {
            let rest = line
                .strip_prefix("public ")?
                .trim_start_matches("final ")
                .strip_prefix("class ")?;
            rest.trim().split(|symbol: char| !symbol.is_alphanumeric() && symbol != '_').next()
        });
        let name = class.map(|class| OsString::from(format!("{class}.java")));
        let copy = products.join(name.as_deref().or(source.file_name()).unwrap_or_default());
        fs_err::write(&copy, text)?;
        Ok(copy)
    };
    sources.iter().map(rename).collect()
}

fn java(compiler: OsString, products: &Path) -> Result<Program> {
    let holds = |class: &[u8], part: &[u8]| class.windows(part.len()).any(|window| window == part);
    let mains = files_under(products).into_iter().filter(|file| {
        fs::read(file).is_ok_and(|class| {
            holds(&class, b"\0\x04main") && holds(&class, b"([Ljava/lang/String;)V")
        })
    });
    // A class that only calls another's `main` looks the same, so the file's own class comes first.
    let main = mains
        .min_by_key(|class| !class.with_extension("java").exists())
        .context("no class has a `main`")?;
    let class = main.strip_prefix(products)?.with_extension("").to_string_lossy().replace('/', ".");
    let runtime = Program::new(Path::new(&compiler).with_file_name("java"));
    let options = [HEAP, "-Xss64m", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-cp"];
    Ok(runtime.with_arguments(options).with_arguments([products.as_os_str(), class.as_ref()]))
}

/// A runtime that collects garbage must know the limit, or it would grow past it for no reason.
pub fn within(mut program: Program, limits: Limits) -> Program {
    for argument in program.command.arguments.iter_mut().filter(|argument| *argument == HEAP) {
        // The runtime itself takes about this much.
        let mib = (limits.memory_bytes / MIB).saturating_sub(48).max(16);
        *argument = format!("-Xmx{mib}m").into();
    }
    program
}

/// Whether there is a way to build this file or folder.
pub fn is_supported(path: &Path) -> bool {
    has_scripts(path) || files_under(path).iter().any(|file| Language::of(file).is_some())
}

fn has_scripts(folder: &Path) -> bool {
    folder.join("build").is_file() || folder.join("run").is_file()
}

pub fn build(files: &Files, debug: bool) -> Result<Build> {
    let (base, path) = (files.base.as_path(), files.base.join(&files.path));
    let known = files_under(&path);
    let contents = || {
        Vec::from_iter(known.iter().map(|file| (file.strip_prefix(base).ok(), fs::read(file).ok())))
    };
    let identity = if files.is_packaged { name_for(contents()) } else { name_for((&path, debug)) };
    let folder = cache_folder()?.join("programs").join(identity);
    if has_scripts(&path) {
        return run_build_script(Slot { folder, key: 1, base, known }, &path);
    }

    let has = |language: &Language, file: &Path| {
        Language::of(file).is_some_and(|own| std::ptr::eq(own, language))
    };
    let language = LANGUAGES.iter().find(|language| known.iter().any(|file| has(language, file)));
    let language = language.with_context(|| {
        format!("{} is missing, or is not in Rust, C++, C, Python or Java", files.path.display())
    })?;
    let sources = Vec::from_iter(known.iter().filter(|file| has(language, file)).cloned());
    let is_main =
        |file: &&PathBuf| file.file_stem().is_some_and(|stem| stem == "main" || stem == "__main__");
    let is_folder_s_own = |file: &&PathBuf| file.file_stem() == path.file_name();
    let main = sources
        .iter()
        .find(is_main)
        .or(sources.iter().find(is_folder_s_own))
        .unwrap_or(&sources[0]);

    // The variable may hold flags too, as in `ccache g++`.
    let (usual, variable) = language.tool;
    let given = env::var(variable).ok().filter(|words| !words.trim().is_empty());
    let given = given.map(|text| {
        if Path::new(&text).is_file() {
            vec![text]
        } else {
            shlex::split(&text).unwrap_or(vec![text])
        }
    });
    let mut words = given.unwrap_or(vec![usual.into()]).into_iter();
    let name = words.next().unwrap_or_default();
    let tool = toolchain::locate(&name).with_context(|| {
        format!("{} needs `{name}`, which is not installed or not on the PATH; {variable} can name another", files.path.display())
    })?;
    if language.compile.is_empty() {
        let inputs = Inputs::of(known.iter().cloned().map(Probe::Contents));
        return Ok(Build::ready((language.run)(tool.into(), main)?, inputs));
    }

    let mut words = Vec::from_iter(words);
    words.extend(language.debug.split_whitespace().filter(|_| debug).map(String::from));
    let is_rust = language.tool.0 == "rustc";
    if is_rust {
        words
            .extend(env::var("RUSTFLAGS").unwrap_or_default().split_whitespace().map(String::from));
    }
    let key = hash((
        language.compile,
        &words,
        toolchain::identity(&tool),
        is_rust.then(|| toolchain::rust(base)),
    ));
    let product = Slot { folder, key, base, known }.fill(|products| {
        let prepared =
            language.prepare.map_or(Ok(sources.clone()), |prepare| prepare(&sources, products))?;
        // Short paths read better in messages, and one that starts so cannot pass for a flag.
        let near = |file: &PathBuf| {
            file.strip_prefix(base).map_or(file.clone(), |inner| Path::new(".").join(inner))
        };
        let mut command = Command::new(&tool);
        command.args(&words);
        for word in language.compile.split(' ') {
            match (word, word.strip_prefix("{out}")) {
                ("{sources}", _) => command.args(prepared.iter().map(near)),
                ("{main}", _) => command.arg(near(main)),
                ("{headers}", _) => command.arg(&files.headers),
                (_, Some(inner)) => command.arg(products.join(inner.trim_start_matches('/'))),
                _ => command.arg(word),
            };
        }
        Ok(command)
    })?;
    let program = product.folder.map(|folder| (language.run)(tool.into(), &folder)).transpose()?;
    Ok(Build { program, diagnostics: product.diagnostics, inputs: product.inputs })
}

/// A package's program that builds itself does so in a copy, and leaves a file `run`.
fn run_build_script(slot: Slot, folder: &Path) -> Result<Build> {
    let script = r#"cp -RL "$0/." "$1" && cd "$1" && chmod -R u+w . &&
        if [ -f build ]; then chmod +x build && ./build; fi && chmod +x run"#;
    let product = slot.fill(|products| {
        let mut command = Command::new("sh");
        command.args(["-c", script]).args([folder, products]);
        Ok(command)
    })?;
    let program = product.folder.map(|folder| folder.join("run"));
    ensure!(
        program.as_ref().is_none_or(|run| run.is_file()),
        "its build script left no file `run`"
    );
    Ok(Build {
        program: program.map(Program::new),
        diagnostics: product.diagnostics,
        inputs: product.inputs,
    })
}
