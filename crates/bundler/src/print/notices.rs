//! The credit and licence notices that travel with inlined code.

use crate::model::Crate;
use crate::syntax::Source;
use crate::syntax::comments::{self, Comment};
use std::fs;
use std::path::PathBuf;

const MIT: &str = "\
The MIT licence, for the crates above that are under it:
Permission is hereby granted, free of charge, to any person obtaining a copy of this software and
associated documentation files (the \"Software\"), to deal in the Software without restriction,
including without limitation the rights to use, copy, modify, merge, publish, distribute,
sublicense, and/or sell copies of the Software, and to permit persons to whom the Software is
furnished to do so, subject to the following conditions:
The above copyright notice and this permission notice shall be included in all copies or
substantial portions of the Software.
THE SOFTWARE IS PROVIDED \"AS IS\", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR IMPLIED, INCLUDING BUT
NOT LIMITED TO THE WARRANTIES OF MERCHANTABILITY, FITNESS FOR A PARTICULAR PURPOSE AND
NONINFRINGEMENT. IN NO EVENT SHALL THE AUTHORS OR COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM,
DAMAGES OR OTHER LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR OTHERWISE, ARISING FROM, OUT
OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN THE SOFTWARE.";

/// A comment that has one of these, in any letter case, is a licence notice.
const SIGNS: [&str; 7] =
    ["copyright", "©", "spdx-license", "licensed under", "license:", "licence:", "public domain"];

/// The inlined crates' names, licences and copyright lines, and then the MIT text if one needs it.
pub fn of_libraries(libraries: &[&Crate]) -> Vec<String> {
    if libraries.is_empty() {
        return Vec::new();
    }
    let mut list = "This file holds the parts that the solution uses of:".to_string();
    for library in libraries {
        list += &format!("\n{:.300}", credit(library).replace(char::is_control, " "));
    }
    let is_mit = |library: &&Crate| {
        library.package.license.as_ref().is_some_and(|licence| licence.contains("MIT"))
    };
    let mut notices = vec![list];
    if libraries.iter().any(is_mit) {
        notices.push(MIT.to_string());
    }
    notices
}

/// The comment between the solution and the libraries.
pub fn comment(notices: &[String]) -> String {
    if notices.is_empty() {
        return String::new();
    }
    let text = format!("The solution ends here. {}", notices.join("\n\n"));
    let lines = text.lines().map(|line| format!("\n// {line}").trim_end().to_string());
    lines.collect::<String>() + "\n"
}

pub fn is_notice(comment: &str) -> bool {
    let lowercase = comment.to_lowercase();
    SIGNS.iter().any(|sign| lowercase.contains(sign))
}

/// The licence notices among a file's comments, without the comments' markers. Comments with no
/// blank line between them count as one.
pub fn in_comments(source: &Source) -> Vec<String> {
    let mut notices = Vec::new();
    for position in 0..=source.all().end {
        let (comments, _) = comments::split(source.gap_before(position));
        for run in comments.chunk_by(|_, next| comments::line_breaks(next.space) < 2) {
            let lines = Vec::from_iter(run.iter().flat_map(Comment::content));
            notices.push(lines.join("\n").trim().to_string());
        }
    }
    notices.retain(|text| is_notice(text));
    notices
}

fn credit(library: &Crate) -> String {
    let package = &library.package;
    let mut line = format!("{} {}", package.name, package.version);
    let licence_file = package.license_file.as_ref().and_then(|file| file.file_name());
    let licence = package.license.clone().or(licence_file.map(|name| format!("see its {name}")));
    if let Some(licence) = licence {
        line += &format!(" ({licence})");
        line.extend(copyright(library).map(|copyright| format!(": {copyright}")));
    }
    line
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_licence_comments_are_notices() {
        let text = "//! Copyright Ann.\n//! Use it freely.\n\n// The idea.\n\
                    const A: &str = \"\n// Copyright nobody\n\";\n\
                    /* Licensed under\n\n * these terms. */\nfn main() {} // Public domain";
        let source = Source::new("test.rs".as_ref(), text.to_string()).unwrap();
        assert_eq!(
            in_comments(&source),
            ["Copyright Ann.\nUse it freely.", "Licensed under\n\nthese terms.", "Public domain"]
        );
    }
}
