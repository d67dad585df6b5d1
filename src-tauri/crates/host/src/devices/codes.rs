//! The one pairing code that may be open. It works once, for a few minutes, and is kept only in memory.

use std::{collections::HashMap, net::IpAddr};

use axum::http::StatusCode;
use reins_types::{
    Result,
    device::{DeviceAccess, DeviceId},
    session::Timestamp,
};
use subtle::ConstantTimeEq;

use super::random;
use crate::refusals::Refusal;

/// Crockford's base 32, which has no letters that look like digits.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
/// The characters in a code, of five bits each.
const LETTERS: usize = 10;
/// The most wrong codes from one address in one minute.
const MAX_MISSES: u32 = 10;
const MAX_ADDRESSES: usize = 1024;
const MINUTE: Timestamp = 60_000;

const fn refusal(what: &'static str, message: &'static str) -> Refusal {
    Refusal { status: StatusCode::UNAUTHORIZED, what, message }
}
const WRONG: Refusal = refusal("a wrong pairing code", "That code is wrong. Check it, or make a new one.");
const USED: Refusal = refusal("a used pairing code", "That code has been used. Make a new one.");
const EXPIRED: Refusal = refusal("an expired pairing code", "That code has expired. Make a new one.");
const FLOOD: Refusal = Refusal {
    status: StatusCode::TOO_MANY_REQUESTS,
    what: "a flood of pairing attempts",
    message: "Too many wrong codes. Wait a minute, or make a new one.",
};

/// The device id and access that a pairing code grants.
#[derive(Clone, Debug, PartialEq)]
pub struct Offer {
    pub device: DeviceId,
    pub access: DeviceAccess,
    pub expires: Timestamp,
}

#[derive(Default)]
pub struct Codes {
    /// The newest code, which is remembered after its end so that a late device is told why.
    newest: Option<(String, Result<Offer, Refusal>)>,
    misses: HashMap<IpAddr, u32>,
    misses_since: Timestamp,
}

impl Codes {
    /// Makes a new code, which replaces the last. Returns it as it is shown to people.
    pub fn issue(&mut self, offer: Offer) -> Result<String> {
        let letters = random::<LETTERS>()?.map(|byte| char::from(ALPHABET[usize::from(byte % 32)]));
        let code = String::from_iter(letters);
        let (first, second) = code.split_at(LETTERS / 2);
        let shown = format!("{first}-{second}");
        self.newest = Some((code, Ok(offer)));
        self.misses.clear();
        Ok(shown)
    }

    pub fn open(&self) -> Option<&Offer> {
        self.newest.as_ref()?.1.as_ref().ok()
    }

    pub fn expire(&mut self, device: &str) {
        if let Some((_, offer)) = &mut self.newest
            && offer.as_ref().is_ok_and(|offer| offer.device == device)
        {
            *offer = Err(EXPIRED);
        }
    }

    pub fn redeem(&mut self, typed: &str, peer: IpAddr, now: Timestamp) -> Result<Offer, Refusal> {
        if now.abs_diff(self.misses_since) >= MINUTE.unsigned_abs() {
            (self.misses, self.misses_since) = (HashMap::new(), now);
        }
        if self.misses.get(&peer).map_or(self.misses.len() >= MAX_ADDRESSES, |misses| *misses >= MAX_MISSES) {
            return Err(FLOOD);
        }
        let typed = tidy(typed);
        match &mut self.newest {
            Some((code, offer)) if bool::from(code.as_bytes().ct_eq(typed.as_bytes())) => match offer {
                // The expiry timer does not run while a laptop sleeps, so the clock is checked too.
                Ok(open) if open.expires <= now => Err(EXPIRED),
                Ok(_) => std::mem::replace(offer, Err(USED)),
                Err(ended) => Err(*ended),
            },
            Some(_) | None => {
                *self.misses.entry(peer).or_default() += 1;
                Err(WRONG)
            }
        }
    }
}

fn tidy(typed: &str) -> String {
    let letters: String = typed.chars().filter(char::is_ascii_alphanumeric).collect();
    letters.to_ascii_uppercase().replace('O', "0").replace(['I', 'L'], "1")
}

#[cfg(test)]
mod tests {
    use super::*;

    const HERE: IpAddr = IpAddr::V4(std::net::Ipv4Addr::LOCALHOST);
    const THERE: IpAddr = IpAddr::V6(std::net::Ipv6Addr::LOCALHOST);

    fn issued() -> (Codes, String, Offer) {
        let offer = Offer { device: "a".into(), access: DeviceAccess::View, expires: 5 * MINUTE };
        let mut codes = Codes::default();
        let code = codes.issue(offer.clone()).unwrap();
        (codes, code, offer)
    }

    #[test]
    fn a_code_expires_by_the_clock_though_no_timer_has_fired() {
        let (mut codes, code, offer) = issued();
        assert_eq!(codes.redeem(&code, HERE, offer.expires), Err(EXPIRED));
    }

    #[test]
    fn a_flood_holds_up_only_its_own_address_and_only_for_a_minute() {
        for (peer, later) in [(THERE, 0), (HERE, MINUTE)] {
            let (mut codes, code, offer) = issued();
            for _ in 0..MAX_MISSES {
                assert_eq!(codes.redeem("", HERE, MINUTE), Err(WRONG));
            }
            assert_eq!(codes.redeem(&code, HERE, MINUTE), Err(FLOOD));
            assert_eq!(codes.redeem(&code, peer, MINUTE + later), Ok(offer));
        }
    }

    #[test]
    fn letters_that_look_like_digits_are_read_as_them() {
        assert_eq!(tidy(" o1lIb – 2c3d4\n"), "0111B2C3D4");
    }
}
