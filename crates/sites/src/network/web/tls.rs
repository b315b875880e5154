//! Certificates are checked against the system's own, as a contest often has a private authority.

use ureq::tls::{RootCerts, TlsConfig};

#[cfg(target_os = "macos")]
pub fn config() -> TlsConfig {
    TlsConfig::builder()
        .provider(ureq::tls::TlsProvider::NativeTls)
        .root_certs(RootCerts::PlatformVerifier)
        .build()
}

#[cfg(not(target_os = "macos"))]
#[allow(deprecated, reason = "ring lacks only post-quantum key exchange; see Cargo.toml")]
pub fn config() -> TlsConfig {
    // They are over a hundred files, so all clients share one reading.
    static ROOTS: std::sync::LazyLock<RootCerts> = std::sync::LazyLock::new(|| {
        let roots = rustls_native_certs::load_native_certs().certs;
        roots.iter().map(|root| ureq::tls::Certificate::from_der(root).to_owned()).into()
    });
    TlsConfig::builder()
        .unversioned_rustls_crypto_provider(rustls::crypto::ring::default_provider().into())
        .root_certs(ROOTS.clone())
        .build()
}

/// The system's TLS does not tell, so such an error counts as any other broken connection.
#[cfg(target_os = "macos")]
pub fn is_bad_certificate(_error: &std::io::Error) -> bool {
    false
}

/// Whether the handshake failed on the server's certificate, and so before any request was sent.
#[cfg(not(target_os = "macos"))]
pub fn is_bad_certificate(error: &std::io::Error) -> bool {
    let cause = error.get_ref().and_then(|cause| cause.downcast_ref());
    matches!(cause, Some(rustls::Error::InvalidCertificate(_)))
}
