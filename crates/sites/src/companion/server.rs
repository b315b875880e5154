//! Just enough HTTP to take one JSON post per connection, from the extension and not from web pages.
//! httparse reads the head. The small server crates put no bound on a request's time or headers.

use super::Page;
use crate::Error;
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

/// A problem, or why a request was refused.
type Arrival = Result<Page, String>;

/// Starts listening, and returns the port and the requests as they arrive.
pub fn listen(port: Option<u16>) -> Result<(u16, Receiver<Arrival>), Error> {
    let (port, listeners) = match port {
        Some(port) => bind(port).map_err(|error| format!("cannot listen on port {port}: {error}")),
        None => PORTS.into_iter().find_map(|port| bind(port).ok()).ok_or_else(|| {
            format!("the ports {PORTS:?} are all in use; add another to the extension and give it as --port")
        }),
    }
    .map_err(Error::Setup)?;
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
fn bind(port: u16) -> io::Result<(u16, Vec<TcpListener>)> {
    let ipv4 = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
    let port = ipv4.local_addr()?.port();
    match TcpListener::bind((Ipv6Addr::LOCALHOST, port)) {
        Ok(ipv6) => Ok((port, vec![ipv4, ipv6])),
        Err(error) if error.kind() == io::ErrorKind::AddrInUse => Err(error),
        Err(_no_ipv6_here) => Ok((port, vec![ipv4])),
    }
}

fn serve(stream: TcpStream, pages: &Sender<Arrival>) {
    let deadline = Instant::now() + PATIENCE;
    let mut connection = Connection { stream, deadline, received: Vec::new(), extension: None };
    match connection.read_page() {
        Ok(page) => {
            connection.respond("200 OK", "");
            if let Some(page) = page {
                let _ = pages.send(Ok(page));
            }
        }
        Err(Refusal(status, cause)) => {
            let _ = pages.send(Err(format!("{cause:.200}")));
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
    /// The request's origin, once it is known to be an extension.
    extension: Option<String>,
}

impl Connection {
    /// `None` if the browser only asks whether it may post.
    fn read_page(&mut self) -> Result<Option<Page>, Refusal> {
        let (start, length) = loop {
            self.read_more()?;
            let mut headers = [httparse::EMPTY_HEADER; 128];
            let mut request = httparse::Request::new(&mut headers);
            if let httparse::Status::Complete(start) =
                request.parse(&self.received).map_err(bad_request)?
            {
                self.extension = extension(&request)?;
                if request.method == Some("OPTIONS") {
                    return Ok(None);
                }
                let length = body_length(&request)?;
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
        if !page.is_known_by_something() {
            return Err(bad_request("its `url` is empty"));
        }
        Ok(Some(page))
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
        let mut head = format!(
            "HTTP/1.1 {status}\r\nContent-Type: text/plain\r\nContent-Length: {length}\r\nConnection: close"
        );
        if let Some(origin) = &self.extension {
            head += &format!(
                "\r\nAccess-Control-Allow-Origin: {origin}\r\nAccess-Control-Allow-Methods: POST\
                 \r\nAccess-Control-Allow-Headers: Content-Type\
                 \r\nAccess-Control-Allow-Credentials: true\
                 \r\nAccess-Control-Allow-Private-Network: true"
            );
        }
        let _ = self.stream.set_write_timeout(Some(PATIENCE));
        let _ = self.stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes());
        let _ = self.stream.shutdown(Shutdown::Write);
    }
}

fn header(request: &httparse::Request, name: &str) -> Option<String> {
    let header = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name))?;
    Some(String::from_utf8_lossy(header.value).trim().to_ascii_lowercase())
}

/// The extension that sent the request, if a browser did. Any web page can post to localhost, but
/// it cannot hide its origin, nor send JSON without first asking leave, which only extensions get.
fn extension(request: &httparse::Request) -> Result<Option<String>, Refusal> {
    let is_extension = |origin: &str| {
        origin.split_once("://").is_some_and(|(scheme, _)| scheme.ends_with("-extension"))
    };
    match header(request, "origin") {
        Some(origin) if !is_extension(&origin) => {
            Err(Refusal("403 Forbidden", format!("it comes from a web page ({origin})")))
        }
        origin => Ok(origin),
    }
}

/// The length of the body, if it may be read.
fn body_length(request: &httparse::Request) -> Result<usize, Refusal> {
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
