//! Seeded random input for everything here that reads text.

use std::time::SystemTime;

use reins_types::text::is_unseen;

use crate::{
    Link,
    address::RemoteUrl,
    failures::excerpt,
    quote::{as_shown, quote},
    reply::Reply,
};

const PIECES: &str = "https://|ssh://|github.com|/|:|@|\\|\"|-|..|issues/|12|`|```|<|<!--|-->|\n|\r|\r\n\r\n| |é|漢|\u{202e}|\
    \u{2028}|\x1b[31m|\x1b]|##[error]|2026-03-01T10:00:00Z |HTTP/1.1 200 OK\n|Retry-After: |18446744073709551615|{}";

fn texts() -> impl Iterator<Item = String> {
    let (pieces, mut random) = (Vec::from_iter(PIECES.split('|')), fastrand::Rng::with_seed(7));
    (0..20_000).map(move |_| (0..random.usize(..16)).map(|_| pieces[random.usize(..pieces.len())]).collect())
}

#[test]
fn whatever_is_quoted_stays_quoted_visible_and_free_of_mentions() {
    for text in texts() {
        for quoted in [quote(&as_shown(&text), 20), quote(&text, 1000), excerpt(&text, 1000)] {
            let is_ours = |line: &str| line.starts_with('>') || line == "(The rest is left out.)";
            assert!(quoted.lines().all(is_ours) && !quoted.contains(is_unseen), "{text:?}");
            assert!(!quoted.replace("\\\\", "").replace("\\@", "").contains('@'), "{text:?}");
        }
    }
}

#[test]
fn no_address_yields_a_name_that_could_leave_its_place_in_a_query() {
    for text in texts() {
        let text = [text.clone(), format!("https://github.com/{text}"), format!("git@{text}:a/b")];
        let remotes = text.iter().filter_map(|url| RemoteUrl::parse(url)?.repository());
        for repository in remotes.chain(text.iter().filter_map(|url| Some(Link::parse(url).ok()?.repository)))
        {
            for name in [repository.host, repository.owner, repository.name] {
                assert!(
                    !name.starts_with('-') && name != ".." && !name.contains(['"', '\\', '/', ' ']),
                    "{text:?}"
                );
            }
        }
    }
}

#[test]
fn a_reply_without_data_is_always_a_failure() {
    for text in texts() {
        if let Some(reply) = Reply::parse(format!("HTTP/1.1 200 OK\n{text}").as_bytes()) {
            assert!(reply.failure("github.com", SystemTime::UNIX_EPOCH).is_some(), "{text:?}");
            assert!(reply.hold(SystemTime::UNIX_EPOCH).is_none_or(|hold| hold.as_secs() <= 3600));
        }
    }
}
