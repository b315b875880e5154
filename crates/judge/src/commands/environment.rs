//! The user's home and variables, with the timeouts that the flags give.

use crate::cli::Network;
use anyhow::Result;
use judge_project::positive;
use judge_sites::Environment;
use std::time::Duration;

/// `wait` is `--wait`, for the command that has it.
pub fn of(network: &Network, wait: Option<f64>) -> Result<Environment> {
    let mut environment = Environment::current();
    set(&mut environment.timeouts.request, "--request-timeout", network.request_timeout)?;
    set(&mut environment.timeouts.verdict, "--wait", wait)?;
    Ok(environment)
}

fn set(time: &mut Duration, flag: &str, seconds: Option<f64>) -> Result<()> {
    if let Some(seconds) = seconds {
        *time = Duration::from_secs_f64(positive(flag, seconds)?);
    }
    Ok(())
}
