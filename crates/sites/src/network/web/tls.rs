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
    let roots = rustls_native_certs::load_native_certs().certs;
    let roots = roots.iter().map(|root| ureq::tls::Certificate::from_der(root).to_owned());
    TlsConfig::builder()
        .unversioned_rustls_crypto_provider(rustls::crypto::ring::default_provider().into())
        .root_certs(RootCerts::from(roots))
        .build()
}
