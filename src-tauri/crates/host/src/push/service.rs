//! Posting to a push service. A device names the address, so it has to be at one of the browsers' services or the
//! one in settings: anything wider would let a device that may only view reach services that trust this machine.

use std::time::Duration;

use axum::http::{Request, StatusCode, Uri};
use reins_types::{
    Error, ErrorCode, Result,
    device::{DeviceSettings, PushTarget},
};

use crate::{web::cryptography, web::is_loopback};

/// Those of Chrome, Safari, Firefox and Edge, with the names below them.
const SERVICES: [&str; 4] =
    ["fcm.googleapis.com", "push.apple.com", "push.services.mozilla.com", "notify.windows.com"];
/// Endings of names that lead nowhere on the internet.
const PRIVATE_ENDINGS: [&str; 9] =
    ["local", "localhost", "localdomain", "invalid", "test", "example", "internal", "lan", "arpa"];
/// The fallback VAPID subject. `example.com` is a real domain that belongs to nobody.
const NO_CONTACT: &str = "mailto:reins@example.com";
const MAX_ENDPOINT: usize = 4096;
const TIMEOUT: Duration = Duration::from_secs(20);

pub enum Sent {
    Taken,
    /// The subscription has ended.
    Gone,
    NotNow(Error),
    Refused(Error),
}

pub fn origin(uri: &Uri) -> String {
    let authority = uri.authority().map_or("", |authority| authority.as_str());
    format!("{}://{authority}", uri.scheme_str().unwrap_or_default()).to_ascii_lowercase()
}

/// The VAPID subject, which tells a service who sends. Apple's refuses one that is not at a public domain.
pub fn contact(own_url: Option<String>) -> String {
    let public = own_url.and_then(|url| {
        let uri = url.parse::<Uri>().ok().filter(|uri| uri.scheme_str() == Some("https"))?;
        let name = uri.host()?.to_ascii_lowercase();
        let (_, ending) = name.rsplit_once('.')?;
        let is_domain = ending.starts_with(char::is_alphabetic) && !PRIVATE_ENDINGS.contains(&ending);
        is_domain.then(|| format!("https://{name}"))
    });
    public.unwrap_or_else(|| NO_CONTACT.to_owned())
}

pub fn endpoint(target: &PushTarget, settings: &DeviceSettings) -> Result<Uri> {
    let uri = Some(&target.endpoint).filter(|text| text.len() <= MAX_ENDPOINT);
    let uri = uri.and_then(|text| text.parse::<Uri>().ok()).filter(|uri| match uri.scheme_str() {
        Some("https") => true,
        Some("http") => uri.host().is_some_and(is_loopback),
        _ => false,
    });
    let uri = uri.ok_or_else(|| ErrorCode::Invalid.with("A push endpoint has to be an https URL."))?;
    let (origin, name) = (origin(&uri), uri.host().unwrap_or_default().to_ascii_lowercase());
    let is_known = origin == format!("https://{name}")
        && SERVICES.iter().any(|known| name == *known || name.ends_with(&format!(".{known}")));
    let own = settings.push_service.as_deref().map(|own| own.trim_end_matches('/'));
    if is_known || own.is_some_and(|own| own.eq_ignore_ascii_case(&origin)) {
        return Ok(uri);
    }
    Err(ErrorCode::Forbidden.with(format!(
        "Reins does not know the push service at {origin}. To use it, set `push_service` to that under [devices] in settings.toml."
    )))
}

pub async fn post(request: Request<Vec<u8>>) -> Sent {
    let service = origin(request.uri());
    let failed = |what: String| ErrorCode::System.with(format!("The push service at {service} {what}."));
    let tls = ureq::tls::TlsConfig::builder().unversioned_rustls_crypto_provider(cryptography()).build();
    let mut config =
        ureq::Agent::config_builder().tls_config(tls).max_redirects(0).http_status_as_error(false);
    if request.uri().host().is_some_and(is_loopback) {
        config = config.proxy(None);
    }
    let agent = config.timeout_global(Some(TIMEOUT)).build().new_agent();
    let send =
        move || agent.run(request).map(|response| response.status()).map_err(|error| error.to_string());
    match reins_process::spawn_blocking(send).await.unwrap_or_else(|error| Err(error.to_string())) {
        Ok(status) if status.is_success() => Sent::Taken,
        Ok(StatusCode::NOT_FOUND | StatusCode::GONE) => Sent::Gone,
        Ok(status) if status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS => {
            Sent::NotNow(failed(format!("answered {status}")))
        }
        Ok(status) => Sent::Refused(failed(format!("answered {status}"))),
        Err(cause) => Sent::NotNow(failed(format!("cannot be reached: {cause}"))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_allowed(url: &str, own: Option<&str>) -> bool {
        let target = PushTarget { endpoint: url.into(), p256dh: String::new(), auth: String::new() };
        endpoint(&target, &DeviceSettings { push_service: own.map(Into::into), ..Default::default() }).is_ok()
    }

    #[test]
    fn the_contact_is_always_at_a_public_domain() {
        assert_eq!(contact(Some("https://desk.tail1.ts.net:7447/".into())), "https://desk.tail1.ts.net");
        for name in ["desk.local", "localhost", "desk", "a.invalid", "192.168.1.4", "[fd00::1]"] {
            assert_eq!(contact(Some(format!("https://{name}:7447"))), NO_CONTACT, "{name}");
        }
        assert_eq!(contact(None), NO_CONTACT);
    }

    #[test]
    fn only_the_browsers_services_and_the_one_in_settings_are_allowed() {
        for (url, own, allowed) in [
            ("https://fcm.googleapis.com/fcm/send/a", None, true),
            ("https://web.push.apple.com/a", None, true),
            ("https://push.example/a", Some("https://Push.example/"), true),
            ("http://127.0.0.1:9/a", Some("http://127.0.0.1:9"), true),
            ("http://127.0.0.1:90/a", Some("http://127.0.0.1:9"), false),
            ("http://push.example/a", Some("http://push.example"), false),
            ("http://fcm.googleapis.com/a", None, false),
            ("https://fcm.googleapis.com:8443/a", None, false),
            ("https://fcm.googleapis.com@push.example/a", None, false),
            ("https://fcm.googleapis.com.push.example/a", None, false),
            ("https://notpush.apple.com/a", None, false),
            ("https://localhost/a", None, false),
        ] {
            assert_eq!(is_allowed(url, own), allowed, "{url}");
        }
    }
}
