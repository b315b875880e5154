//! proconio's two attribute macros, which nearly every solution has. Written out by hand they keep
//! the user's comments and layout, which a procedural macro's output loses.

use crate::model::{Codebase, ItemId};
use crate::syntax::Source;
use crate::syntax::edit::Edit;
use crate::syntax::items::Shape;

/// Shadows the printing macros with ones that fill a buffer, which is flushed when it is dropped.
const FASTOUT: &str = "
    // What #[fastout] does:
    let mut fastout = ::std::io::BufWriter::new(::std::io::stdout().lock());
    #[allow(unused_macros)]
    macro_rules! print { ($($text:tt)*) => { ::std::io::Write::write_fmt(&mut fastout, format_args!($($text)*)).unwrap() } }
    #[allow(unused_macros)]
    macro_rules! println { ($($text:tt)*) => {{ use ::std::io::Write as _; writeln!(fastout, $($text)*).unwrap() }} }
";

/// The edits for the attribute macro `called` on `item`, which is part of `user`.
pub fn expand(
    codebase: &Codebase,
    user: ItemId,
    called: ItemId,
    item: &Shape,
) -> Option<Vec<Edit>> {
    let source = codebase.source(user);
    match codebase.items[called].name.as_str() {
        _ if codebase.crates[codebase.owner(called)].name != "proconio_derive" => None,
        "fastout" => {
            let brace = item.brace(source)?;
            Some(vec![Edit::after(source, brace, FASTOUT.to_string())])
        }
        "derive_readable" if source.at(item.keyword) == "struct" => {
            let mut externs = codebase.crates[codebase.owner(user)].externs.iter();
            let (name, _) = externs.find(|&(_, &id)| codebase.crates[id].name == "proconio")?;
            Some(derive_readable(source, item, &format!("::{name}")))
        }
        _ => None,
    }
}

/// Each field's type becomes what that type reads, and the struct reads its fields in order.
fn derive_readable(source: &Source, item: &Shape, proconio: &str) -> Vec<Edit> {
    let readable = format!("{proconio}::source::Readable");
    let (mut edits, mut reads) = (Vec::new(), String::new());
    for (index, field) in
        source.comma_separated(source.inside(item.keyword + 2)).into_iter().enumerate()
    {
        let start = Shape::at(source, field.start).visibility.end;
        let (name, kind) = match source.at(start + 1) {
            ":" => (source.at(start).to_string(), start + 2..field.end),
            _ => (index.to_string(), start..field.end),
        };
        let reader = format!("<{} as {readable}>", source.slice(kind.clone()));
        reads += &format!("{name}: {reader}::read(source), ");
        edits.push(Edit::replace(source, kind, format!("{reader}::Output")));
    }
    let name = source.at(item.keyword + 1);
    let implementation = format!(
        "
// What #[derive_readable] does:
impl {readable} for {name} {{
    type Output = Self;
    fn read<R: ::std::io::BufRead, S: {proconio}::source::Source<R>>(source: &mut S) -> Self {{
        {name} {{ {reads}}}
    }}
}}"
    );
    edits.push(Edit::after(source, item.span.end - 1, implementation));
    edits
}
