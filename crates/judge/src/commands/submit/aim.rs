//! Which judge a submission goes to, and which of its problems.

use crate::{cli, problems};
use anyhow::{Context, Result, bail, ensure};
use judge_project::Problem;
use judge_sites::{Link, Profile, Profiles, Target};

pub struct Aim {
    pub profile: Profile,
    pub target: Target,
}

/// `--problem`, if it is a link and not an id.
pub fn given_link(arguments: &cli::Submit) -> Option<&str> {
    arguments.id.as_deref().map(str::trim).filter(|given| given.contains("://"))
}

pub fn choose(problem: &Problem, arguments: &cli::Submit, profiles: &Profiles) -> Result<Aim> {
    let given = arguments.id.as_deref().map(str::trim);
    ensure!(given != Some(""), "--problem is empty");
    let profile = problems::profile(problem)?;
    ensure!(
        problem.destination.judge.is_some(),
        "the problem names no judge; give --judge NAME, of those that `judge judges` lists"
    );
    let link = problem.destination.url.as_ref().map(|url| {
        let link = Link::new(url, profiles, Some(&profile));
        match link.with_context(|| format!("the link for {} is not http or https", profile.name))? {
            link if link.judge() == Some(&profile.name) => Ok(link),
            link => bail!("{link} is not a link to {}", profile.name),
        }
    });
    let target = Target {
        link: link.transpose()?,
        id: given.filter(|_| given_link(arguments).is_none()).map(String::from),
        contest: arguments.contest.clone(),
        title: problem.title.clone().unwrap_or_default(),
        language: profile.language,
    };
    Ok(Aim { profile, target })
}
