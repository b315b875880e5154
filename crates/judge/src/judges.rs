//! What each online judge accepts. docs/submitting.md says which figures are unconfirmed.

pub struct OnlineJudge {
    pub name: &'static str,
    /// The site's domain, subdomains included.
    pub domain: Option<&'static str>,
    /// `None` if it takes no Rust.
    pub profile: Option<Profile>,
}

#[derive(Clone, Copy)]
pub struct Profile {
    pub rustc: Option<&'static str>,
    /// A file must work in all of these.
    pub editions: &'static [u16],
    /// Names and versions.
    pub crates: &'static [(&'static str, &'static str)],
    pub source_bytes: usize,
}

/// For a problem that names no judge.
pub const DEFAULT: Profile =
    Profile { rustc: None, editions: &[2021], crates: &[], source_bytes: 64 << 10 };

const fn takes(
    rustc: Option<&'static str>,
    editions: &'static [u16],
    source_bytes: usize,
) -> Profile {
    Profile { rustc, editions, crates: &[], source_bytes }
}

const fn judge(
    name: &'static str,
    domain: Option<&'static str>,
    profile: Option<Profile>,
) -> OnlineJudge {
    OnlineJudge { name, domain, profile }
}

const ATCODER: Profile = Profile {
    crates: &[("proconio", "0.5.0"), ("itertools", "0.14.0")],
    ..takes(Some("1.89"), &[2024], 512 << 10)
};

#[rustfmt::skip]
pub static JUDGES: [OnlineJudge; 7] = [
    judge("kattis",     Some("kattis.com"),      Some(takes(Some("1.85"), &[2021], 128 << 10))),
    judge("aizu",       Some("u-aizu.ac.jp"),    Some(takes(Some("1.79"), &[2015, 2018, 2021], 64 << 10))),
    judge("atcoder",    Some("atcoder.jp"),      Some(ATCODER)),
    judge("codeforces", Some("codeforces.com"),  Some(takes(Some("1.89"), &[2024], 64_000))),
    judge("domjudge",   None,                    Some(takes(None, &[2015], 256 << 10))),
    judge("uva",        Some("onlinejudge.org"), None),
    judge("poj",        Some("poj.org"),         None),
];

pub fn named(name: &str) -> Option<&'static OnlineJudge> {
    JUDGES.iter().find(|judge| judge.name.eq_ignore_ascii_case(name))
}

pub fn at_host(host: &str) -> Option<&'static OnlineJudge> {
    let serves = |domain: &str| host == domain || host.ends_with(&format!(".{domain}"));
    JUDGES.iter().find(|judge| judge.domain.is_some_and(serves))
}
