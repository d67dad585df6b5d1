//! An open TCP port. Each connection has its own task. Until it is upgraded to a WebSocket it counts as
//! unauthenticated: those are limited in number and in time.

use std::{
    future::poll_fn,
    io,
    net::{IpAddr, SocketAddr},
    sync::{Arc, Weak},
    task::Poll,
    time::Duration,
};

use axum::{Router, extract::Request};
use hyper::{
    body::Incoming,
    server::conn::http1,
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use socket2::{SockRef, TcpKeepalive};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::{TcpListener, TcpStream},
    task::AbortHandle,
};
use tokio_rustls::TlsAcceptor;

use super::certificate::Certificate;
use crate::refusals::Refusals;

/// For a TLS handshake, a request's head, and a request's body, each.
pub const REQUEST_TIMEOUT: Duration = Duration::from_secs(10);
/// Well under the 256 open files that macOS allows a process at first.
const MAX_UNAUTHENTICATED: usize = 96;
const MAX_HEAD: usize = 64 << 10;
/// A phone that has left the network closes nothing, so the kernel has to find out.
const KEEPALIVE: Duration = Duration::from_secs(120);

/// The two ends of a request's connection.
#[derive(Clone, Copy)]
pub struct Addresses {
    pub peer: SocketAddr,
    pub local: IpAddr,
}

/// Dropping it frees the port at once, and closes the connections that are not yet WebSockets.
pub struct Listener {
    pub address: SocketAddr,
    _socket: Arc<TcpListener>,
    _accepting: Task,
}

struct Task(AbortHandle);

impl Drop for Task {
    fn drop(&mut self) {
        self.0.abort();
    }
}

#[derive(Clone)]
pub struct Site {
    pub routes: Router,
    pub certificate: Option<Arc<Certificate>>,
    pub refusals: Arc<Refusals>,
}

impl Listener {
    pub fn open(address: SocketAddr, site: &Site) -> io::Result<Self> {
        let socket = std::net::TcpListener::bind(address)?;
        socket.set_nonblocking(true)?;
        let socket = Arc::new(TcpListener::from_std(socket)?);
        let accepting = Task(tokio::spawn(accept(Arc::downgrade(&socket), site.clone())).abort_handle());
        Ok(Self { address: socket.local_addr()?, _socket: socket, _accepting: accepting })
    }
}

async fn accept(socket: Weak<TcpListener>, site: Site) {
    let mut unauthenticated: Vec<(IpAddr, Task)> = Vec::new();
    loop {
        let next = poll_fn(|cx| socket.upgrade().map_or(Poll::Pending, |socket| socket.poll_accept(cx)));
        let Ok((stream, peer)) = next.await else {
            // Out of files, which trying again at once would not change.
            tokio::time::sleep(Duration::from_millis(200)).await;
            continue;
        };
        let peer = SocketAddr::new(peer.ip().to_canonical(), peer.port());
        unauthenticated.retain(|(_, task)| !task.0.is_finished());
        if unauthenticated.len() >= MAX_UNAUTHENTICATED {
            // Drops the oldest connection of the address that has the most. Refusing the newest would let a flood
            // lock everyone out.
            let crowd = |at: &usize| {
                unauthenticated.iter().filter(|(from, _)| *from == unauthenticated[*at].0).count()
            };
            let oldest = (0..unauthenticated.len()).rev().max_by_key(crowd).unwrap_or(0);
            site.refusals.log("one of too many connections", unauthenticated.remove(oldest).0);
        }
        unauthenticated.push((
            peer.ip(),
            Task(tokio::spawn(serve_connection(stream, peer, site.clone())).abort_handle()),
        ));
        tokio::task::yield_now().await;
    }
}

async fn serve_connection(stream: TcpStream, peer: SocketAddr, site: Site) {
    let Ok(local) = stream.local_addr() else { return };
    let addresses = Addresses { peer, local: local.ip().to_canonical() };
    stream.set_nodelay(true).ok();
    SockRef::from(&stream).set_tcp_keepalive(&TcpKeepalive::new().with_time(KEEPALIVE)).ok();
    let Some(certificate) = &site.certificate else {
        return serve_http(stream, addresses, site.routes).await;
    };
    match tokio::time::timeout(REQUEST_TIMEOUT, TlsAcceptor::from(certificate.config()).accept(stream)).await
    {
        Ok(Ok(stream)) => serve_http(stream, addresses, site.routes).await,
        Ok(Err(_)) | Err(_) => site.refusals.log("a connection that finished no TLS handshake", peer.ip()),
    }
}

async fn serve_http(
    stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
    addresses: Addresses,
    routes: Router,
) {
    let routes = TowerToHyperService::new(routes);
    let service = service_fn(move |mut request: Request<Incoming>| {
        request.extensions_mut().insert(addresses);
        routes.call(request)
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(REQUEST_TIMEOUT).max_buf_size(MAX_HEAD);
    http.serve_connection(TokioIo::new(stream), service).with_upgrades().await.ok();
}
