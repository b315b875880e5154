//! The files in which users keep their accounts. They hold secrets, so no error quotes them.

pub mod kattisrc;
pub mod netrc;

use crate::network::error::{Error, Result};
use std::io::ErrorKind;
use std::path::Path;

/// `None` if there is no such file.
fn read(path: &Path) -> Result<Option<String>> {
    match std::fs::read_to_string(path) {
        Ok(text) => Ok(Some(text.trim_start_matches('\u{feff}').into())),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(Error::Setup(format!("cannot read {}: {error}", path.display()))),
    }
}
