//! Flattens `use` trees.

use super::{Kind, Source, Span};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path {
    /// Whether it starts with `::`.
    pub is_global: bool,
    pub segments: Vec<String>,
}

impl Path {
    pub fn new(source: &Source, span: Span) -> Self {
        let words = span.clone().map(|at| source.at(at)).filter(|&text| text != "::");
        Path {
            is_global: source.at(span.start) == "::",
            segments: words.map(String::from).collect(),
        }
    }

    pub fn head(&self) -> &str {
        self.segments.first().map_or("", String::as_str)
    }
}

/// One name, or one glob, that a `use` brings in.
#[derive(Clone, Debug, Default)]
pub struct Import {
    pub path: Path,
    /// The path's first segment, with any `::` before it.
    pub head: Span,
    /// The position of the last token before any `as`.
    pub leaf: usize,
    /// The position of its statement's `use`, or of the `crate` of `extern crate`.
    pub keyword: usize,
    /// The tokens to delete to remove only this name, if it is in a group like `{a, b}`.
    pub branch: Span,
    pub rename: Option<String>,
    pub is_glob: bool,
    /// Whether it is written `path::{self}`.
    pub is_self: bool,
}

impl Import {
    /// The name that it binds.
    pub fn name(&self) -> &str {
        self.rename
            .as_ref()
            .or(self.path.segments.last())
            .map_or("", |name| name.trim_start_matches("r#"))
    }
}

/// The imports of the tree that starts at `position`, just after `use`.
pub fn parse(source: &Source, position: usize) -> Vec<Import> {
    let mut imports = Vec::new();
    walk(source, position, Import { keyword: position - 1, ..Import::default() }, &mut imports);
    imports
}

fn walk(source: &Source, mut position: usize, mut import: Import, imports: &mut Vec<Import>) {
    if source.at(position) == "::" {
        import.path.is_global = true;
        position += 1;
    }
    loop {
        import.leaf = position;
        match (source.kind(position), source.at(position)) {
            (_, "{") => {
                for branch in source.comma_separated(source.inside(position)) {
                    let end = branch.end + usize::from(source.at(branch.end) == ",");
                    let import = Import { branch: branch.start..end, ..import.clone() };
                    walk(source, branch.start, import, imports);
                }
                return;
            }
            (_, "*") => import.is_glob = true,
            (_, "self") if !import.path.segments.is_empty() => import.is_self = true,
            (Kind::Word | Kind::Variable, word) => {
                if import.path.segments.is_empty() {
                    import.head =
                        position - usize::from(source.before(position) == "::")..position + 1;
                }
                import.path.segments.push(word.to_string());
            }
            _ => return,
        }
        if source.at(position + 1) != "::" {
            import.rename =
                (source.at(position + 1) == "as").then(|| source.at(position + 2).to_string());
            return imports.push(import);
        }
        position += 2;
    }
}
