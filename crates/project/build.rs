//! Lists the kit's sources, so that the tool can give them to any workspace. `template/kit` is a
//! link to them, which `cargo package` follows.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn rust_files(folder: &Path, found: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            rust_files(&path, found)?;
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            found.push(path);
        }
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (folder, mut files) = (Path::new("template/kit"), Vec::new());
    println!("cargo::rerun-if-changed={}", folder.display());
    rust_files(folder, &mut files).map_err(|cause| {
        format!("template/kit must be a symbolic link to crates/kit/src: {cause}")
    })?;
    files.sort();
    let mut table = String::new();
    for file in files {
        let name = file.strip_prefix(folder)?;
        let text = format!("include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {file:?}))");
        table += &format!("({name:?}, {text}),\n");
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("kit.rs"), format!("&[{table}]"))?)
}
