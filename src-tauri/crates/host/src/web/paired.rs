//! What paired devices reach: the page, `/pair` to exchange a code for a token, and the socket for that token.

use std::{net::IpAddr, sync::Arc};

use axum::{
    Extension, Json, Router,
    body::{Body, to_bytes},
    extract::{
        Request, State,
        ws::{WebSocketUpgrade, rejection::WebSocketUpgradeRejection},
    },
    http::{HeaderMap, StatusCode, header},
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::{get, post},
};
use reins_types::{
    Error,
    device::{PairRequest, Paired},
};

use super::{
    Sockets, assets, comes_from, is_loopback,
    listener::{Addresses, REQUEST_TIMEOUT},
    named_host,
    socket::{self, Client},
};
use crate::{
    callers::Caller,
    refusals::{FROM_AGENT, Refusal},
};

const MAX_PAIR_REQUEST: usize = 4 << 10;

const FOREIGN: Refusal = Refusal {
    status: StatusCode::FORBIDDEN,
    what: "a device's request with a foreign Host or Origin",
    message: "Open the address that Settings → Devices shows. To use another, set `name` or `proxy_url` under [devices].",
};
const UNPAIRED: Refusal = Refusal {
    status: StatusCode::UNAUTHORIZED,
    what: "a device that is not paired",
    message: "This device is not paired, or has been revoked.",
};
const MALFORMED: Refusal = Refusal {
    status: StatusCode::BAD_REQUEST,
    what: "a malformed request to pair",
    message: "Send JSON with a code and a name, of at most 4 KB.",
};

/// What devices call the host.
#[derive(Clone)]
pub enum HostName {
    /// The address that they connect to, or this name.
    Direct(Option<String>),
    /// The host and port of a proxy's https URL.
    Proxy(String),
}

impl HostName {
    fn admits(&self, headers: &HeaderMap, local: IpAddr) -> bool {
        let Some(named) = named_host(headers) else { return false };
        match self {
            Self::Direct(name) => {
                let bare = named.host().trim_matches(['[', ']']);
                (bare.parse() == Ok(local) || name.as_ref().is_some_and(|it| it.eq_ignore_ascii_case(bare)))
                    && comes_from(headers, &format!("https://{named}"))
            }
            // A proxy passes on the Host that it was asked for, with or without the port, or names us.
            Self::Proxy(public) => {
                let without_port = public.rsplit_once(':').map_or(public.as_str(), |(name, _)| name);
                (named == **public || named == without_port || is_loopback(named.host()))
                    && comes_from(headers, &format!("https://{public}"))
            }
        }
    }
}

pub fn routes(sockets: &Arc<Sockets>, host_name: HostName) -> Router {
    let routes = Router::new().route("/ws", get(socket)).route("/pair", post(pair));
    let check = middleware::from_fn_with_state((sockets.clone(), host_name), same_origin);
    routes.fallback(get(assets::asset)).layer(check).with_state(sockets.clone())
}

async fn same_origin(
    State((sockets, host_name)): State<(Arc<Sockets>, HostName)>,
    Extension(addresses): Extension<Addresses>,
    request: Request,
    next: Next,
) -> Response {
    if host_name.admits(request.headers(), addresses.local) {
        return next.run(request).await;
    }
    sockets.refusals.answer(FOREIGN, addresses.peer.ip())
}

async fn pair(
    State(sockets): State<Arc<Sockets>>,
    Extension(addresses): Extension<Addresses>,
    body: Body,
) -> Response {
    let refuse = |refusal| sockets.refusals.answer(refusal, addresses.peer.ip());
    let body = tokio::time::timeout(REQUEST_TIMEOUT, to_bytes(body, MAX_PAIR_REQUEST)).await;
    let request = body.ok().and_then(Result::ok).and_then(|body| serde_json::from_slice(&body).ok());
    let Some(PairRequest { code, name, replaces }) = request else { return refuse(MALFORMED) };
    let paired = match sockets.devices.redeem(&code, addresses.peer.ip()) {
        Err(refusal) => return refuse(refusal),
        // An agent may not pair. Its attempt still uses the code up.
        Ok(_) if sockets.callers.is_agent_at(addresses.peer) => refuse(FROM_AGENT),
        Ok(offer) => match sockets.devices.add(offer, &name, replaces.as_deref()) {
            Ok(token) => ([(header::CACHE_CONTROL, "no-store")], Json(Paired { token })).into_response(),
            Err(error) => failed(error),
        },
    };
    sockets.devices.changed();
    paired
}

async fn socket(
    State(sockets): State<Arc<Sockets>>,
    Extension(Addresses { peer, .. }): Extension<Addresses>,
    headers: HeaderMap,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Response {
    let device = match sockets.devices.with_token(socket::token(&headers)) {
        Ok(Some(device)) => device,
        Ok(None) => return sockets.refusals.answer(UNPAIRED, peer.ip()),
        Err(error) => return failed(error),
    };
    if sockets.callers.is_agent_at(peer) {
        return sockets.refusals.answer(FROM_AGENT, peer.ip());
    }
    let Ok(upgrade) = upgrade else { return StatusCode::NO_CONTENT.into_response() };
    // Begun before the upgrade, so that a revocation in between finds it.
    let device_socket = Some(sockets.devices.device_socket(&device.id));
    let caller = Caller { access: device.access.into(), session: None, device: Some(device.id) };
    Client { sockets, caller, peer: peer.ip(), device_socket }.accept(upgrade)
}

/// The cause names files of this machine, so a stranger is not told it.
fn failed(error: Error) -> Response {
    tracing::warn!("{error}");
    let told = error.code.with("Reins could not do this. Its host.log says why.");
    (StatusCode::INTERNAL_SERVER_ERROR, Json(told)).into_response()
}
