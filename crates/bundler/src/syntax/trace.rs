//! What a token remembers of the macro expansion that made it.

/// Where a token of an expansion comes from.
#[derive(Clone, Copy, Default)]
pub struct Trace {
    /// The position in the definition of this token, or of the `$name` that stood for it.
    pub template: usize,
    pub is_argument: bool,
    /// The expansion that first wrote it, or 0 for a file. By hygiene, local variables from
    /// different expansions are different even if their names are the same.
    pub expansion_id: usize,
    /// The kind and the length of a fragment that starts here, which an earlier macro has matched.
    pub opaque: Option<(Fragment, usize)>,
}

/// The kinds of `$name:kind` in a macro's rule.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fragment {
    Block,
    Expression,
    Identifier,
    Item,
    Lifetime,
    Literal,
    Meta,
    Path,
    Pattern,
    /// A pattern that ends at `|`.
    Parameter,
    Statement,
    Tree,
    Type,
    Visibility,
}
