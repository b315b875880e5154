//! A problem's `[package.metadata.judge]` table.

use crate::settings::Settings;
use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

/// Where a problem can be submitted.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Listing {
    pub name: String,
    pub url: Option<String>,
}

pub struct Manifest {
    pub title: Option<String>,
    /// The page that it was imported from.
    pub url: Option<String>,
    pub judges: Vec<Listing>,
    pub settings: Settings,
}

impl Manifest {
    pub fn parse(table: &Value) -> Result<Self> {
        let mut table = table.as_object().context("it must be a table")?.clone();
        let (title, url) = (take(&mut table, "title")?, take(&mut table, "url")?);
        let judges = take(&mut table, "judges")?.unwrap_or_default();
        // One key at a time first, so that an error can name it.
        for (key, value) in &table {
            // Cargo hands over `nan` and `inf` as null, which would pass for a missing key.
            ensure!(!value.is_null(), "key `{key}`: expected a finite number");
            Settings::deserialize(json!({ key: value })).map_err(|error| {
                let cause = error.to_string();
                let own_keys = if cause.starts_with("unknown field") {
                    ", `title`, `url`, `judges`"
                } else {
                    ""
                };
                anyhow!("key `{key}`: {cause}{own_keys}")
            })?;
        }
        Ok(Manifest { title, url, judges, settings: serde_json::from_value(table.into())? })
    }
}

fn take<T: DeserializeOwned>(table: &mut Map<String, Value>, key: &str) -> Result<Option<T>> {
    table
        .remove(key)
        .map(serde_json::from_value)
        .transpose()
        .with_context(|| format!("key `{key}`"))
}
