//! What `gh api --include` prints, and what a failure of it means for the person.

use std::time::{Duration, SystemTime};

use reins_types::{Error, ErrorCode};
use serde_json::Value;

use crate::gh::unavailable;

/// What `gh` exits with when it has no token at all.
const NEEDS_SIGN_IN: i32 = 4;
/// GitHub asks for at least this long after a limit that names no time.
const LEAST_WAIT: Duration = Duration::from_secs(60);
/// A quota lasts an hour. Anything longer comes from a wrong clock.
const LONGEST_WAIT: Duration = Duration::from_secs(3600);
/// Once less than this part of the quota is left, the rest is kept for what the person asks for.
const RESERVE: u64 = 10;

pub(crate) struct Reply {
    status: u16,
    /// Their names are in lower case.
    headers: Vec<(String, String)>,
    /// Null unless it is JSON.
    pub body: Value,
}

impl Reply {
    /// `None`: no server answered.
    pub fn parse(printed: &[u8]) -> Option<Self> {
        let printed = String::from_utf8_lossy(printed);
        let (status, rest) = printed.strip_prefix("HTTP/")?.split_once('\n')?;
        let (headers, body) = rest.split_once("\r\n\r\n").unwrap_or(("", rest));
        let headers = headers.lines().filter_map(|line| line.split_once(": "));
        Some(Self {
            status: status.split(' ').nth(1)?.parse().ok()?,
            headers: headers.map(|(name, value)| (name.to_ascii_lowercase(), value.to_owned())).collect(),
            body: serde_json::from_str(body).unwrap_or_default(),
        })
    }

    /// How long to make no request that the person has not asked for.
    pub fn hold(&self, now: SystemTime) -> Option<Duration> {
        let (left, limit) = (self.number("x-ratelimit-remaining"), self.number("x-ratelimit-limit"));
        let is_low = left.is_some_and(|left| left <= limit.unwrap_or_default() / RESERVE);
        let now = now.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs();
        let reset =
            self.number("x-ratelimit-reset").filter(|_| is_low).map(|reset| reset.saturating_sub(now));
        let named = self.number("retry-after").or(reset).map(Duration::from_secs);
        let hold = if self.is_limited() { Some(named.unwrap_or_default().max(LEAST_WAIT)) } else { named };
        hold.map(|hold| hold.min(LONGEST_WAIT))
    }

    /// A failure of the whole request. Errors that come with data are for the caller to weigh.
    pub fn failure(&self, host: &str, now: SystemTime) -> Option<Error> {
        let said = self.body["message"].as_str().or(self.body["errors"][0]["message"].as_str());
        if self.is_limited() {
            let minutes = self.hold(now).unwrap_or_default().as_secs().div_ceil(60);
            let when = if minutes > 1 { format!("{minutes} minutes") } else { "a minute".to_owned() };
            let what = match self.number("x-ratelimit-remaining") {
                Some(0) => "Your GitHub account's quota of requests is spent",
                _ => "GitHub has had too many requests from your account at once",
            };
            return Some(unavailable(format!("{what}. Try again in {when}.")));
        }
        match (self.status, said) {
            (200, _) if self.body["data"].is_object() => None,
            (401, _) => Some(unavailable(format!("{host} refused the sign-in of `gh`. {}", sign_in(host)))),
            (500.., _) => {
                Some(unavailable(format!("{host} is failing (HTTP {}). Try again later.", self.status)))
            }
            (_, Some(said)) => Some(refused(said)),
            (status, None) => {
                Some(unavailable(format!("{host} did not answer as GitHub does (HTTP {status}).")))
            }
        }
    }

    /// A spent GraphQL quota comes with status 200, and the limit on bursts with 403 or 429.
    fn is_limited(&self) -> bool {
        let mut kinds =
            self.body["errors"].as_array().into_iter().flatten().filter_map(|it| it["type"].as_str());
        let says_so = self.body["message"].as_str().is_some_and(|said| said.contains("rate limit"));
        self.status == 429 || says_so || kinds.any(|kind| kind.starts_with("RATE_LIMIT"))
    }

    fn number(&self, header: &str) -> Option<u64> {
        self.headers.iter().find(|(name, _)| name == header)?.1.trim().parse().ok()
    }
}

/// For a `gh` that ended with this code, and no reply.
pub(crate) fn no_reply(host: &str, code: Option<i32>, stderr: &[u8]) -> Error {
    if code == Some(NEEDS_SIGN_IN) {
        return unavailable(format!("`gh` is not signed in to {host}. {}", sign_in(host)));
    }
    let said: String = String::from_utf8_lossy(stderr).trim().chars().take(2000).collect();
    unavailable(format!("Cannot reach {host}.\n{said}").trim_end())
}

pub(crate) fn refused(said: &str) -> Error {
    ErrorCode::Invalid.with(format!("GitHub says: {said}"))
}

fn sign_in(host: &str) -> String {
    format!("Run `gh auth login --hostname {host}`.")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The failure and the seconds of the hold, at 1,000 seconds past the epoch.
    fn judge(status: u16, headers: &[&str], body: &str) -> (Option<String>, Option<u64>) {
        let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
        let reply =
            Reply::parse(format!("HTTP/2.0 {status} Words\nDate: x\r\n{headers}\r\n{body}").as_bytes())
                .unwrap();
        let now = SystemTime::UNIX_EPOCH + Duration::from_secs(1000);
        (
            reply.failure("github.com", now).map(|error| error.message),
            reply.hold(now).map(|hold| hold.as_secs()),
        )
    }

    fn quota(left: &str) -> [&str; 3] {
        ["X-Ratelimit-Limit: 5000", "X-Ratelimit-Reset: 1600", left]
    }

    #[test]
    fn the_last_tenth_of_the_quota_is_left_to_the_person() {
        assert_eq!(judge(200, &quota("X-Ratelimit-Remaining: 501"), r#"{"data":{}}"#), (None, None));
        assert_eq!(judge(200, &quota("X-Ratelimit-Remaining: 500"), r#"{"data":{}}"#), (None, Some(600)));
    }

    #[test]
    fn each_limit_is_named_and_waited_out() {
        let spent = "Your GitHub account's quota of requests is spent. Try again in 10 minutes.";
        for kind in ["RATE_LIMITED", "RATE_LIMIT"] {
            let body = format!(r#"{{"errors":[{{"type":"{kind}","message":"Exceeded"}}]}}"#);
            assert_eq!(
                judge(200, &quota("X-Ratelimit-Remaining: 0"), &body),
                (Some(spent.into()), Some(600))
            );
        }
        let burst = r#"{"message":"You have exceeded a secondary rate limit."}"#;
        assert_eq!(judge(403, &["Retry-After: 90"], burst).1, Some(90));
        assert_eq!(judge(403, &quota("X-Ratelimit-Remaining: 4000"), burst).1, Some(60));
        assert_eq!(judge(429, &["Retry-After: 999999"], "").1, Some(3600));
    }

    #[test]
    fn other_failures_say_what_they_are() {
        for (status, body, expected) in [
            (401, r#"{"message":"Bad credentials"}"#, "refused the sign-in"),
            (403, r#"{"message":"Protected by SAML"}"#, "GitHub says: Protected by SAML"),
            (502, "<html>", "is failing (HTTP 502)"),
            (200, "<html>Sign in to the wifi", "did not answer as GitHub does"),
            (200, r#"{"errors":[{"message":"No such field"}]}"#, "GitHub says: No such field"),
        ] {
            let (failure, hold) = judge(status, &[], body);
            assert!(failure.as_ref().unwrap().contains(expected) && hold.is_none(), "{failure:?}");
        }
    }
}
