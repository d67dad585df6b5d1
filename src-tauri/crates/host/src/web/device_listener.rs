//! The port for devices, as `[devices]` in settings describes it: TLS on the network, or plain on loopback
//! behind a proxy. There is no third way.

use std::{
    io,
    net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket},
    path::{Path, PathBuf},
    sync::Arc,
};

use axum::http::Uri;
use reins_store::{Db, Fact};
use reins_types::{
    Error, ErrorCode, Result,
    device::{DeviceEndpoint, DeviceSettings},
};
use rustls::pki_types::ServerName;

use super::{
    DevicePort, Listener, Site,
    certificate::{Certificate, OwnFiles},
    paired::{self, HostName},
};
use crate::devices::random;

/// Below the ports that systems give to outgoing connections, so that it is still free after a reboot.
const FIRST_PORT: u16 = 20_000;
const PORTS: u16 = 12_000;

pub struct DeviceListener {
    pub settings: DeviceSettings,
    host_name: HostName,
    certificate: Option<Arc<Certificate>>,
    listener: Listener,
}

impl DeviceListener {
    pub fn open(port: &DevicePort, settings: DeviceSettings) -> Result<Self> {
        // The mistyped setting may be the one that was meant to keep the port off the network.
        if settings.misread {
            return Err(ErrorCode::SettingsBroken.with(
                "Devices cannot connect until the unknown key or wrong value under [devices] in settings.toml is fixed.",
            ));
        }
        let (address, host_name, certificate) = match &settings.proxy_url {
            Some(url) => (Ipv4Addr::LOCALHOST.into(), HostName::Proxy(proxy_authority(url)?), None),
            None => {
                let address = settings.address.as_deref().unwrap_or("0.0.0.0");
                let address = address.parse().map_err(|_| wrong("address", "an IP address"))?;
                if settings.name.as_deref().is_some_and(|name| ServerName::try_from(name).is_err()) {
                    return Err(wrong("name", "a host name or an IP address, with no port"));
                }
                let certificate = certificate(port, &settings, address)?;
                (address, HostName::Direct(settings.name.clone()), Some(Arc::new(certificate)))
            }
        };
        let routes = paired::routes(&port.sockets, host_name.clone());
        let site = Site { routes, certificate: certificate.clone(), refusals: port.sockets.refusals.clone() };
        let listener = listen(&port.db, address, settings.port, &site)?;
        Ok(Self { settings, host_name, certificate, listener })
    }

    /// Worked out each time, since a laptop changes networks.
    pub fn entrance(&self) -> Result<DeviceEndpoint> {
        let address = self.listener.address;
        let authority = match &self.host_name {
            HostName::Proxy(public) => public.clone(),
            HostName::Direct(_) => match name(&self.settings, address.ip())? {
                name if name.contains(':') => format!("[{name}]:{}", address.port()),
                name => format!("{name}:{}", address.port()),
            },
        };
        Ok(DeviceEndpoint {
            url: format!("https://{authority}"),
            listening: address.to_string(),
            fingerprint: self.certificate.as_deref().map(Certificate::fingerprint),
            generated: self.is_generated(),
        })
    }

    pub fn is_generated(&self) -> bool {
        self.certificate.as_deref().is_some_and(Certificate::is_generated)
    }

    pub fn problem(&self) -> Option<String> {
        self.certificate.as_ref()?.problem()
    }
}

fn wrong(key: &str, wanted: &str) -> Error {
    ErrorCode::Invalid.with(format!("`{key}` under [devices] in settings.toml should be {wanted}."))
}

/// As a browser writes it in an Origin.
fn proxy_authority(url: &str) -> Result<String> {
    let url = url.trim().to_ascii_lowercase().parse::<Uri>().ok();
    let url =
        url.filter(|url| url.scheme_str() == Some("https") && url.path() == "/" && url.query().is_none());
    let authority = url.as_ref().and_then(Uri::authority).filter(|it| !it.as_str().contains('@'));
    let authority = authority.ok_or_else(|| wrong("proxy_url", "an https:// address with no path"))?;
    Ok(authority.as_str().trim_end_matches(":443").to_owned())
}

fn certificate(port: &DevicePort, settings: &DeviceSettings, address: IpAddr) -> Result<Certificate> {
    let path = |text: &str| -> PathBuf {
        let in_home = text.strip_prefix("~/").map(|rest| Path::new(port.environment.home()).join(rest));
        in_home.unwrap_or_else(|| port.profile.config.join(text))
    };
    // With no network yet, as at boot, the port still has to open.
    let name = name(settings, address);
    match (&settings.certificate, &settings.key) {
        (None, None) => Certificate::generated(&port.db, name.as_deref().unwrap_or("localhost")),
        (Some(certificate), Some(key)) => {
            Certificate::own(OwnFiles { certificate: path(certificate), key: path(key), name: name? })
        }
        (Some(_), None) => Err(wrong("key", "the path of the certificate's private key")),
        (None, Some(_)) => Err(wrong("certificate", "the path of the key's certificate")),
    }
}

fn name(settings: &DeviceSettings, address: IpAddr) -> Result<String> {
    if let Some(name) = &settings.name {
        return Ok(name.to_ascii_lowercase());
    }
    let found = if address.is_unspecified() { outward_address() } else { Ok(address) };
    found.map(|address| address.to_string()).map_err(|_| {
        ErrorCode::System
            .with("This machine seems to be on no network. Join one, or set `name` under [devices] in settings.toml.")
    })
}

/// Where the default route leaves from. Connecting a UDP socket sends nothing, and no host has this address.
fn outward_address() -> io::Result<IpAddr> {
    let socket = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0))?;
    socket.connect((Ipv4Addr::new(192, 0, 2, 1), 9))?;
    Ok(socket.local_addr()?.ip())
}

/// A device keeps its token under the port, so the port moves by itself only while none is paired.
fn listen(db: &Db, address: IpAddr, port: Option<u32>, site: &Site) -> Result<Listener> {
    let open = |port| {
        let address = SocketAddr::new(address, port);
        Listener::open(address, site).map_err(|error| {
            ErrorCode::System.with(format!(
                "Cannot listen for devices on {address}: {error}. Free it, or change [devices] in settings.toml."
            ))
        })
    };
    if let Some(port) = port {
        let port = u16::try_from(port).ok().filter(|port| *port != 0);
        return open(port.ok_or_else(|| wrong("port", "from 1 to 65535"))?);
    }
    let any = || random().map(|bytes| FIRST_PORT + u16::from_le_bytes(bytes) % PORTS);
    let last = db.fact(Fact::DevicePort)?;
    let mut opened = open(last.map_or_else(any, Ok)?);
    if last.is_none() || db.devices()?.is_empty() {
        for _ in 0..10 {
            opened = opened.or_else(|_| open(any()?));
        }
    }
    let listener = opened?;
    db.set_fact(Fact::DevicePort, &listener.address.port())?;
    Ok(listener)
}
