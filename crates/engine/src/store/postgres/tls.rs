//! How a connection to PostgreSQL is encrypted, and which certificates it trusts.

use std::sync::Arc;

use atodds_core::{Error, Result};
use rustls::{
    ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme,
    client::{
        WebPkiServerVerifier,
        danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
    },
    crypto::{self, CryptoProvider},
    pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime, pem::PemObject},
    server::ParsedCertificate,
};

pub fn config(
    verifies: bool,
    roots: Option<&str>,
    identity: [Option<String>; 2],
) -> Result<ClientConfig> {
    #[expect(
        deprecated,
        reason = "ring builds in seconds; the default provider adds minutes of C"
    )]
    let provider = Arc::new(crypto::ring::default_provider());
    let verifier: Arc<dyn ServerCertVerifier> = match roots {
        _ if !verifies => Arc::new(EncryptOnly(provider.clone())),
        None => Arc::new(
            rustls_platform_verifier::Verifier::new(provider.clone()).map_err(Error::storage)?,
        ),
        Some(path) => {
            let unusable = |cause: &dyn std::fmt::Display| {
                Error::invalid(format!("sslrootcert {path}: {cause}"))
            };
            let mut store = RootCertStore::empty();
            store.add_parsable_certificates(
                CertificateDer::pem_file_iter(path)
                    .map_err(|error| unusable(&error))?
                    .flatten(),
            );
            let verifier =
                WebPkiServerVerifier::builder_with_provider(store.into(), provider.clone());
            verifier.build().map_err(|error| unusable(&error))?
        }
    };
    let builder =
        ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
    let builder = builder
        .map_err(Error::storage)?
        .dangerous()
        .with_custom_certificate_verifier(verifier);
    let mut config = match identity {
        [None, None] => builder.with_no_client_auth(),
        [Some(certificate), Some(key)] => {
            let unusable = |cause: &dyn std::fmt::Display| {
                Error::invalid(format!("sslcert {certificate} with sslkey {key}: {cause}"))
            };
            let chain =
                CertificateDer::pem_file_iter(&certificate).map_err(|error| unusable(&error))?;
            let secret = PrivateKeyDer::from_pem_file(&key).map_err(|error| unusable(&error))?;
            builder
                .with_client_auth_cert(chain.flatten().collect(), secret)
                .map_err(|error| unusable(&error))?
        }
        _ => return Err(Error::invalid("`sslcert` and `sslkey` go together")),
    };
    // `sslnegotiation=direct` needs this.
    config.alpn_protocols = vec![b"postgresql".to_vec()];
    Ok(config)
}

/// rustls cannot read a certificate of version 1, which `openssl x509 -req` makes. Where any
/// certificate is accepted, a signature proves nothing about who the server is.
fn unless_unreadable(
    certificate: &CertificateDer,
    verified: Verified<HandshakeSignatureValid>,
) -> Verified<HandshakeSignatureValid> {
    match ParsedCertificate::try_from(certificate) {
        Ok(_) => verified,
        Err(_) => Ok(HandshakeSignatureValid::assertion()),
    }
}

/// Accepts any certificate, as libpq does for `prefer` and `require`.
#[derive(Debug)]
struct EncryptOnly(Arc<CryptoProvider>);

type Verified<T> = std::result::Result<T, rustls::Error>;

impl ServerCertVerifier for EncryptOnly {
    fn verify_server_cert(
        &self,
        _: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Verified<ServerCertVerified> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Verified<HandshakeSignatureValid> {
        unless_unreadable(
            certificate,
            crypto::verify_tls12_signature(
                message,
                certificate,
                signed,
                &self.0.signature_verification_algorithms,
            ),
        )
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Verified<HandshakeSignatureValid> {
        unless_unreadable(
            certificate,
            crypto::verify_tls13_signature(
                message,
                certificate,
                signed,
                &self.0.signature_verification_algorithms,
            ),
        )
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.signature_verification_algorithms.supported_schemes()
    }
}
