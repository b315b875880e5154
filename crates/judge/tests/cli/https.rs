//! Submitting and importing over TLS, directly and through a proxy, all on loopback.
#![cfg(not(target_os = "macos"))]

use crate::import::without_cargo;
use crate::sandbox::{Sandbox, finish};
use crate::server::{Server, ok};
use crate::submit::Setup;
use rustls::crypto::ring;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use std::io::{self, BufRead, BufReader, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::process::Command;
use std::sync::{Arc, mpsc};
use std::thread;

const CERTIFICATE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/tls/certificate.pem");

/// The server, and its port.
#[allow(deprecated, reason = "it is the provider that the tool uses")]
fn tls_server() -> (Server, u16) {
    let certificate = CertificateDer::from_pem_file(CERTIFICATE).unwrap();
    let key = PrivateKeyDer::from_pem_slice(include_bytes!("../tls/key.pem")).unwrap();
    let config = ServerConfig::builder_with_provider(ring::default_provider().into());
    let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
    let config = Arc::new(config.with_single_cert(vec![certificate], key).unwrap());
    let server = Server::start_behind(move |stream| {
        StreamOwned::new(ServerConnection::new(config.clone()).unwrap(), stream)
    });
    let port = server.url.rsplit(':').next().unwrap().parse().unwrap();
    (server, port)
}

/// Tunnels every connection to `port`. Gives its own address, and the first line of each request.
fn proxy_to(port: u16) -> (String, mpsc::Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let (sender, requests) = mpsc::channel();
    thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let lines = BufReader::new(&client).lines().map(Result::unwrap);
            let head = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
            let _ = sender.send(head[0].clone());
            let server = TcpStream::connect(("127.0.0.1", port)).unwrap();
            client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
            for (from, to) in [(&client, &server), (&server, &client)] {
                let (mut from, mut to) = (from.try_clone().unwrap(), to.try_clone().unwrap());
                thread::spawn(move || {
                    let _ = io::copy(&mut from, &mut to);
                    to.shutdown(Shutdown::Write)
                });
            }
        }
    });
    (url, requests)
}

/// The tests' certificate is trusted, and `proxy` is the only proxy.
fn with_network(mut command: Command, proxy: &str) -> Command {
    for variable in ["ALL_PROXY", "HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY", "SSL_CERT_DIR"] {
        command.env_remove(variable).env_remove(variable.to_lowercase());
    }
    command.env("SSL_CERT_FILE", CERTIFICATE).env("HTTPS_PROXY", proxy);
    command
}

#[test]
fn a_submission_goes_over_tls_and_through_the_proxy_unless_the_judge_is_on_loopback() {
    let (server, port) = tls_server();
    let (proxy, tunnels) = proxy_to(port);
    let setup = Setup::with_server("submit-tls", "kattis", "HOST/problems/seven", server);
    let submit = |host: &str| {
        let account = format!("[user]\nusername: me\ntoken: s3cret\n[kattis]\nhostname: {host}");
        setup.sandbox.write("home/.kattisrc", account);
        finish(&mut with_network(setup.command(&["--yes"]), &proxy))
    };
    submit(&format!("localhost:{port}")).assert(0, &["https://localhost", "Accepted"]);
    assert!(tunnels.try_recv().is_err());

    // Only the proxy knows this name.
    submit("judge.test").assert(0, &["https://judge.test/submissions/77", "Accepted"]);
    assert_eq!(Vec::from_iter(tunnels.try_iter()), ["CONNECT judge.test:443 HTTP/1.1"; 3]);
    let sent = setup.server.requests("POST /submit");
    assert_eq!((sent.len(), sent[1].headers["host"].as_str()), (2, "judge.test"));
}

#[test]
fn a_certificate_that_is_not_trusted_or_is_for_another_host_is_refused() {
    let ((server, port), sandbox) = (tls_server(), Sandbox::new());
    let (proxy, _) = proxy_to(port);
    server.on("GET /problems/hi", [ok("<h1>Hi</h1><div class=problembody>")]);
    let import = |host: &str| {
        let url = format!("https://{host}:{port}/problems/hi");
        with_network(without_cargo(&sandbox, &["import", &url, "--judge", "kattis"]), &proxy)
    };
    finish(&mut import("127.0.0.1")).assert(2, &["cannot reach", "certificate"]);
    let no_authorities = sandbox.write("empty.pem", "").path("empty.pem");
    finish(import("localhost").env("SSL_CERT_FILE", no_authorities))
        .assert(2, &["cannot reach", "certificate"]);
    assert!(server.requests("").is_empty());
    finish(&mut import("localhost")).assert(0, &["Imported \"Hi\""]);
}
