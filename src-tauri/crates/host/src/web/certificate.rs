//! The certificate that devices are shown: the user's, read again at each handshake so that a renewal needs no
//! restart, or else one that is made once and kept.

use std::{
    fmt::Display,
    path::{Path, PathBuf},
    sync::Arc,
};

use parking_lot::Mutex;
use reins_store::{Db, Fact};
use reins_types::{Error, ErrorCode, Result};
use rustls::{
    ServerConfig,
    crypto::CryptoProvider,
    pki_types::{CertificateDer, PrivateKeyDer, ServerName, pem::PemObject},
    server::ParsedCertificate,
};
use sha2::{Digest, Sha256};

use crate::files;

const MAX_FILE: usize = 256 << 10;

/// A chain and its key, as PEM.
type Texts = (String, String);

pub struct Certificate {
    own: Option<OwnFiles>,
    loaded: Mutex<LoadedCertificate>,
}

pub struct OwnFiles {
    pub certificate: PathBuf,
    pub key: PathBuf,
    /// What it must be valid for.
    pub name: String,
}

struct LoadedCertificate {
    texts: Texts,
    config: Arc<ServerConfig>,
    fingerprint: String,
    /// What is wrong with the files now.
    problem: Option<String>,
}

impl Certificate {
    pub fn own(files: OwnFiles) -> Result<Self> {
        let loaded = files.load(files.read()?)?;
        Ok(Self { own: Some(files), loaded: Mutex::new(loaded) })
    }

    /// It is kept when the name changes, since a device accepted it by its fingerprint.
    pub fn generated(db: &Db, name: &str) -> Result<Self> {
        let failed =
            |cause: &dyn Display| ErrorCode::System.with(format!("Cannot make a certificate: {cause}."));
        let texts = match db.fact(Fact::Certificate)? {
            Some(texts) => texts,
            None => {
                let texts = generate(name).map_err(|error| failed(&error))?;
                db.set_fact(Fact::Certificate, &texts)?;
                texts
            }
        };
        let loaded = load(texts, None).map_err(|cause| failed(&cause))?;
        Ok(Self { own: None, loaded: Mutex::new(loaded) })
    }

    pub fn is_generated(&self) -> bool {
        self.own.is_none()
    }

    pub fn config(&self) -> Arc<ServerConfig> {
        self.current(|loaded| loaded.config.clone())
    }

    pub fn fingerprint(&self) -> String {
        self.current(|loaded| loaded.fingerprint.clone())
    }

    pub fn problem(&self) -> Option<String> {
        self.current(|loaded| loaded.problem.clone())
    }

    /// A renewal writes two files, and between the two the last good pair stays in use.
    fn current<T>(&self, take: impl FnOnce(&LoadedCertificate) -> T) -> T {
        let mut loaded = self.loaded.lock();
        let Some(files) = &self.own else { return take(&loaded) };
        let renewed = |texts| if texts == loaded.texts { Ok(None) } else { files.load(texts).map(Some) };
        match files.read().and_then(renewed) {
            Ok(Some(renewed)) => *loaded = renewed,
            Ok(None) => loaded.problem = None,
            Err(error) => {
                let problem = format!("{error} The last good certificate stays in use.");
                if loaded.problem.replace(problem.clone()).as_ref() != Some(&problem) {
                    tracing::warn!("{problem}");
                }
            }
        }
        take(&loaded)
    }
}

impl OwnFiles {
    fn read(&self) -> Result<Texts> {
        let read = |path: &Path| {
            let text = files::read_text(path, MAX_FILE);
            let text = text.map_err(|error| invalid(format!("Cannot read {}: {error}.", path.display())))?;
            Ok::<_, Error>(text.trim_start_matches('\u{feff}').to_owned())
        };
        Ok((read(&self.certificate)?, read(&self.key)?))
    }

    fn load(&self, texts: Texts) -> Result<LoadedCertificate> {
        let (certificate, key) = (self.certificate.display(), self.key.display());
        load(texts, Some(&self.name))
            .map_err(|cause| invalid(format!("Cannot use {certificate} with {key}: {cause}.")))
    }
}

#[expect(
    deprecated,
    reason = "ring has no post-quantum key exchange, and the provider that has is far larger"
)]
pub fn cryptography() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

fn invalid(message: String) -> Error {
    ErrorCode::Invalid.with(message)
}

fn load(texts: Texts, name: Option<&str>) -> Result<LoadedCertificate, String> {
    let chain: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(texts.0.as_bytes()).collect();
    let chain = chain.unwrap_or_default();
    let leaf = chain.first().ok_or("the first holds no PEM certificate")?;
    let parsed = ParsedCertificate::try_from(leaf).map_err(|_| "the certificate is malformed")?;
    let key = PrivateKeyDer::from_pem_slice(texts.1.as_bytes())
        .map_err(|_| "the second holds no PEM private key, or one with a passphrase")?;
    if let Some(name) = name
        && !ServerName::try_from(name)
            .is_ok_and(|it| rustls::client::verify_server_name(&parsed, &it).is_ok())
    {
        return Err(format!(
            "the certificate is not for {name}. Set `name` under [devices] to what it is for"
        ));
    }
    let pairs: Vec<_> = Sha256::digest(leaf).iter().map(|byte| format!("{byte:02X}")).collect();
    let config = ServerConfig::builder_with_provider(cryptography())
        .with_safe_default_protocol_versions()
        .and_then(|builder| builder.with_no_client_auth().with_single_cert(chain, key))
        .map_err(|error| match error {
            rustls::Error::InconsistentKeys(_) => "the key does not belong to the certificate".to_owned(),
            error => error.to_string(),
        })?;
    Ok(LoadedCertificate { texts, config: Arc::new(config), fingerprint: pairs.join(":"), problem: None })
}

fn generate(name: &str) -> Result<Texts, rcgen::Error> {
    let mut params = rcgen::CertificateParams::new([name.to_owned()])?;
    params.distinguished_name.push(rcgen::DnType::CommonName, "Reins");
    params.extended_key_usages.push(rcgen::ExtendedKeyUsagePurpose::ServerAuth);
    let key = rcgen::KeyPair::generate()?;
    Ok((params.self_signed(&key)?.pem(), key.serialize_pem()))
}
