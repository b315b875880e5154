//! Writes a program as C89 that is also C++98.

mod data;
mod expression;
mod phrases;
mod powers;
mod runtime;
mod shorten;
mod structure;
mod tokens;

use crate::error::{Error, Result};
use crate::ir::{Exit, Expr, Function, Program, Signature, Type};
use crate::optimise::{Liveness, Reach};
use data::Layout;
use expression::{Writer, dispatcher, type_name};
use std::collections::HashSet;

const MEBIBYTE: u64 = 1 << 20;
/// Addresses stay positive as an `int`, and the array within what every linker takes.
const MOST_MEMORY: u64 = 1024 * MEBIBYTE;
const DEFAULT_MEMORY: u64 = 256 * MEBIBYTE;
/// Room for the C library, the C stack and the code.
const OUTSIDE_THE_ARRAY: u64 = 6 * MEBIBYTE;

/// Rust rounds every operation to its own type. The x87 unit and fused operations do not. GCC 4 is
/// left alone, since its first `#pragma GCC target` has not been tried.
const EXACT_FLOATS: &str = "#if __clang__\n#pragma STDC FP_CONTRACT OFF\n#elif __i386__&&__GNUC__>4\n\
    #pragma GCC target(\"sse2,fpmath=sse\")\n#endif\n";

/// The program in plain C, in named sections.
pub struct Draft {
    sections: Vec<(String, String)>,
}

/// The runtime's own locals have the first few names, so those are shared with it.
fn local_name(index: usize) -> String {
    ["a", "b", "c", "d", "e"].get(index).map_or(format!("local{index}"), |name| name.to_string())
}

impl Draft {
    pub fn new(program: &Program, memory_limit: Option<u64>) -> Result<Self> {
        let reach = Reach::of(program);
        if let Some(&import) = reach.imports.first() {
            let name = program.functions[import].name.clone();
            return Err(Error::Refused { kind: "foreign code", name });
        }
        let layout = Layout::of(program, &reach);
        let heap = layout.end.next_multiple_of(256);
        if heap + MEBIBYTE > MOST_MEMORY {
            return Err(Error::Unsupported("its statics take more than 1 GiB".to_string()));
        }

        let results: Vec<_> = program.functions.iter().map(|each| each.signature.result).collect();
        let dispatchers =
            layout.tables.iter().map(|(signature, table)| dispatch(&layout, signature, table));
        let (declarations, definitions): (String, String) = dispatchers.unzip();
        let mut sections = vec![("the C runtime".to_string(), declarations)];
        for &index in &reach.functions {
            let function = &program.functions[index];
            sections
                .push((function.name.clone(), write_function(index, function, &layout, &results)));
        }
        sections.push(("the C runtime".to_string(), definitions));
        let unpack = |string| format!("unpack({string});\n");
        let mut data: String = data::pack(&layout.image).into_iter().map(unpack).collect();
        data.extend(layout.powers.map(|(table, seed)| format!("fill_powers({table},{seed});")));
        let main =
            format!("int main(){{\n{data}top={heap};function{}();return 0;}}", program.entry);
        sections.push(("constants and strings".to_string(), main));

        let runtime = runtime::needed_by(sections.iter().map(|(_, code)| code.as_str()))
            .replace("MEMORY_SIZE", &memory_size(heap, memory_limit).to_string());
        sections[0].1.insert_str(0, &runtime);
        Ok(Draft { sections })
    }

    fn tokens(&self) -> impl Iterator<Item = &str> {
        self.sections.iter().flat_map(|(_, code)| code.lines()).flat_map(tokens::split)
    }

    /// Fewer bytes than any program has been seen to shorten to.
    pub fn least_size(&self) -> usize {
        self.tokens().count() / 2
    }

    /// The text, and how many bytes each part of it takes.
    pub fn finish(&self) -> (String, Vec<(String, usize)>) {
        let used: HashSet<_> = self.tokens().collect();
        let mut head = String::new();
        if used.contains("float") || used.contains("double") {
            head += EXACT_FLOATS;
        }
        for (header, names) in tokens::LIBRARY {
            if names.iter().any(|name| used.contains(name)) {
                head += &format!("#include<{header}>\n");
            }
        }
        let sections: Vec<_> = self.sections.iter().map(|(_, code)| code.as_str()).collect();
        let shortened = shorten::shorten(&sections);
        head += &shortened.definitions;
        let names = self.sections.iter().map(|(name, _)| name.clone());
        let mut parts: Vec<_> = names.zip(shortened.sizes).collect();
        parts.push(("the #defines that shorten the rest".to_string(), head.len()));
        (head + &shortened.code, parts)
    }
}

/// The array stays within the limit, because a judge may count memory that is never touched. Statics
/// that are over it by themselves already rely on one that does not.
fn memory_size(statics: u64, limit: Option<u64>) -> u64 {
    let limit = limit.unwrap_or(DEFAULT_MEMORY).clamp(2 * MEBIBYTE, MOST_MEMORY);
    let room = limit - OUTSIDE_THE_ARRAY.min(limit / 8);
    let size = if statics + MEBIBYTE <= room { room } else { statics + room };
    size.min(MOST_MEMORY).next_multiple_of(256)
}

fn named(kinds: &[Type]) -> Vec<(String, Type)> {
    kinds.iter().enumerate().map(|(index, &kind)| (local_name(index), kind)).collect()
}

fn heading(name: &str, parameters: &[(String, Type)], result: Option<Type>) -> String {
    let declare = |(name, kind): &(String, Type)| format!("{} {name}", type_name(Some(*kind)));
    let parameters: Vec<_> = parameters.iter().map(declare).collect();
    format!("static {} {name}({})", type_name(result), parameters.join(","))
}

fn write_function(
    index: usize,
    function: &Function,
    layout: &Layout,
    results: &[Option<Type>],
) -> String {
    let Signature { parameters, result } = &function.signature;
    let writer = Writer { layout, variables: named(&function.variables), results };
    let mut text =
        heading(&format!("function{index}"), &writer.variables[..parameters.len()], *result) + "{";
    let read_first = Liveness::of(function).at_start.swap_remove(0);
    for kind in [Type::I32, Type::I64, Type::F32, Type::F64] {
        let locals = writer.variables.iter().enumerate().skip(parameters.len());
        let names: Vec<_> = locals
            .filter(|(_, variable)| variable.1 == kind)
            .map(|(index, (name, _))| {
                format!("{name}{}", if read_first[index] { "=0" } else { "" })
            })
            .collect();
        if !names.is_empty() {
            text += &format!("{} {};", type_name(Some(kind)), names.join(","));
        }
    }
    text += &structure::body(function, &writer);
    // Visual C++ refuses a function with a result and no `return`.
    if result.is_some()
        && !function.blocks.iter().any(|block| matches!(block.exit, Exit::Return(_)))
    {
        text += "return 0;";
    }
    text + "}"
}

/// The declaration and the definition of what calls a function of one type through its pointer.
fn dispatch(layout: &Layout, signature: &Signature, table: &[usize]) -> (String, String) {
    let parameters = named(&[&signature.parameters[..], &[Type::I32]].concat());
    let heading = heading(&dispatcher(layout, signature), &parameters, signature.result);
    let body = match table.first().and_then(|&first| layout.number(&Expr::Pointer(first))) {
        Some(first) => {
            let kinds: Vec<_> =
                signature.parameters.iter().map(|&kind| type_name(Some(kind))).collect();
            let functions: Vec<_> = table.iter().map(|index| format!("function{index}")).collect();
            let mut names: Vec<_> = parameters.iter().map(|(name, _)| name.as_str()).collect();
            let pointer = names.pop().unwrap_or_default();
            format!(
                "static {}(*table[])({})={{{}}};{} table[{pointer}-{first}]({});",
                type_name(signature.result),
                kinds.join(","),
                functions.join(","),
                signature.result.map_or("", |_| "return"),
                names.join(","),
            )
        }
        None => format!("panic();{}", signature.result.map_or("", |_| "return 0;")),
    };
    (format!("{heading};"), format!("{heading}{{{body}}}"))
}
