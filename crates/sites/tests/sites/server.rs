//! A stand-in for a judge, on loopback. The tests of the command line use it too.
#![allow(dead_code, reason = "each of the two suites uses a part")]

use std::collections::{HashMap, VecDeque};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

#[derive(Clone)]
pub enum Answer {
    /// A status, any header lines, and a body.
    Reply(u16, String, Vec<u8>),
    /// Sends these bytes as they are, and closes the connection.
    Raw(String),
    /// Reads the request, and closes the connection.
    HangUp,
    /// Reads the request, and says nothing until the client leaves.
    Stall,
}

pub fn ok(body: impl ToString) -> Answer {
    status(200, body)
}

pub fn status(status: u16, body: impl ToString) -> Answer {
    Answer::Reply(status, String::new(), body.to_string().into())
}

pub fn with_header(status: u16, header: &str) -> Answer {
    Answer::Reply(status, format!("{header}\r\n"), Vec::new())
}

#[derive(Clone)]
pub struct Request {
    /// Such as `GET /path?query`.
    pub line: String,
    /// By their names in lower case.
    pub headers: HashMap<String, String>,
    pub body: String,
}

impl Request {
    /// The value of a field of a multipart form.
    pub fn field(&self, name: &str) -> Option<&str> {
        let boundary = self.headers["content-type"].split_once("boundary=")?.1;
        let (_, part) = self.body.split_once(&format!("form-data; name=\"{name}\""))?;
        part.split_once("\r\n\r\n")?.1.split(&format!("\r\n--{boundary}")).next()
    }
}

#[derive(Default)]
struct Script {
    answers: HashMap<String, VecDeque<Answer>>,
    requests: Vec<Request>,
}

pub struct Server {
    /// Such as `http://127.0.0.1:40000`.
    pub url: String,
    script: Arc<Mutex<Script>>,
}

impl Server {
    pub fn start() -> Server {
        Server::start_behind(|stream| stream)
    }

    /// `wrap` can put TLS around each connection.
    pub fn start_behind<S: Read + Write + Send + 'static>(
        wrap: impl Fn(TcpStream) -> S + Send + 'static,
    ) -> Server {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let script = Arc::<Mutex<Script>>::default();
        let shared = script.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (stream, script) = (wrap(stream), shared.clone());
                thread::spawn(move || serve(stream, &script));
            }
        });
        Server { url, script }
    }

    /// Gives these answers in turn, and the last from then on. Any other request gets 404.
    pub fn on(&self, line: &str, answers: impl Into<VecDeque<Answer>>) -> &Self {
        self.script.lock().unwrap().answers.insert(line.into(), answers.into());
        self
    }

    /// The requests so far whose line starts so.
    pub fn requests(&self, start: &str) -> Vec<Request> {
        let script = self.script.lock().unwrap();
        script.requests.iter().filter(|request| request.line.starts_with(start)).cloned().collect()
    }
}

fn serve(stream: impl Read + Write, script: &Mutex<Script>) -> Option<()> {
    let mut reader = BufReader::new(stream);
    let mut lines = (&mut reader).lines().map_while(Result::ok);
    let line = lines.next()?.rsplit_once(' ')?.0.to_string();
    let headers: HashMap<String, String> = lines
        .map_while(|line| {
            line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.into()))
        })
        .collect();
    let length = headers.get("content-length").map_or(0, |length| length.parse().unwrap());
    let mut body = String::new();
    (&mut reader).take(length).read_to_string(&mut body).ok()?;

    let mut script = script.lock().unwrap();
    let answer = match script.answers.get_mut(&line) {
        Some(answers) if answers.len() > 1 => answers.pop_front()?,
        Some(answers) => answers[0].clone(),
        None => status(404, "Not Found"),
    };
    script.requests.push(Request { line, headers, body });
    drop(script);

    match answer {
        Answer::Reply(status, headers, body) => {
            let length = body.len();
            let head = format!(
                "HTTP/1.1 {status} X\r\n{headers}Content-Length: {length}\r\nConnection: close\r\n\r\n"
            );
            reader.get_mut().write_all(&[head.as_bytes(), &body].concat()).ok()
        }
        Answer::Raw(text) => reader.get_mut().write_all(text.as_bytes()).ok(),
        Answer::HangUp => None,
        Answer::Stall => reader.read(&mut [0]).ok().map(drop),
    }
}
