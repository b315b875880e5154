//! Where items begin and end.

use super::attributes::{self, Attributes, Options};
use super::imports::Path;
use super::{Kind, Source, Span, is_keyword};

/// The outline of an item, a member or a statement.
#[derive(Clone)]
pub struct Shape {
    /// All of it, attributes included.
    pub span: Span,
    /// Its `pub` or `pub(…)`. If it has none, this is empty but still starts after the attributes.
    pub visibility: Span,
    /// The position of `fn`, `struct`, `impl` and the like, or of a called macro's path.
    pub keyword: usize,
}

impl Shape {
    pub fn at(source: &Source, start: usize) -> Self {
        let body = attributes::skip(source, start, "[");
        let mut keyword = match (source.at(body), source.at(body + 1)) {
            ("pub", "(") if matches!(source.at(body + 2), "crate" | "super" | "self" | "in") => {
                source.after(body + 1)
            }
            ("pub", _) => body + 1,
            _ => body,
        };
        let visibility = body..keyword;
        while match (source.at(keyword), source.at(keyword + 1)) {
            ("unsafe" | "async" | "default" | "extern", next) => !matches!(next, "!" | "::" | "{"),
            ("const", next) => matches!(next, "fn" | "unsafe" | "async" | "extern"),
            _ => source.before(keyword) == "extern" && source.kind(keyword) == Kind::Literal,
        } {
            keyword += 1;
        }

        let needs_semicolon =
            matches!(source.at(keyword), "const" | "static" | "let" | "use" | "type");
        let ends = |&at: &usize| source.at(at) == ";" || (source.at(at) == "{" && !needs_semicolon);
        let rest = keyword..usize::MAX;
        let last =
            source.outside_angles(rest.clone()).find(ends).or_else(|| source.trees(rest).last());
        Shape { span: start..last.map_or(keyword, |last| source.after(last)), visibility, keyword }
    }

    pub fn attributes(&self) -> Span {
        self.span.start..self.visibility.start
    }

    /// The position of the `{` that it ends with.
    pub fn brace(&self, source: &Source) -> Option<usize> {
        source.trees(self.keyword..self.span.end).last().filter(|&last| source.at(last) == "{")
    }

    /// For a macro call, its path and the position of its arguments' bracket.
    pub fn call(&self, source: &Source) -> Option<(Path, usize)> {
        let is_path = |&at: &usize| {
            source.at(at) == "::" || (at == self.keyword || source.before(at) == "::")
        };
        let bang = (self.keyword..self.span.end).find(|at| !is_path(at))?;
        let is_call =
            source.is_macro_call(bang.checked_sub(1)?) && !is_keyword(source.at(self.keyword));
        is_call.then(|| (Path::new(source, self.keyword..bang), bang + 1))
    }

    /// For `const _: () = { … };` or a bare block, the position of the brace.
    pub fn scope(&self, source: &Source) -> Option<usize> {
        let texts = (self.keyword..self.span.end).map(|at| source.at(at));
        let is_constant = texts.take(6).eq(["const", "_", ":", "(", ")", "="]);
        let start = self.keyword + if is_constant { 6 } else { 0 };
        let brace = start + usize::from(source.at(start) == "unsafe");
        let is_whole = source.after(brace) + usize::from(is_constant) == self.span.end;
        (source.at(brace) == "{" && is_whole && self.keyword == self.visibility.end)
            .then_some(brace)
    }

    /// The word after the keyword, without any `r#`.
    pub fn name<'a>(&self, source: &'a Source) -> &'a str {
        let skipped = usize::from(matches!(source.at(self.keyword + 1), "mut" | "!"));
        source.at(self.keyword + 1 + skipped).trim_start_matches("r#")
    }
}

/// The items in a module's body or the members in a block, after any inner attributes.
pub fn split(source: &Source, span: Span) -> Vec<Shape> {
    let (mut shapes, mut position) = (Vec::new(), attributes::skip(source, span.start, "!"));
    while position < span.end {
        let shape = Shape::at(source, position);
        position = shape.span.end.max(position + 1);
        shapes.push(shape);
    }
    shapes
}

/// The end of the item or statement whose attributes start here, if they disable it. Other things,
/// such as fields and match arms, stay in the text under a `cfg` that never holds.
pub fn disabled_until(source: &Source, position: usize, options: &Options) -> Option<usize> {
    let body = attributes::skip(source, position, "[");
    if body == position || !Attributes::new(source, position..body, options).disable() {
        return None;
    }
    let shape = Shape::at(source, position);
    let keyword = source.at(shape.keyword);
    let is_item = [
        "fn",
        "mod",
        "use",
        "let",
        "impl",
        "struct",
        "enum",
        "trait",
        "const",
        "static",
        "type",
        "macro_rules",
    ]
    .contains(&keyword);
    let is_macro_call = source.at(body + 1) == "!" && shape.span.end == source.after(body + 2) + 1;
    // In `cfg_if!`, a block after `if` is one arm of a chain.
    let is_block = source.at(body) == "{"
        && source.at(shape.span.end) != ","
        && source.before(position) != "if";
    (is_item || is_macro_call || is_block).then_some(shape.span.end)
}

/// What an `impl` is for.
pub struct ImplHeader<'a> {
    pub parameters: Vec<&'a str>,
    /// The trait and the type, without the bounds on the parameters.
    pub subject: Span,
    pub has_trait: bool,
}

impl<'a> ImplHeader<'a> {
    pub fn at(source: &'a Source, keyword: usize) -> Self {
        let mut outside = source.outside_angles(keyword + 1..usize::MAX).peekable();
        let (mut start, mut parameters) = (keyword + 1, Vec::new());
        if source.at(start) == "<" {
            let close = outside.next().unwrap_or(start);
            let name = |parameter: Span| {
                source.at(parameter.start + usize::from(source.at(parameter.start) == "const"))
            };
            parameters = source.comma_separated(start + 1..close).into_iter().map(name).collect();
            start = close + 1;
        }
        let subject: Vec<usize> =
            outside.take_while(|&at| !matches!(source.at(at), "where" | "{" | ";")).collect();
        let end = subject.last().map_or(start, |&last| source.after(last));
        ImplHeader {
            parameters,
            subject: start..end,
            has_trait: subject.iter().any(|&at| source.at(at) == "for"),
        }
    }
}
