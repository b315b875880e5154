//! Reads YAML with every scalar as the text that is written, so that an answer `007` stays `007`.

use super::number;
use anyhow::{Context, Result, bail, ensure};
use serde_json::{Map, Value};
use std::collections::HashMap;
use std::path::Path;
use std::str::Chars;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

const DEEPEST: usize = 32;
/// Aliases of aliases can make a small file huge.
const MOST_ALIASED_BYTES: usize = 16 << 20;

/// A file that is missing or empty is null.
pub fn read(path: &Path) -> Result<Value> {
    if !path.exists() {
        return Ok(Value::Null);
    }
    let text = fs_err::read_to_string(path)?;
    let parser = Parser::new_from_str(text.trim_start_matches('\u{feff}'));
    let document = Reader { parser, anchors: HashMap::new(), aliased_bytes: 0 }.node(0)?;
    let document = document.unwrap_or_default();
    ensure!(document.is_object() || document.is_null(), "it must hold keys and their values");
    Ok(document)
}

struct Reader<'a> {
    parser: Parser<Chars<'a>>,
    anchors: HashMap<usize, Value>,
    aliased_bytes: usize,
}

impl Reader<'_> {
    /// `None` at the end of a list, a map or the file.
    fn node(&mut self, depth: usize) -> Result<Option<Value>> {
        ensure!(depth <= DEEPEST, "it nests more than {DEEPEST} deep");
        let (value, anchor) = match self.parser.next_token()?.0 {
            Event::StreamStart | Event::DocumentStart => return self.node(depth),
            Event::Scalar(text, TScalarStyle::Plain, anchor, _)
                if ["", "~", "null"].contains(&&*text) =>
            {
                (Value::Null, anchor)
            }
            Event::Scalar(text, _, anchor, _) => (text.into(), anchor),
            Event::SequenceStart(anchor, _) => (
                std::iter::from_fn(|| self.node(depth + 1).transpose()).collect::<Result<_>>()?,
                anchor,
            ),
            Event::MappingStart(anchor, _) => {
                let mut map = Map::new();
                while let Some(key) = self.node(depth + 1)? {
                    let key = key.as_str().context("a key must be text")?;
                    let value = self.node(depth + 1)?.unwrap_or_default();
                    ensure!(map.insert(key.into(), value).is_none(), "`{key}` is there twice");
                }
                (map.into(), anchor)
            }
            Event::Alias(anchor) => {
                let value = self.anchors.get(&anchor).cloned().unwrap_or_default();
                self.aliased_bytes += value.to_string().len();
                ensure!(
                    self.aliased_bytes <= MOST_ALIASED_BYTES,
                    "its aliases stand for over 16 MiB"
                );
                return Ok(Some(value));
            }
            _ => return Ok(None),
        };
        if anchor > 0 {
            self.anchors.insert(anchor, value.clone());
        }
        Ok(Some(value))
    }
}

/// Refuses a key that is not among the space-separated `known`.
pub fn allow_only(map: &Value, known: &str) -> Result<()> {
    let mut keys = map.as_object().into_iter().flat_map(Map::keys);
    match keys.find(|key| !known.split_whitespace().any(|known| known == *key)) {
        Some(key) => bail!("the key `{key}` is not supported"),
        None => Ok(()),
    }
}

pub fn optional_number(map: &Value, key: &str) -> Result<Option<f64>> {
    match &map[key] {
        Value::Null => Ok(None),
        Value::String(text) => number(key, text).map(Some),
        other => bail!("`{key}` must be a number, not {other}"),
    }
}

/// The items of a list, or the words of a text.
pub fn words(map: &Value, key: &str) -> Result<Vec<String>> {
    let words = match &map[key] {
        Value::Null => Some(Vec::new()),
        Value::String(text) => Some(text.split_whitespace().map(String::from).collect()),
        Value::Array(items) => items.iter().map(|item| item.as_str().map(String::from)).collect(),
        _ => None,
    };
    words.with_context(|| format!("`{key}` is supported only as a text or a list of texts"))
}
