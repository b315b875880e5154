//! Just enough HTTP to take one JSON post per connection, from the extension and not from web pages.

use super::Page;
use crate::terminal;
use anyhow::{Context, Result};
use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, Shutdown, TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

/// The extension posts to all of these.
const PORTS: [u16; 7] = [1327, 4244, 6174, 10042, 10043, 10045, 27121];
const LARGEST_BODY: usize = 64 << 20;
/// Roomy, because the browser sends every cookie that it has for localhost.
const LARGEST_HEAD: usize = 256 << 10;
/// For a whole request. The extension itself gives up after half a second.
const PATIENCE: Duration = Duration::from_secs(5);

/// An HTTP status line and the reason for it.
struct Refusal(&'static str, String);

fn bad_request(cause: impl ToString) -> Refusal {
    Refusal("400 Bad Request", cause.to_string())
}

/// Starts listening, and returns the port and the problems as they arrive.
pub fn listen(port: Option<u16>) -> Result<(u16, Receiver<Page>)> {
    let listeners = match port {
        Some(port) => bind(port).with_context(|| format!("cannot listen on port {port}"))?,
        None => PORTS.into_iter().find_map(|port| bind(port).ok()).with_context(|| {
            format!("the ports {PORTS:?} are all in use; add another to the extension and give it as --port")
        })?,
    };
    let port = listeners[0].local_addr()?.port();
    let (pages, arrivals) = mpsc::channel();
    for listener in listeners {
        let pages = pages.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let pages = pages.clone();
                let _ = thread::Builder::new().spawn(move || serve(stream, &pages));
            }
        });
    }
    Ok((port, arrivals))
}

/// `localhost` may mean either address, so a port counts as free only if it is free on both.
fn bind(port: u16) -> io::Result<Vec<TcpListener>> {
    let ipv4 = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
    match TcpListener::bind((Ipv6Addr::LOCALHOST, ipv4.local_addr()?.port())) {
        Ok(ipv6) => Ok(vec![ipv4, ipv6]),
        Err(error) if error.kind() == io::ErrorKind::AddrInUse => Err(error),
        Err(_no_ipv6_here) => Ok(vec![ipv4]),
    }
}

fn serve(stream: TcpStream, pages: &Sender<Page>) {
    let mut connection =
        Connection { stream, deadline: Instant::now() + PATIENCE, received: Vec::new() };
    match connection.read_page() {
        Ok(page) => {
            connection.respond("200 OK", "");
            let _ = pages.send(page);
        }
        Err(Refusal(status, cause)) => {
            terminal::warn(&format!("refused a request: {cause:.200}"));
            connection.respond(status, &format!("{cause}\n"));
            // Closing with the body unread would reset the connection and lose the answer.
            connection.deadline = Instant::now() + Duration::from_secs(1);
            while connection.read_more().is_ok() {
                connection.received.clear();
            }
        }
    }
}

struct Connection {
    stream: TcpStream,
    deadline: Instant,
    received: Vec<u8>,
}

impl Connection {
    fn read_page(&mut self) -> Result<Page, Refusal> {
        let (start, length) = loop {
            self.read_more()?;
            let mut headers = [httparse::EMPTY_HEADER; 128];
            let mut request = httparse::Request::new(&mut headers);
            if let httparse::Status::Complete(start) =
                request.parse(&self.received).map_err(bad_request)?
            {
                let length = admit(&request)?;
                if header(&request, "expect").is_some() {
                    let _ = self.stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n");
                }
                break (start, length);
            }
            if self.received.len() > LARGEST_HEAD {
                return Err(Refusal(
                    "431 Request Header Fields Too Large",
                    "its headers are over 256 KiB".into(),
                ));
            }
        };
        while self.received.len() < start + length {
            self.read_more()?;
        }
        let page: Page = serde_json::from_slice(&self.received[start..start + length])
            .map_err(|error| bad_request(format!("its JSON is not a problem: {error}")))?;
        if page.url.trim().is_empty() {
            return Err(bad_request("its `url` is empty"));
        }
        Ok(page)
    }

    fn read_more(&mut self) -> Result<(), Refusal> {
        let left = self.deadline.saturating_duration_since(Instant::now());
        let mut buffer = [0; 1 << 16];
        match self.stream.set_read_timeout(Some(left)).and_then(|()| self.stream.read(&mut buffer))
        {
            Ok(0) => return Err(bad_request("it ended early")),
            Ok(count) => self.received.extend(&buffer[..count]),
            Err(_) => {
                return Err(Refusal(
                    "408 Request Timeout",
                    format!("it stalled, and was not whole after {PATIENCE:?}"),
                ));
            }
        }
        Ok(())
    }

    fn respond(&mut self, status: &str, body: &str) {
        let length = body.len();
        let head = format!(
            "HTTP/1.1 {status}\r\nContent-Type: text/plain\r\nContent-Length: {length}\r\nConnection: close"
        );
        let _ = self.stream.set_write_timeout(Some(PATIENCE));
        let _ = self.stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes());
        let _ = self.stream.shutdown(Shutdown::Write);
    }
}

fn header(request: &httparse::Request, name: &str) -> Option<String> {
    let header = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name))?;
    Some(String::from_utf8_lossy(header.value).trim().to_ascii_lowercase())
}

/// The length of the body, if the request may be read. Any web page can post to localhost, but it
/// cannot hide its origin, nor send JSON without first asking leave, which is never given.
fn admit(request: &httparse::Request) -> Result<usize, Refusal> {
    let is_extension = |origin: &String| {
        origin.split_once("://").is_some_and(|(scheme, _)| scheme.ends_with("-extension"))
    };
    if let Some(origin) = header(request, "origin").filter(|origin| !is_extension(origin)) {
        return Err(Refusal("403 Forbidden", format!("it comes from a web page ({origin})")));
    }
    if request.method != Some("POST") {
        return Err(Refusal("405 Method Not Allowed", "it is not a POST".into()));
    }
    let content_type = header(request, "content-type").unwrap_or_default();
    if content_type.split(';').next().map(str::trim) != Some("application/json") {
        return Err(Refusal(
            "415 Unsupported Media Type",
            "its content type is not application/json".into(),
        ));
    }
    match header(request, "content-length").and_then(|length| length.parse().ok()) {
        None => Err(Refusal("411 Length Required", "it has no Content-Length".into())),
        Some(length @ ..=LARGEST_BODY) => Ok(length),
        Some(_) => {
            Err(Refusal("413 Content Too Large", "its body is over the limit of 64 MiB".into()))
        }
    }
}
