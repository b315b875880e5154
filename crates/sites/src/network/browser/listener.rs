//! Just enough of an HTTP server for browser extensions: on loopback, one request to a connection,
//! and none from web pages. The small server crates put no bound on a request's time or headers.

use std::collections::HashMap;
use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, Shutdown, TcpListener, TcpStream};
use std::thread;
use std::time::{Duration, Instant};

/// Roomy, because the browser sends every cookie that it has for localhost.
const LARGEST_HEAD: usize = 256 << 10;
/// For a whole request. Competitive Companion itself gives up after half a second.
const TIMEOUT: Duration = Duration::from_secs(5);

pub struct Refusal {
    /// Such as `403 Forbidden`.
    status: &'static str,
    pub cause: String,
}

impl Refusal {
    pub fn new(status: &'static str, cause: impl ToString) -> Refusal {
        Refusal { status, cause: cause.to_string() }
    }

    pub fn bad_request(cause: impl ToString) -> Refusal {
        Refusal::new("400 Bad Request", cause)
    }
}

/// Calls `serve` for each connection, on a thread of its own, until the process ends. Returns the
/// port, which the system chooses if `port` is 0.
pub fn listen(port: u16, serve: impl Fn(Connection) + Clone + Send + 'static) -> io::Result<u16> {
    let ipv4 = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
    let port = ipv4.local_addr()?.port();
    // `localhost` may mean either address, so a port counts as free only if it is free on both.
    let listeners = match TcpListener::bind((Ipv6Addr::LOCALHOST, port)) {
        Ok(ipv6) => vec![ipv4, ipv6],
        Err(error) if error.kind() == io::ErrorKind::AddrInUse => return Err(error),
        Err(_no_ipv6_here) => vec![ipv4],
    };
    for listener in listeners {
        let serve = serve.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let serve = serve.clone();
                let _ = thread::Builder::new().spawn(move || serve(Connection::new(stream)));
            }
        });
    }
    Ok(port)
}

/// The part of a request that comes before its body.
pub struct Head {
    pub method: String,
    pub path: String,
    /// Names and values, both in lower case.
    headers: HashMap<String, String>,
}

impl Head {
    fn new(request: &httparse::Request) -> Head {
        let headers = request.headers.iter().map(|header| {
            let value = String::from_utf8_lossy(header.value);
            (header.name.to_ascii_lowercase(), value.trim().to_ascii_lowercase())
        });
        Head {
            method: request.method.unwrap_or_default().into(),
            path: request.path.unwrap_or_default().into(),
            headers: headers.collect(),
        }
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(String::as_str)
    }
}

pub struct Connection {
    stream: TcpStream,
    deadline: Instant,
    /// What has been received and not yet used.
    unread: Vec<u8>,
    /// The request's origin, once it is known to be an extension.
    extension: Option<String>,
}

impl Connection {
    fn new(stream: TcpStream) -> Connection {
        Connection {
            stream,
            deadline: Instant::now() + TIMEOUT,
            unread: Vec::new(),
            extension: None,
        }
    }

    /// Refuses a request whose origin is a web page. Any page can make a request to localhost, but
    /// to send JSON or a header of its own it must name its origin first, in a CORS preflight.
    ///
    /// `None` for an extension's preflight, which is answered here.
    pub fn read_head(&mut self) -> Result<Option<Head>, Refusal> {
        let (head, length) = loop {
            self.read_more()?;
            let mut headers = [httparse::EMPTY_HEADER; 128];
            let mut request = httparse::Request::new(&mut headers);
            match request.parse(&self.unread).map_err(Refusal::bad_request)? {
                httparse::Status::Complete(length) => break (Head::new(&request), length),
                httparse::Status::Partial if self.unread.len() > LARGEST_HEAD => {
                    let cause = format!("its headers are over {} KiB", LARGEST_HEAD >> 10);
                    return Err(Refusal::new("431 Request Header Fields Too Large", cause));
                }
                httparse::Status::Partial => {}
            }
        };
        self.unread.drain(..length);
        if let Some(origin) = head.header("origin") {
            if !origin.split_once("://").is_some_and(|(scheme, _)| scheme.ends_with("-extension")) {
                let cause = format!("it comes from a web page ({origin})");
                return Err(Refusal::new("403 Forbidden", cause));
            }
            self.extension = Some(origin.into());
        }
        if head.method == "OPTIONS" {
            self.respond("200 OK", "text/plain", "");
            return Ok(None);
        }
        Ok(Some(head))
    }

    pub fn read_body(&mut self, head: &Head, length: usize) -> Result<&[u8], Refusal> {
        if head.header("expect").is_some() {
            let _ = self.stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n");
        }
        while self.unread.len() < length {
            self.read_more()?;
        }
        Ok(&self.unread[..length])
    }

    fn read_more(&mut self) -> Result<(), Refusal> {
        let time_left = self.deadline.saturating_duration_since(Instant::now());
        let mut buffer = [0; 1 << 16];
        let timeout = self.stream.set_read_timeout(Some(time_left));
        match timeout.and_then(|()| self.stream.read(&mut buffer)) {
            Ok(0) => return Err(Refusal::bad_request("it ended early")),
            Ok(count) => self.unread.extend(&buffer[..count]),
            Err(_) => {
                let cause = format!("it stalled, and was not whole after {TIMEOUT:?}");
                return Err(Refusal::new("408 Request Timeout", cause));
            }
        }
        Ok(())
    }

    pub fn respond(&mut self, status: &str, content_type: &str, body: &str) {
        let mut head = format!(
            "HTTP/1.1 {status}\r\nContent-Type: {content_type}\r\nContent-Length: {}\
             \r\nCache-Control: no-store\r\nConnection: close",
            body.len()
        );
        if let Some(origin) = &self.extension {
            head += &format!(
                "\r\nAccess-Control-Allow-Origin: {origin}\
                 \r\nAccess-Control-Allow-Methods: GET, POST\
                 \r\nAccess-Control-Allow-Headers: Content-Type, cph-submit\
                 \r\nAccess-Control-Allow-Credentials: true\
                 \r\nAccess-Control-Allow-Private-Network: true"
            );
        }
        let _ = self.stream.set_write_timeout(Some(TIMEOUT));
        let _ = self.stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes());
        let _ = self.stream.shutdown(Shutdown::Write);
    }

    pub fn refuse(mut self, Refusal { status, cause }: Refusal) {
        self.respond(status, "text/plain", &format!("{cause}\n"));
        // Closing with the body unread would reset the connection and lose the answer.
        self.deadline = Instant::now() + Duration::from_secs(1);
        while self.read_more().is_ok() {
            self.unread.clear();
        }
    }
}
