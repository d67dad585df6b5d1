//! The loopback link. Any page in the user's browser can reach this port, so the Host (against DNS rebinding),
//! the Origin and the token are all checked before the socket opens.

use std::{net::Ipv4Addr, sync::Arc};

use axum::{
    Extension, Router,
    extract::{
        Request, State,
        ws::{WebSocketUpgrade, rejection::WebSocketUpgradeRejection},
    },
    http::{HeaderMap, StatusCode},
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::get,
};
use parking_lot::Mutex;
use reins_store::{Db, Fact};
use reins_types::{ErrorCode, Result};
use subtle::ConstantTimeEq;

use super::{
    Listener, Site, Sockets, assets, comes_from, is_loopback,
    listener::Addresses,
    named_host,
    socket::{self, Client},
};
use crate::{
    activity::{Activity, Hold},
    callers::Caller,
    refusals::{FROM_AGENT, Refusal},
};

const FOREIGN: Refusal = Refusal {
    status: StatusCode::FORBIDDEN,
    what: "a web request with a foreign Host or Origin",
    message: "Open the link that `reins serve` printed.",
};
const WRONG_TOKEN: Refusal = Refusal {
    status: StatusCode::UNAUTHORIZED,
    what: "a web client with a wrong token",
    message: "Wrong token. Run `reins serve` for the link.",
};

pub struct WebLinks {
    db: Arc<Db>,
    activity: Activity,
    sockets: Arc<Sockets>,
    links: Mutex<Vec<(Listener, Hold)>>,
}

struct Link {
    sockets: Arc<Sockets>,
    token: String,
}

impl WebLinks {
    pub fn new(db: Arc<Db>, activity: Activity, sockets: Arc<Sockets>) -> Self {
        Self { db, activity, sockets, links: Mutex::default() }
    }

    /// Returns the link. With no port, the last one is tried first, so that bookmarks keep working.
    pub fn open(&self, port: Option<u16>) -> Result<String> {
        let db = &self.db;
        let token = token(db)?;
        let link = |port| format!("http://127.0.0.1:{port}/#token={token}");
        let any = port.is_none_or(|port| port == 0);
        let mut links = self.links.lock();
        let mut ports = links.iter().map(|(listener, _)| listener.address.port());
        if let Some(open) = ports.find(|open| any || port == Some(*open)) {
            return Ok(link(open));
        }

        let state = Arc::new(Link { sockets: self.sockets.clone(), token: token.clone() });
        let routes = Router::new().route("/ws", get(socket)).fallback(get(assets::asset));
        let routes = routes.layer(middleware::from_fn_with_state(state.clone(), same_origin));
        let site = Site {
            routes: routes.with_state(state),
            certificate: None,
            refusals: self.sockets.refusals.clone(),
        };
        let bind = |port: u16| Listener::open((Ipv4Addr::LOCALHOST, port).into(), &site);
        let last = db.fact(Fact::WebPort)?;
        let wanted = port.or(last).unwrap_or(0);
        let listener = match bind(wanted) {
            Err(_) if any => bind(0),
            bound => bound,
        }
        .map_err(|error| {
            ErrorCode::System
                .with(format!("Cannot listen on port {wanted}: {error}. Choose another with --port."))
        })?;
        let port = listener.address.port();
        if last != Some(port) {
            // A host's first write waits for the disk, and the link need not.
            let db = db.clone();
            tokio::spawn(async move {
                let stored = db.in_background(move |db| db.set_fact(Fact::WebPort, &port)).await;
                stored.inspect_err(|error| tracing::warn!("{error}"))
            });
        }
        links.push((listener, self.activity.hold()));
        Ok(link(port))
    }
}

fn token(db: &Db) -> Result<String> {
    if let Some(token) = db.fact(Fact::WebToken)? {
        return Ok(token);
    }
    let token = uuid::Uuid::new_v4().simple().to_string();
    db.set_fact(Fact::WebToken, &token)?;
    Ok(token)
}

/// The port is not compared with ours, since an SSH tunnel may give the page another.
async fn same_origin(
    State(link): State<Arc<Link>>,
    Extension(addresses): Extension<Addresses>,
    request: Request,
    next: Next,
) -> Response {
    let named = named_host(request.headers()).filter(|named| is_loopback(named.host()));
    if named.is_some_and(|named| comes_from(request.headers(), &format!("http://{named}"))) {
        return next.run(request).await;
    }
    link.sockets.refusals.answer(FOREIGN, addresses.peer.ip())
}

async fn socket(
    State(link): State<Arc<Link>>,
    Extension(Addresses { peer, .. }): Extension<Addresses>,
    headers: HeaderMap,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Response {
    let sockets = link.sockets.clone();
    if !bool::from(socket::token(&headers).as_bytes().ct_eq(link.token.as_bytes())) {
        return sockets.refusals.answer(WRONG_TOKEN, peer.ip());
    }
    if sockets.callers.is_agent_at(peer) {
        return sockets.refusals.answer(FROM_AGENT, peer.ip());
    }
    let Ok(upgrade) = upgrade else { return StatusCode::NO_CONTENT.into_response() };
    Client { sockets, caller: Caller::PERSON, peer: peer.ip(), device_socket: None }.accept(upgrade)
}
