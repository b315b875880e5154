//! The credit and licence notices that travel with inlined code.

use crate::model::Crate;
use std::fs;
use std::path::PathBuf;

const MIT: &str = "\
//
// The MIT licence, for the crates above that are under it:
// Permission is hereby granted, free of charge, to any person obtaining a copy of this software and
// associated documentation files (the \"Software\"), to deal in the Software without restriction,
// including without limitation the rights to use, copy, modify, merge, publish, distribute,
// sublicense, and/or sell copies of the Software, and to permit persons to whom the Software is
// furnished to do so, subject to the following conditions:
// The above copyright notice and this permission notice shall be included in all copies or
// substantial portions of the Software.
// THE SOFTWARE IS PROVIDED \"AS IS\", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR IMPLIED, INCLUDING BUT
// NOT LIMITED TO THE WARRANTIES OF MERCHANTABILITY, FITNESS FOR A PARTICULAR PURPOSE AND
// NONINFRINGEMENT. IN NO EVENT SHALL THE AUTHORS OR COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM,
// DAMAGES OR OTHER LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR OTHERWISE, ARISING FROM, OUT
// OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN THE SOFTWARE.
";

pub fn print(libraries: &[&Crate]) -> String {
    if libraries.is_empty() {
        return String::new();
    }
    let mut text =
        "\n// The solution ends here. What follows is the parts that it uses of:\n".to_string();
    for library in libraries {
        let package = &library.package;
        let mut line = format!("{} {}", package.name, package.version);
        if let Some(licence) = package.license.clone().or(package
            .license_file
            .as_ref()
            .and_then(|file| Some(format!("see its {}", file.file_name()?))))
        {
            line += &format!(" ({licence})");
            line.extend(copyright(library).map(|copyright| format!(": {copyright}")));
        }
        text += &format!("// {:.300}\n", line.replace(char::is_control, " "));
    }
    let is_mit = |library: &&Crate| {
        library.package.license.as_ref().is_some_and(|licence| licence.contains("MIT"))
    };
    text + if libraries.iter().any(is_mit) { MIT } else { "" }
}

/// From a licence file, or else from the top of the source, or else from the manifest's authors.
fn copyright(library: &Crate) -> Option<String> {
    let package = &library.package;
    let entries = fs::read_dir(package.manifest_path.parent()?).into_iter().flatten().flatten();
    let is_licence = |name: String| ["LICEN", "COPY"].iter().any(|start| name.starts_with(start));
    let licences =
        entries.filter(|entry| is_licence(entry.file_name().to_string_lossy().to_uppercase()));
    let mut files: Vec<PathBuf> = licences.map(|entry| entry.path()).collect();
    files.sort();
    files.extend(package.license_file().map(PathBuf::from));
    files.push(library.root_file.clone());

    // A licence's own wording has no year, nor has a template that was never filled in.
    let is_notice = |line: &&str| {
        line.starts_with("Copyright") && (line.contains(char::is_numeric) || line.contains("(c)"))
    };
    let notice = files.iter().find_map(|file| {
        let text = fs::read_to_string(file).ok()?;
        text.lines()
            .map(|line| line.trim_start_matches([' ', '/', '!']).trim_end())
            .find(is_notice)
            .map(String::from)
    });
    notice
        .or((!package.authors.is_empty())
            .then(|| format!("Copyright {}", package.authors.join(", "))))
}
