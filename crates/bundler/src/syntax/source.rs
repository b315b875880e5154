//! A file as a flat list of tokens that know their place in its text.

use super::trace::{Fragment, Trace};
use super::{Span, is_keyword};
use crate::error::{Error, Result, at};
use proc_macro2::{Spacing, TokenStream, TokenTree};
use std::ops::Range;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Word,
    /// A macro's `$name`, or `$crate`.
    Variable,
    Lifetime,
    Literal,
    /// One character, or one of `::`, `->` and `=>`.
    Punctuation,
    /// With the position of its partner.
    Open(usize),
    Close,
}

/// The operators that the compiler takes as one token, and this reader as several.
const OPERATORS: [&str; 22] = [
    "<<=", ">>=", "...", "..=", "&&", "||", "<<", ">>", "<=", ">=", "==", "!=", "+=", "-=", "*=",
    "/=", "%=", "^=", "&=", "|=", "..", "<-",
];

#[derive(Clone)]
struct Token {
    kind: Kind,
    bytes: Range<usize>,
    /// Where the doc comments before it begin. They are not tokens here.
    lead: usize,
}

#[derive(Clone, Default)]
pub struct Source {
    pub path: PathBuf,
    pub text: String,
    /// For each line, its number in the file at `path`. Empty if the text is that file's.
    pub original_lines: Vec<usize>,
    tokens: Vec<Token>,
    /// One for each token of a macro's expansion.
    traces: Vec<Trace>,
    /// The groups that [`Source::push`] has opened and not yet closed.
    open: Vec<usize>,
}

impl Source {
    /// Takes a byte-order mark and CRLF as the compiler does.
    pub fn read(path: &Path) -> Result<Self> {
        let text = std::fs::read_to_string(path).map_err(at(path))?;
        let mut text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        if text.starts_with("#!/") {
            text.replace_range(..2, "//");
        }
        Self::new(path, text)
    }

    pub fn new(path: &Path, text: String) -> Result<Self> {
        let stream = text.parse().map_err(|error: proc_macro2::LexError| {
            let start = error.span().start();
            let place = format!("{}:{}:{}", path.display(), start.line, start.column + 1);
            Error::DoesNotCompile(format!(
                "{place}: an unmatched bracket, quote or comment, or a stray character"
            ))
        })?;
        let mut source = Source { path: path.to_path_buf(), text, ..Source::default() };
        source.flatten(stream);
        Ok(source)
    }

    pub fn empty(path: &Path) -> Self {
        Source { path: path.to_path_buf(), ..Source::default() }
    }

    /// Adds a token to an expansion, after a space unless it `touches` the one before.
    pub fn push(&mut self, mut kind: Kind, text: &str, touches: bool, trace: Trace) {
        // Some tokens arrive in two halves, which are joined here: `$name` from a macro that
        // defines a macro, and `::` or `'name` from a procedural macro.
        let last = self.before(self.tokens.len());
        let joined = match (last, text) {
            ("$", _) if kind == Kind::Word => Some(Kind::Variable),
            ("'", _) => Some(Kind::Lifetime),
            (":", ":") | ("-" | "=", ">") if touches => Some(Kind::Punctuation),
            _ => None,
        };
        let joins = joined.is_some();
        if let Some(joined) = joined {
            kind = joined;
            self.tokens.pop();
            self.traces.pop();
        } else if !touches && !self.tokens.is_empty() {
            self.text.push(' ');
        }
        let (position, start) = (self.tokens.len(), self.text.len() - usize::from(joins));
        match kind {
            Kind::Open(_) => self.open.push(position),
            Kind::Close if let Some(open) = self.open.pop() => {
                self.tokens[open].kind = Kind::Open(position)
            }
            _ => {}
        }
        self.text += text;
        self.tokens.push(Token { kind, bytes: start..self.text.len(), lead: start });
        self.traces.push(trace);
    }

    /// Marks the tokens from `start` on as one matched fragment, which later macros cannot take
    /// apart.
    pub fn make_opaque(&mut self, start: usize, fragment: Fragment) {
        let size = self.tokens.len() - start;
        if let Some(trace) = self.traces.get_mut(start) {
            trace.opaque = Some((fragment, size));
        }
    }

    pub fn trace(&self, position: usize) -> Trace {
        self.traces.get(position).copied().unwrap_or_default()
    }

    fn flatten(&mut self, stream: TokenStream) {
        let (mut trees, mut docs) = (stream.into_iter().peekable(), None);
        while let Some(tree) = trees.next() {
            let mut bytes = tree.span().byte_range();
            // A doc comment arrives as an attribute, all of whose tokens span the comment.
            if let [b'/', b'/' | b'*', style, ..] = self.text.as_bytes()[bytes.clone()] {
                docs = docs.or((style != b'!').then_some(bytes.start));
                continue;
            }
            let lead = docs.take().unwrap_or(bytes.start);
            let kind = match &tree {
                TokenTree::Ident(_) => Kind::Word,
                TokenTree::Literal(_) => Kind::Literal,
                TokenTree::Punct(first) => {
                    let second = trees.next_if(|next| match next {
                        TokenTree::Ident(_) => matches!(first.as_char(), '$' | '\''),
                        TokenTree::Punct(second) => {
                            let pair = (first.as_char(), second.as_char());
                            first.spacing() == Spacing::Joint
                                && matches!(pair, (':', ':') | ('-' | '=', '>'))
                        }
                        _ => false,
                    });
                    bytes.end =
                        second.as_ref().map_or(bytes.end, |second| second.span().byte_range().end);
                    match first.as_char() {
                        '$' if second.is_some() => Kind::Variable,
                        '\'' => Kind::Lifetime,
                        _ => Kind::Punctuation,
                    }
                }
                TokenTree::Group(group) => {
                    let open = self.tokens.len();
                    self.tokens.push(Token {
                        kind: Kind::Close,
                        bytes: bytes.start..bytes.start + 1,
                        lead,
                    });
                    self.flatten(group.stream());
                    self.tokens[open].kind = Kind::Open(self.tokens.len());
                    bytes.start = bytes.end - 1;
                    Kind::Close
                }
            };
            self.tokens.push(Token { kind, bytes, lead });
        }
    }

    pub fn all(&self) -> Span {
        0..self.tokens.len()
    }

    /// Past either end of the file, this and [`Source::at`] give a closing token with no text.
    pub fn kind(&self, position: usize) -> Kind {
        self.tokens.get(position).map_or(Kind::Close, |token| token.kind)
    }

    pub fn at(&self, position: usize) -> &str {
        self.tokens.get(position).map_or("", |token| &self.text[token.bytes.clone()])
    }

    pub fn before(&self, position: usize) -> &str {
        self.at(position.wrapping_sub(1))
    }

    /// The position after this token, or after the whole group that it opens.
    pub fn after(&self, position: usize) -> usize {
        match self.kind(position) {
            Kind::Open(close) => close + 1,
            _ => position + 1,
        }
    }

    /// Whether `!` and a group follow this token.
    pub fn is_macro_call(&self, position: usize) -> bool {
        self.at(position + 1) == "!"
            && matches!(self.kind(position + 2), Kind::Open(_))
            && matches!(self.kind(position), Kind::Word | Kind::Variable)
            && !is_keyword(self.at(position))
    }

    /// Whether nothing stands between this token and the one before.
    pub fn touches(&self, position: usize) -> bool {
        let pair = self.tokens.get(position.wrapping_sub(1)).zip(self.tokens.get(position));
        pair.is_some_and(|(before, token)| before.bytes.end == token.bytes.start)
    }

    /// As [`Source::at`], but an operator such as `<<=` comes whole.
    pub fn operator(&self, position: usize) -> &str {
        if self.kind(position) == Kind::Punctuation {
            let rest = &self.text[self.tokens[position].bytes.start..];
            if let Some(operator) = OPERATORS.iter().find(|&operator| rest.starts_with(operator)) {
                return operator;
            }
        }
        self.at(position)
    }

    /// As [`Source::after`], but past the whole of an operator.
    pub fn token_end(&self, position: usize) -> usize {
        self.after(position) + self.operator(position).len() - self.at(position).len()
    }

    /// The position of the bracket that opens the group which holds this token, or ends with it.
    pub fn enclosing(&self, position: usize) -> Option<usize> {
        (0..position).rfind(|&open| self.after(open) > position)
    }

    /// What the group that opens here holds.
    pub fn inside(&self, position: usize) -> Span {
        position + 1..(self.after(position) - 1).max(position + 1)
    }

    /// The positions in `span`, passing over what is inside groups.
    pub fn trees(&self, span: Span) -> impl Iterator<Item = usize> {
        let positions =
            std::iter::successors(Some(span.start), |&position| Some(self.after(position)));
        positions
            .take_while(move |&position| position < span.end && self.kind(position) != Kind::Close)
    }

    /// The same, passing over what is inside `<` and `>` too. For types and item headers.
    pub fn outside_angles(&self, span: Span) -> impl Iterator<Item = usize> {
        let mut depth = 0_usize;
        self.trees(span).filter(move |&position| {
            match self.at(position) {
                "<" => depth += 1,
                ">" => depth = depth.saturating_sub(1),
                ";" => depth = 0,
                _ => {}
            }
            depth == 0
        })
    }

    /// The non-empty parts of a list of types, predicates or paths.
    pub fn comma_separated(&self, span: Span) -> Vec<Span> {
        let commas = self.outside_angles(span.clone()).filter(|&position| self.at(position) == ",");
        let mut start = span.start;
        let parts = commas.chain([span.end]).map(|end| std::mem::replace(&mut start, end + 1)..end);
        parts.filter(|part| !part.is_empty()).collect()
    }

    pub fn bytes(&self, span: Span) -> Range<usize> {
        let start = self.tokens.get(span.start).map_or(self.text.len(), |token| token.bytes.start);
        let last = self.tokens.get(span.end.wrapping_sub(1)).filter(|_| !span.is_empty());
        start..last.map_or(start, |token| token.bytes.end)
    }

    pub fn slice(&self, span: Span) -> &str {
        &self.text[self.bytes(span)]
    }

    /// The blanks and comments before this token, or at the end of the file.
    pub fn gap_before(&self, position: usize) -> &str {
        let previous = self.tokens.get(position.wrapping_sub(1));
        let start = previous.map_or(0, |token| token.bytes.end);
        &self.text[start..self.bytes(position..position).start]
    }

    /// The bytes of the doc comments just before this token.
    pub fn doc_comments(&self, position: usize) -> Option<Range<usize>> {
        let token = self.tokens.get(position).filter(|token| token.kind != Kind::Close)?;
        Some(token.lead..token.bytes.start).filter(|bytes| !bytes.is_empty())
    }

    /// The bytes to delete so that `span` leaves no trace: its doc comments too, and its whole lines
    /// and a blank one above if it has them to itself.
    pub fn extent(&self, span: Span) -> Range<usize> {
        let Range { start, end } = self.bytes(span.clone());
        let start = self.tokens.get(span.start).map_or(start, |token| token.lead);
        let above = self.text[..start].trim_end_matches([' ', '\t']);
        match self.text[end..].trim_start_matches([' ', '\t']).strip_prefix('\n') {
            Some(below) if above.is_empty() || above.ends_with('\n') => {
                let is_spaced =
                    above.ends_with("\n\n") && (below.is_empty() || below.starts_with(['\n', '}']));
                above.len() - usize::from(is_spaced)..self.text.len() - below.len()
            }
            _ => start..end,
        }
    }

    pub fn line_of(&self, byte: usize) -> usize {
        let line = self.text.as_bytes()[..byte].iter().filter(|&&byte| byte == b'\n').count();
        self.original_lines.get(line).copied().unwrap_or(line + 1)
    }

    /// The value of the string literal here, if it is one with no escapes but `\\` and `\"`.
    pub fn string(&self, position: usize) -> Option<String> {
        let text = self.at(position);
        let quoted =
            text.trim_start_matches('r').trim_matches('#').strip_prefix('"')?.strip_suffix('"')?;
        if text.starts_with('r') {
            return Some(quoted.to_string());
        }
        let pieces: Vec<_> =
            quoted.split("\\\\").map(|piece| piece.replace("\\\"", "\"")).collect();
        pieces.iter().all(|piece| !piece.contains('\\')).then(|| pieces.join("\\"))
    }
}
