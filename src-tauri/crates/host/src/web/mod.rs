//! The web UI and its socket, on loopback. Any page in the user's browser can reach this port, so the Host
//! (against DNS rebinding), the Origin and the token are all checked before the socket opens.

mod assets;

use std::{
    io,
    net::{Ipv4Addr, SocketAddr},
    sync::Arc,
};

use axum::{
    Router,
    extract::{
        ConnectInfo, Query, Request, State,
        ws::{Message, WebSocketUpgrade, rejection::WebSocketUpgradeRejection},
    },
    http::{HeaderMap, StatusCode, header},
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::get,
    serve::ListenerExt,
};
use futures_util::{SinkExt, StreamExt, TryStreamExt, future::ready};
use parking_lot::Mutex;
use reins_types::{ErrorCode, Result, wire::MAX_FRAME};
use subtle::ConstantTimeEq;
use tokio::net::TcpListener;

use crate::{
    callers::Caller,
    connection::{self, Frame},
    db::{Db, Fact},
    host::Host,
};

/// The ports that are open.
#[derive(Default)]
pub struct Web(Mutex<Vec<u16>>);

struct Site {
    host: Arc<Host>,
    token: String,
}

impl Web {
    /// Returns the link. With no port, the last one is tried first, so that bookmarks keep working.
    pub fn open(&self, host: &Arc<Host>, port: Option<u16>) -> Result<String> {
        let db = &host.services.db;
        let token = token(db)?;
        let link = |port| format!("http://127.0.0.1:{port}/#token={token}");
        let any = port.is_none_or(|port| port == 0);
        if let Some(open) = self.0.lock().iter().find(|open| any || port == Some(**open)) {
            return Ok(link(*open));
        }

        let bind = |port: u16| {
            let listener = std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
            listener.set_nonblocking(true)?;
            Ok::<_, io::Error>((listener.local_addr()?.port(), TcpListener::from_std(listener)?))
        };
        let wanted = port.or(db.fact(Fact::WebPort)?).unwrap_or(0);
        let (port, listener) = match bind(wanted) {
            Err(_) if any => bind(0),
            bound => bound,
        }
        .map_err(|error| {
            ErrorCode::System
                .with(format!("Cannot listen on port {wanted}: {error}. Choose another with --port."))
        })?;
        db.set_fact(Fact::WebPort, &port)?;
        self.0.lock().push(port);

        let site = Arc::new(Site { host: host.clone(), token: token.clone() });
        let routes = Router::new().route("/ws", get(socket)).fallback(get(assets::asset));
        let app = routes.layer(middleware::from_fn(same_origin)).with_state(site);
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        let hold = host.services.activity.hold();
        tokio::spawn(async move {
            axum::serve(listener, app.into_make_service_with_connect_info::<SocketAddr>()).await.ok();
            drop(hold);
        });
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

async fn same_origin(request: Request, next: Next) -> Response {
    if is_same_origin(request.headers()) {
        return next.run(request).await;
    }
    tracing::warn!("Refused a web request with a foreign Host or Origin");
    (StatusCode::FORBIDDEN, "Open the link that `reins serve` printed.").into_response()
}

/// The port is not compared with ours, since an SSH tunnel may give the page another.
fn is_same_origin(headers: &HeaderMap) -> bool {
    let Some(host) = headers.get(header::HOST).and_then(|host| host.to_str().ok()) else { return false };
    let authority = host.parse::<axum::http::uri::Authority>();
    authority.is_ok_and(|authority| matches!(authority.host(), "127.0.0.1" | "localhost" | "[::1]"))
        && headers.get(header::ORIGIN).is_none_or(|origin| *origin == format!("http://{host}"))
}

#[derive(serde::Deserialize)]
struct Credentials {
    #[serde(default)]
    token: String,
}

async fn socket(
    State(site): State<Arc<Site>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    Query(Credentials { token }): Query<Credentials>,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Response {
    if !bool::from(token.as_bytes().ct_eq(site.token.as_bytes())) {
        tracing::warn!("Refused a web client with a wrong token");
        return (StatusCode::UNAUTHORIZED, "Wrong token. Run `reins serve` for the link.").into_response();
    }
    if site.host.services.callers.is_agent_at(peer) {
        tracing::warn!("Refused the web link to a process inside an agent's session");
        return (StatusCode::FORBIDDEN, "An agent may not use this link.").into_response();
    }
    let Ok(upgrade) = upgrade else { return StatusCode::NO_CONTENT.into_response() };
    let upgrade = upgrade.max_message_size(MAX_FRAME).max_frame_size(MAX_FRAME).read_buffer_size(16 << 10);
    upgrade.on_upgrade(move |socket| {
        let (sink, messages) = socket.split();
        let sink = sink.with(|frame| {
            ready(Ok::<_, axum::Error>(match frame {
                Frame::Json(text) => Message::text(text),
                Frame::Bytes(bytes) => Message::binary(bytes),
            }))
        });
        let calls =
            messages.try_filter(|message| ready(matches!(message, Message::Text(_) | Message::Binary(_))));
        connection::serve(site.host.clone(), Caller::PERSON, calls.map_ok(Message::into_data), sink)
    })
}
