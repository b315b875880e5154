//! Sizes the program's memory, and writes the part of `main` that fills in the statics.

use super::data::{self, Layout};
use crate::error::{Error, Result};
use crate::ir::{Expr, Function, Operation, Type};

const MEBIBYTE: u64 = 1 << 20;
/// An index stays positive as an `int`, and the array within what every linker takes.
const LARGEST_ARRAY: u64 = 1024 * MEBIBYTE;
const DEFAULT_LIMIT: u64 = 256 * MEBIBYTE;
/// Room for the C library, the C stack and the code.
const OUTSIDE_THE_ARRAY: u64 = 6 * MEBIBYTE;
/// The bytes at the end of the array that `memory32.c` keeps for the heads of its lists.
const LIST_HEADS_SIZE: u64 = 256;

/// The values of the names in capitals in the runtime. `limit` is the problem's, in bytes.
pub fn constants(
    layout: &Layout,
    functions: &[&Function],
    limit: Option<u64>,
) -> Result<Vec<(&'static str, u64)>> {
    if layout.end + MEBIBYTE > LARGEST_ARRAY {
        return Err(Error::Unsupported("its statics take more than 1 GiB".to_string()));
    }
    let limit = limit.unwrap_or(DEFAULT_LIMIT).max(2 * MEBIBYTE);
    if layout.address == Type::I32 {
        let size = array_size(layout.end, limit.min(LARGEST_ARRAY));
        return Ok(vec![("MEMORY_SIZE", size), ("LIST_HEADS", size - LIST_HEADS_SIZE)]);
    }
    // About a mebibyte of a segment is in use before a frame fails to fit, so the stack can reach
    // the limit, as the native one can. The count starts at 1, and the last segment may be partial.
    Ok(vec![
        ("MEMORY_SIZE", layout.end + layout.alignment),
        ("SEGMENT_SIZE", MEBIBYTE + largest_frame(functions).next_multiple_of(16)),
        ("SEGMENT_COUNT", limit.min(64 * LARGEST_ARRAY) / MEBIBYTE + 2),
    ])
}

/// The array stays within the limit, because a judge may count memory that is never touched. If
/// the statics alone are over the limit, the program already relies on a judge that does not.
fn array_size(statics: u64, limit: u64) -> u64 {
    let room = limit - OUTSIDE_THE_ARRAY.min(limit / 8);
    let size = if statics + MEBIBYTE <= room { room } else { statics + room };
    size.min(LARGEST_ARRAY).next_multiple_of(256)
}

fn largest_frame(functions: &[&Function]) -> u64 {
    let mut largest = 0;
    for function in functions {
        function.visit(&mut |part| {
            if let Expr::Apply(Operation::Enter(size), _) = part {
                largest = largest.max(*size);
            }
        });
    }
    largest.into()
}

/// The statements that run before the solution.
pub fn set_up(layout: &Layout) -> String {
    let is_64_bit = layout.address == Type::I64;
    let origin = if is_64_bit { "origin+" } else { "" };
    let mut code = String::new();
    if is_64_bit {
        let alignment = layout.alignment;
        code += &format!("top=origin=(Size)memory+{}&-{alignment};\n", alignment - 1);
    }
    for string in data::pack(&layout.image) {
        code += &format!("unpack({string});\n");
    }
    if let Some((table, seed)) = layout.powers {
        code += &format!("fill_powers({origin}{table},{origin}{seed});\n");
    }
    if is_64_bit {
        for (string, digits) in data::pack_positions(&layout.address_positions) {
            code += &format!("relocate({string},{digits});\n");
        }
        code + "next_segment();"
    } else {
        code + &format!("top={};", layout.end.next_multiple_of(8))
    }
}
