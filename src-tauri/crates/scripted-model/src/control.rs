//! [`Model`]'s methods over HTTP: each is a POST to its name, with its argument and its result as JSON.

use axum::{Json, Router, extract::State, routing::post};

use crate::{Model, Reply};

type Shared = State<Model>;

pub fn routes() -> Router<Model> {
    Router::new()
        .route("/script", post(async |model: Shared, Json::<Vec<Reply>>(replies)| model.script(replies)))
        .route("/clear", post(async |model: Shared| Json(model.clear())))
        .route("/remaining", post(async |model: Shared| Json(model.remaining())))
        .route("/review", post(async |model: Shared, Json(verdict)| model.review(verdict)))
        .route("/reached", post(async |model: Shared, hold: Json<String>| model.reached(&hold).await))
        .route("/release", post(async |model: Shared, hold: Json<String>| model.release(&hold)))
        .route("/received", post(async |model: Shared| Json(model.received())))
}
