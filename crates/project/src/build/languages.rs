//! Builds source files outside Cargo. A language is one row of a table.

use super::slot::Slot;
use super::{Build, java, toolchain};
use crate::source::Files;
use crate::store::{cache_folder, hash, name_for};
use crate::{Inputs, Probe};
use anyhow::{Context, Result, ensure};
use judge_harness::Program;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};
use walkdir::WalkDir;

const SEARCH_PATHS: [&str; 4] = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"];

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
    run: fn(Program, &Path) -> Result<Program>,
}

const C_DEBUG: &str = "-g -fsanitize=undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS";

static LANGUAGES: [Language; 5] = [
    Language {
        extensions: &["cpp", "cc", "cxx", "c++", "C"],
        tool: ("g++", "CXX"),
        compile: "-O2 -std=gnu++2a -DONLINE_JUDGE -I {headers} -MD -MF {out}/main.d -o {out}/main {sources}",
        debug: C_DEBUG,
        prepare: None,
        run: native,
    },
    Language {
        extensions: &["c"],
        tool: ("gcc", "CC"),
        compile: "-O2 -std=gnu11 -DONLINE_JUDGE -I {headers} -MD -MF {out}/main.d -o {out}/main {sources} -lm",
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
        prepare: Some(java::name_after_classes),
        run: java::command,
    },
    Language {
        extensions: &["py", "py3"],
        tool: ("python3", "PYTHON"),
        compile: "",
        debug: "",
        prepare: None,
        run: |python, main| Ok(python.with_arguments(["-B".as_ref(), main])),
    },
];

impl Language {
    pub fn of(path: &Path) -> Option<&'static Language> {
        let extension = path.extension()?.to_str()?;
        LANGUAGES.iter().find(|language| language.extensions.contains(&extension))
    }
}

fn native(_compiler: Program, products: &Path) -> Result<Program> {
    Ok(Program::new(products.join("main")))
}

pub(super) fn files_under(path: &Path) -> Vec<PathBuf> {
    let entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().flatten();
    let files = entries.filter(|entry| entry.file_type().is_file());
    let files = files
        .filter(|file| file.depth() == 0 || !file.file_name().as_encoded_bytes().starts_with(b"."));
    files.map(|file| file.into_path()).collect()
}

/// Scripts, and the Python modules beside them that they import.
fn with_imports(mut files: Vec<PathBuf>) -> Vec<PathBuf> {
    let mut done = 0;
    while let Some(file) = files.get(done).cloned() {
        let text = fs::read_to_string(&file).unwrap_or_default();
        let words = text
            .lines()
            .filter(|line| line.contains("import "))
            .flat_map(|line| line.split([' ', ',', ';']));
        for module in words.map(|word| file.with_file_name(word.replace('.', "/") + ".py")) {
            if module.is_file() && !files.contains(&module) {
                files.push(module);
            }
        }
        done += 1;
    }
    files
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
        let inputs = Inputs::of(with_imports(known.clone()).into_iter().map(Probe::Contents));
        return Ok(Build::ready(
            (language.run)(Program::new(tool).with_arguments(words), main)?,
            inputs,
        ));
    }

    let mut words = Vec::from_iter(words);
    words.extend(language.debug.split_whitespace().filter(|_| debug).map(String::from));
    let is_rust = language.tool.0 == "rustc";
    if is_rust {
        words
            .extend(env::var("RUSTFLAGS").unwrap_or_default().split_whitespace().map(String::from));
    }
    let search_paths = SEARCH_PATHS.map(env::var_os);
    let key = hash((
        language.compile,
        &words,
        search_paths,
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
    let program =
        product.folder.map(|folder| (language.run)(Program::new(tool), &folder)).transpose()?;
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
