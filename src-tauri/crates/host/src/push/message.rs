//! One push message: encrypted for its device (RFC 8291), and signed with the host's own key (VAPID, RFC 8292).

use std::time::Duration;

use axum::http::{HeaderValue, Request, Uri, header};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD as BASE64};
use reins_store::{Db, Fact};
use reins_types::{Error, ErrorCode, Result, device::PushTarget, session::Timestamp};
use ring::{
    rand::SystemRandom,
    signature::{ECDSA_P256_SHA256_FIXED_SIGNING as ES256, EcdsaKeyPair, KeyPair},
};
use serde_json::json;
use web_push_native::{Auth, WebPushBuilder, p256::PublicKey};

/// How long a push service keeps a message for a phone that is off, and how long its signature counts.
const LIFETIME: Duration = Duration::from_secs(4 * 3600);

pub fn recipient(target: &PushTarget, endpoint: Uri) -> Result<WebPushBuilder> {
    let decode = |text: &str| BASE64.decode(text.trim_end_matches('=')).ok();
    let key = decode(&target.p256dh).and_then(|bytes| PublicKey::from_sec1_bytes(&bytes).ok());
    let auth = decode(&target.auth).and_then(|bytes| <[u8; 16]>::try_from(bytes).ok());
    let (key, auth) = key
        .zip(auth)
        .ok_or_else(|| ErrorCode::Invalid.with("The push subscription's keys are malformed."))?;
    Ok(WebPushBuilder::new(endpoint, key, Auth::from(auth)).with_valid_duration(LIFETIME))
}

/// The library's own signing would bring in RSA and several more curves, for one signature that ring can make.
pub struct Signer(EcdsaKeyPair);

impl Signer {
    /// The key is made once, since every subscription is bound to it.
    pub fn of(db: &Db) -> Result<Self> {
        let random = SystemRandom::new();
        let stored: Vec<u8> = match db.fact(Fact::PushKey)? {
            Some(stored) => stored,
            None => {
                let made = EcdsaKeyPair::generate_pkcs8(&ES256, &random).map_err(failed)?.as_ref().to_vec();
                db.set_fact(Fact::PushKey, &made)?;
                made
            }
        };
        EcdsaKeyPair::from_pkcs8(&ES256, &stored, &random).map(Self).map_err(failed)
    }

    pub fn public_key(&self) -> String {
        BASE64.encode(self.0.public_key())
    }

    pub fn request(
        &self,
        recipient: &WebPushBuilder,
        text: String,
        contact: &str,
        now: Timestamp,
    ) -> Result<Request<Vec<u8>>> {
        let mut request = recipient.build(text).map_err(failed)?;
        let expires = now.unsigned_abs() / 1000 + LIFETIME.as_secs();
        let claims = json!({ "aud": super::service::origin(request.uri()), "exp": expires, "sub": contact });
        let signed =
            [json!({ "typ": "JWT", "alg": "ES256" }), claims].map(|it| BASE64.encode(it.to_string()));
        let signed = signed.join(".");
        let signature = BASE64.encode(self.0.sign(&SystemRandom::new(), signed.as_bytes()).map_err(failed)?);
        let vapid = format!("vapid t={signed}.{signature}, k={}", self.public_key());
        request.headers_mut().insert(header::AUTHORIZATION, vapid.parse().map_err(failed)?);
        // With a lower urgency, a sleeping phone may get the message only when it next wakes.
        request.headers_mut().insert("urgency", HeaderValue::from_static("high"));
        Ok(request)
    }
}

fn failed(cause: impl std::fmt::Display) -> Error {
    ErrorCode::System.with(format!("Cannot prepare a push message: {cause}."))
}
