//! Which judge a submission goes to, and which of its problems.

use crate::cli;
use crate::proof::destination::listed;
use anyhow::{Context, Result, bail, ensure};
use judge_project::Problem;
use judge_sites::{Language, Link, Profile, Profiles, Target};

pub struct Aim {
    pub profile: Profile,
    pub target: Target,
}

pub fn choose(problem: &Problem, arguments: &cli::Submit, profiles: &Profiles) -> Result<Aim> {
    let given = arguments.id.as_deref().map(str::trim);
    ensure!(given != Some(""), "--problem is empty");
    let given_link = given.filter(|given| given.contains("://"));
    let judge_at = |url: &str| profiles.named(Link::new(url, profiles, None)?.judge()?).ok();
    let listed = listed(problem, profiles);

    let wanted = arguments.making.judge.as_deref().map(|name| profiles.named(name)).transpose()?;
    let in_rust = listed.iter().find(|listing| listing.profile.language == Language::Rust);
    let profile = wanted
        .or_else(|| judge_at(given_link?))
        .or(in_rust.or(listed.first()).map(|listing| &listing.profile))
        .or_else(|| judge_at(problem.url.as_ref()?))
        .context(
            "the problem names no judge; give --judge NAME, of those that `judge judges` lists",
        )?;

    let listing = listed.iter().find(|listing| listing.profile.name == profile.name);
    // The manifest's own link counts for its host's judge, or for the only judge that it lists.
    let own = problem.url.as_deref().filter(|url| match judge_at(url) {
        Some(judge) => judge.name == profile.name,
        None => listing.is_some() && listed.len() == 1,
    });
    let url = given_link.or(listing.and_then(|listing| listing.url.as_deref())).or(own);
    let link = url.filter(|url| !url.trim().is_empty()).map(|url| {
        let link = Link::new(url, profiles, Some(profile));
        match link.with_context(|| format!("the link for {} is not http or https", profile.name))? {
            link if link.judge() == Some(&profile.name) => Ok(link),
            link => bail!("{link} is not a link to {}", profile.name),
        }
    });
    let target = Target {
        link: link.transpose()?,
        id: given.filter(|_| given_link.is_none()).map(String::from),
        contest: arguments.contest.clone(),
        title: problem.title.clone().unwrap_or_default(),
        language: profile.language,
    };
    Ok(Aim { profile: profile.clone(), target })
}
