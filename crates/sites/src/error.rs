//! What can go wrong between here and a judge.

use std::time::Duration;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// An account, a link or an id is missing or wrong, and the message says how to mend it.
    #[error("{0}")]
    Setup(String),
    #[error("cannot reach {url}: {cause}")]
    Unreachable { url: String, cause: String },
    /// The request may have been acted on.
    #[error("the request to {url} failed: {cause}")]
    Broken { url: String, cause: String },
    #[error("{url} answered with status {status}{}", after_colon(words))]
    Status { url: String, status: u16, words: String },
    #[error("cannot use the reply from {url}: {cause}")]
    Unexpected { url: String, cause: String },
    #[error("{url} redirects to {origin}, and your account goes only where its own settings say")]
    LeadsElsewhere { url: String, origin: String },
    #[error("the judge refused the submission{}", after_colon(words))]
    Refused { words: String },
    #[error("{cause}\nThe submission may have arrived. Look at {page} before you send it again.")]
    MayHaveArrived { cause: Box<Error>, page: String },
    #[error(
        "gave up waiting for the verdict after {:.0} s{}\nThe submission arrived; see {page}",
        waited.as_secs_f64(),
        fault.as_ref().map_or(String::new(), |fault| format!(": {fault}"))
    )]
    GaveUp { waited: Duration, fault: Option<Box<Error>>, page: String },
}

impl Error {
    /// Whether the judge is there and says no, so that asking again is unlikely to help.
    pub(crate) fn is_denial(&self) -> bool {
        matches!(self, Error::Status { status: 400..=404, .. } | Error::LeadsElsewhere { .. })
    }

    pub(crate) fn status(&self) -> Option<u16> {
        match self {
            Error::Status { status, .. } => Some(*status),
            _ => None,
        }
    }
}

fn after_colon(words: &str) -> String {
    if words.is_empty() { String::new() } else { format!(": {words}") }
}

pub type Result<T> = std::result::Result<T, Error>;
