//! A case, with the rules that it is judged by.

use crate::{Builder, Source};
use anyhow::Result;
use judge_harness::Case;
use judge_harness::internal::Rules;
use std::sync::Arc;

pub struct TestCase {
    pub case: Case,
    pub group: Option<String>,
    pub rules: Arc<Rules<Source>>,
}

impl TestCase {
    /// The rules of each of `cases`, with their referees built.
    pub fn build_rules(cases: &[TestCase], builder: &Builder) -> Result<Vec<Arc<Rules>>> {
        let mut built = Vec::new();
        for alike in cases.chunk_by(|a, b| Arc::ptr_eq(&a.rules, &b.rules)) {
            let rules = Arc::new(alike[0].rules.built(&|source| builder.helper(source))?);
            built.extend(alike.iter().map(|_| rules.clone()));
        }
        Ok(built)
    }
}
