//! The arguments of `stress`.

use clap::Args;
use judge_project::Settings;

#[derive(Args)]
pub struct Stress {
    /// The problem [default: the one whose folder this is]
    pub problem: Option<String>,
    /// How long to search
    #[arg(long, value_name = "S", default_value_t = 10.0, allow_negative_numbers = true)]
    pub seconds: f64,
    /// The first seed [default: a random one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Test this command in place of a problem's solution
    #[arg(long, value_name = "CMD", conflicts_with = "debug")]
    pub run: Option<String>,
    /// The command whose output is taken as right
    #[arg(long, value_name = "CMD")]
    pub reference: Option<String>,
    /// The command that prints an input, run as CMD SEED SIZE with SIZE from 1 to 100
    #[arg(long, value_name = "CMD")]
    pub generator: Option<String>,
    /// The command that accepts a valid input on stdin, with which any input can be shrunk
    #[arg(long = "validator", value_name = "CMD")]
    pub input_validator: Option<String>,
    #[command(flatten)]
    pub settings: Settings,
}
