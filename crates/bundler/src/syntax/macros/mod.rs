//! Expands `macro_rules!` macros, one call at a time.

mod fragments;
mod hygiene;
mod matching;
mod transcribing;

pub use hygiene::clashes;
pub use transcribing::{site, with_docs};

use super::{Fragment, Source, Span, Trace};

/// The positions of the brackets that open a rule's two sides.
#[derive(Clone, Copy)]
pub struct Rule {
    pub matcher: usize,
    pub template: usize,
}

pub struct Definition<'a> {
    pub source: &'a Source,
    /// The position of the bracket around its rules.
    pub body: usize,
    pub edition: u16,
    /// The number that its `$crate` gets, as `$crate_N`.
    pub owner: usize,
    pub is_local_inner: bool,
}

impl Definition<'_> {
    pub fn rules(&self) -> Vec<Rule> {
        let trees: Vec<usize> = self.source.trees(self.source.inside(self.body)).collect();
        let arrows = trees.windows(3).filter(|three| self.source.at(three[1]) == "=>");
        arrows.map(|three| Rule { matcher: three[0], template: three[2] }).collect()
    }

    /// Expands by the first rule that matches. `expansion_id` must be new for each call.
    pub fn expand(&self, call: &Source, arguments: Span, expansion_id: usize) -> Option<Expanded> {
        let arguments = with_docs(call, arguments);
        let (rule, sides, bindings) =
            self.rules().into_iter().enumerate().find_map(|(number, rule)| {
                Some((number, rule, matching::bind(self, rule.matcher, &arguments)?))
            })?;
        let (source, runs) =
            transcribing::write(self, sides.template, &arguments, &bindings, expansion_id)?;
        Some(Expanded { rule, source, runs })
    }

    /// The number of the rule that would be taken for the tokens of `call` at these positions.
    pub fn rule_for(&self, call: &Source, positions: impl Iterator<Item = usize>) -> Option<usize> {
        let arguments = with_docs(call, positions);
        self.rules()
            .iter()
            .position(|rule| matching::bind(self, rule.matcher, &arguments).is_some())
    }
}

pub struct Expanded {
    pub rule: usize,
    pub source: Source,
    pub runs: Vec<RepeatedList>,
}

/// A list among a call's arguments, and what one outermost `$(…)*` of the template made of it.
pub struct RepeatedList {
    /// The list's entries, as positions in the call's source.
    pub iterations: Vec<Span>,
    /// What each of them made.
    pub outputs: Vec<Span>,
    /// Whether the repetition went through no other list at the same time.
    pub is_alone: bool,
}

/// The crate that `$crate_N` stands for in an expansion.
pub fn crate_number(segment: &str) -> Option<usize> {
    segment.strip_prefix("$crate_")?.parse().ok()
}

/// `$( … ) SEPARATOR OPERATOR`.
pub struct Repetition {
    pub inside: Span,
    separator: Span,
    pub operator: usize,
}

impl Repetition {
    pub fn at(source: &Source, position: usize) -> Option<Self> {
        if source.at(position) != "$" || source.at(position + 1) != "(" {
            return None;
        }
        let end = source.after(position + 1);
        let is_operator = matches!(source.operator(end), "*" | "+" | "?");
        let operator = if is_operator { end } else { source.token_end(end) };
        Some(Repetition { inside: source.inside(position + 1), separator: end..operator, operator })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Expands `m!(arguments)`, again and again for as long as that gives another call.
    fn expanded(rules: &str, arguments: &str) -> String {
        let read = |text: String| Source::new("test.rs".as_ref(), text).unwrap();
        let source = read(format!("{{ {rules} }}"));
        let definition =
            Definition { source: &source, body: 0, edition: 2021, owner: 7, is_local_inner: false };
        let mut call = read(format!("m!({arguments})"));
        while call.is_macro_call(0) {
            match definition.expand(&call, call.inside(2), 1) {
                Some(expanded) => call = expanded.source,
                None => return "no rule".to_string(),
            }
        }
        call.text.replace(' ', "")
    }

    #[test]
    fn each_kind_of_fragment_ends_where_the_compiler_ends_it() {
        let fragments = [
            ("expr", "f::<A, B>(1).g::<C, D>()? as Map<E, F> + -x[0]"),
            ("expr", "|a, b: Map<A, B>| -> u8 { a < b }"),
            ("expr", "if let S { a } = b { 1 } else if c { 2 } else { 3 }"),
            ("expr", "<A as B<C, D>>::E .."),
            ("ty", "&'a mut dyn for<'b> Fn(A, B) -> Map<A, Vec<B>>"),
            ("ty", "impl A<B, C> + ?Sized + 'a"),
            ("ty", "unsafe extern \"C\" fn(A) -> !"),
            ("pat", "ref a @ (1 | 2) | S { b, .. } | -1..=5"),
            ("item", "#[a] pub(crate) const fn f<A, B>() -> [u8; 1] where A: C, { [0] }"),
            ("stmt", "let (a, b): Map<A, B> = c"),
            ("meta", "a::b = \"c\""),
            ("path", "::a::B<C, D>"),
            ("vis", "pub(in a)"),
            ("literal", "-1"),
            ("tt", "<<="),
        ];
        for (kind, text) in fragments {
            let rules = format!("($a:{kind}, $b:ident) => {{ $b }}");
            assert_eq!(expanded(&rules, &format!("{text}, end")), "end", "{kind} {text}");
        }
    }

    #[test]
    fn repetitions_nest_and_keep_their_separators() {
        let rules = "($($a:ident: $($b:literal)*),+ $(,)?) => { $($($a = $b)&&*);* }";
        assert_eq!(expanded(rules, "x: 1 2, y: 3,"), "x=1&&x=2;y=3");
        assert_eq!(expanded(rules, ""), "no rule");
    }

    #[test]
    fn a_fragment_that_is_passed_on_stays_whole_and_opaque() {
        let rules = "(@ u8) => { seen }; (@ $one:tt) => { $crate::whole }; ($a:ty) => { m!(@ $a) }";
        assert_eq!(expanded(rules, "u8"), "$crate_7::whole");
        assert_eq!(expanded(rules, "Vec<u8>"), "$crate_7::whole");
        assert_eq!(expanded("($a:expr) => { $a * 2 }", "1 + f(3)"), "(1+f(3))*2");
    }
}
