//! The files of the web UI, built into the program as ui/pack.ts compressed them.

use axum::{
    http::{HeaderMap, StatusCode, Uri, header},
    response::{IntoResponse, Response},
};

const POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'; \
    img-src 'self' data: blob:; font-src 'self'; connect-src 'self'; worker-src 'self'; manifest-src 'self'; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

#[derive(rust_embed::Embed)]
#[folder = "../../../ui/packed"]
#[allow_missing = true]
struct Assets;

pub async fn asset(uri: Uri, request: HeaderMap) -> Response {
    let path = match uri.path().trim_start_matches('/') {
        "" => "index.html",
        path => path,
    };
    let Some(file) = Assets::get(path) else { return StatusCode::NOT_FOUND.into_response() };
    // The bundler names these by their content.
    let cache = if path.starts_with("assets/") { "max-age=31536000, immutable" } else { "no-cache" };
    let headers = [
        (header::CONTENT_TYPE, file.metadata.mimetype().to_owned()),
        (header::CACHE_CONTROL, cache.to_owned()),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff".to_owned()),
        (header::REFERRER_POLICY, "no-referrer".to_owned()),
        (header::VARY, header::ACCEPT_ENCODING.to_string()),
    ];
    // A policy binds only a page or a worker, and is longer than many of the files that they load.
    let is_loaded_by_page =
        path.starts_with("assets/") && !path.contains(".worker-") && !path.ends_with(".svg");
    let policy = (!is_loaded_by_page).then_some([(header::CONTENT_SECURITY_POLICY, POLICY)]);
    if takes_brotli(&request) {
        return (headers, policy, [(header::CONTENT_ENCODING, "br")], file.data).into_response();
    }
    let mut plain = Vec::new();
    match brotli_decompressor::BrotliDecompress(&mut &*file.data, &mut plain) {
        Ok(()) => (headers, policy, plain).into_response(),
        Err(error) => {
            (StatusCode::INTERNAL_SERVER_ERROR, format!("{path} is damaged: {error}")).into_response()
        }
    }
}

fn takes_brotli(request: &HeaderMap) -> bool {
    let lists = request.get_all(header::ACCEPT_ENCODING).iter().filter_map(|list| list.to_str().ok());
    lists.flat_map(|list| list.split(',')).any(|coding| {
        let (name, weight) = coding.split_once(';').unwrap_or((coding, "q=1"));
        let wanted =
            weight.split_once('=').is_some_and(|(_, q)| q.trim().parse().is_ok_and(|q: f32| q > 0.0));
        wanted && name.trim().eq_ignore_ascii_case("br")
    })
}
