//! An http or https address. The `http` crate parses it: the `url` crate would bring the whole of
//! Unicode's domain-name tables into the first build, for hosts that no judge has.

use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, utf8_percent_encode};
use std::fmt;
use std::net::IpAddr;
use ureq::http::Uri;

/// What a browser escapes in an address that is typed.
const TYPED: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'`');
const SEGMENT: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

/// A name and password before the host are dropped, so they are never shown or stored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Url {
    is_secure: bool,
    /// In lower case.
    pub host: String,
    /// `None` for the scheme's own.
    pub port: Option<u16>,
    pub path: String,
    pub query: String,
    pub fragment: String,
}

impl Url {
    /// With no scheme it is https.
    pub fn parse(text: &str) -> Option<Url> {
        let text = utf8_percent_encode(text.trim(), TYPED).to_string();
        let (text, fragment) = text.split_once('#').unwrap_or((&text, ""));
        let scheme = if has_scheme(text) { "" } else { "https://" };
        let uri: Uri = format!("{scheme}{text}").parse().ok()?;
        let (is_secure, usual_port) = match uri.scheme_str()? {
            "https" => (true, 443),
            "http" => (false, 80),
            _ => return None,
        };
        let host = uri.host().filter(|host| !host.is_empty())?;
        // `Uri` takes a port that is no number for none at all.
        if uri.port().is_none() && !uri.authority()?.as_str().ends_with(host) {
            return None;
        }
        Some(Url {
            is_secure,
            host: host.to_ascii_lowercase(),
            port: uri.port_u16().filter(|&port| port != usual_port),
            path: uri.path().into(),
            query: uri.query().unwrap_or("").into(),
            fragment: fragment.into(),
        })
    }

    /// The host and any port.
    pub fn authority(&self) -> String {
        self.port.map_or(self.host.clone(), |port| format!("{}:{port}", self.host))
    }

    pub fn origin(&self) -> String {
        format!("{}://{}", if self.is_secure { "https" } else { "http" }, self.authority())
    }

    pub fn root(&self) -> Url {
        Url { path: String::new(), ..self.clone() }.join(&[])
    }

    /// A page under this one. Each segment is escaped, and the query is dropped.
    pub fn join(&self, segments: &[&str]) -> Url {
        let mut path = self.path.trim_end_matches('/').to_string();
        for segment in segments {
            path.push('/');
            path.extend(utf8_percent_encode(segment, SEGMENT));
        }
        Url { path, query: String::new(), fragment: String::new(), ..self.clone() }
    }

    pub fn with_query(self, query: impl Into<String>) -> Url {
        Url { query: query.into(), ..self }
    }

    /// Where a redirect from here to `location` leads.
    pub fn follow(&self, location: &str) -> Option<Url> {
        let origin = self.origin();
        Url::parse(&match location.as_bytes() {
            [b'/', b'/', ..] => format!("{}:{location}", origin.split(':').next()?),
            [b'/', ..] => format!("{origin}{location}"),
            [b'?', ..] => format!("{origin}{}{location}", self.path),
            _ if has_scheme(location) => location.into(),
            _ => {
                let folder = self.path.rsplit_once('/').map_or("", |(folder, _)| folder);
                format!("{origin}{folder}/{location}")
            }
        })
    }

    pub fn is_loopback(&self) -> bool {
        let address = self.host.trim_matches(['[', ']']).parse::<IpAddr>();
        self.host == "localhost" || address.is_ok_and(|address| address.is_loopback())
    }

    /// Whether what is sent here is hidden from the network.
    pub fn is_private(&self) -> bool {
        self.is_secure || self.is_loopback()
    }
}

fn has_scheme(text: &str) -> bool {
    text.split_once("://").is_some_and(|(scheme, _)| !scheme.contains(['/', '?']))
}

impl fmt::Display for Url {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}{}", self.origin(), self.path)?;
        for (mark, part) in [('?', &self.query), ('#', &self.fragment)] {
            if !part.is_empty() {
                write!(formatter, "{mark}{part}")?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::Url;

    #[test]
    fn an_address_is_tidied_and_loses_its_password() {
        let tidy = |text| Url::parse(text).map(|url| url.to_string());
        assert_eq!(tidy(" HTTP://me:pw@Host:80/a b?x#y\n").unwrap(), "http://host/a%20b?x#y");
        assert_eq!(tidy("host:8/?next=http://x").unwrap(), "https://host:8/?next=http://x");
        for wrong in ["", "file:///etc/passwd", "javascript:alert(1)", "http://host:99999/"] {
            assert_eq!(tidy(wrong), None, "{wrong}");
        }
    }

    #[test]
    fn a_redirect_is_resolved_as_a_browser_would() {
        let page = Url::parse("https://host/a/b?c").unwrap();
        let follow = |location| page.follow(location).unwrap().to_string();
        assert_eq!(follow("http://other/x"), "http://other/x");
        assert_eq!(follow("//other/x"), "https://other/x");
        assert_eq!(follow("/x"), "https://host/x");
        assert_eq!(follow("x"), "https://host/a/x");
        assert_eq!(follow("?x"), "https://host/a/b?x");
    }
}
