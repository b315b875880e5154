//! proconio's two attribute macros. A procedural macro cannot be inlined, so their effect is
//! written out in place.

use crate::edit::Edit;
use crate::error::Result;
use crate::model::Crate;
use crate::syntax::Source;
use crate::syntax::items::Shape;

/// Gives imports of the attributes something to import, and names what their expansions need.
const STAND_INS: &str = "
    #[macro_export] macro_rules! fastout { () => {} }
    #[macro_export] macro_rules! derive_readable {
        () => { $crate::source::Readable, $crate::source::Source }
    }";

/// Shadows the printing macros with ones that fill a buffer, which is flushed when it is dropped.
const FASTOUT: &str = "
    // What #[fastout] does:
    let mut fastout = ::std::io::BufWriter::new(::std::io::stdout().lock());
    #[allow(unused_macros)]
    macro_rules! print { ($($text:tt)*) => { ::std::io::Write::write_fmt(&mut fastout, format_args!($($text)*)).unwrap() } }
    #[allow(unused_macros)]
    macro_rules! println { ($($text:tt)*) => {{ use ::std::io::Write as _; writeln!(fastout, $($text)*).unwrap() }} }
";

pub fn stand_ins(library: &Crate) -> Option<Result<Source>> {
    let has_attributes =
        library.name == "proconio" && library.externs.contains_key("proconio_derive");
    has_attributes.then(|| Source::new(&library.root_file, STAND_INS.to_string()))
}

/// The edits for the attribute `name` on `item`, where `proconio` is the path of that crate.
pub fn expand(name: &str, source: &Source, item: &Shape, proconio: &str) -> Option<Vec<Edit>> {
    match name {
        "fastout" => {
            let brace = item.brace(source)?;
            Some(vec![Edit::after(source, brace, FASTOUT.to_string())])
        }
        "derive_readable" if source.at(item.keyword) == "struct" => {
            Some(derive_readable(source, item, proconio))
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
