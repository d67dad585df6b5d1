//! The HTTP side: records each request, picks its reply and streams it out.

use std::{convert::Infallible, io, net::Ipv4Addr};

use axum::{
    Json, Router,
    extract::{DefaultBodyLimit, Path, State},
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Response, Sse, sse::Event},
    routing::post,
    serve::ListenerExt,
};
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};
use tokio::{net::TcpListener, task::JoinHandle};

use crate::{Model, Purpose, Received, Step, anthropic, completions, control, google, openai, script::Chunk};

/// Fits what both agents expect of a title, and does no harm as any other side request's answer.
const ASIDE: &str = r#"{"title":"Scripted conversation"}"#;

/// Stops listening when dropped.
pub struct Server {
    /// Claude Code's `ANTHROPIC_BASE_URL`. A Codex provider's `base_url` is this and `/v1`.
    pub url: String,
    task: JoinHandle<io::Result<()>>,
}

impl Server {
    /// Serves the model on a free port of loopback.
    pub async fn start(model: Model) -> io::Result<Self> {
        Self::serve(model, Router::new()).await
    }

    /// Also lets another process write the script, under `/control`.
    pub async fn start_with_control(model: Model) -> io::Result<Self> {
        Self::serve(model, Router::new().nest("/control", control::routes())).await
    }

    async fn serve(model: Model, routes: Router<Model>) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let url = format!("http://{}", listener.local_addr()?);
        let app = routes
            .route("/v1/messages", post(messages))
            .route("/v1/messages/count_tokens", post(count_tokens))
            .route("/v1/responses", post(responses))
            .route("/v1/chat/completions", post(complete))
            .route("/v1beta/models/{call}", post(generate))
            .layer(DefaultBodyLimit::max(256 << 20))
            .with_state(model);
        // Small events would otherwise wait 40 ms for an acknowledgement.
        let listener = listener.tap_io(|socket| _ = socket.set_nodelay(true));
        Ok(Self { url, task: tokio::spawn(axum::serve(listener, app).into_future()) })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.task.abort();
    }
}

async fn count_tokens(State(model): State<Model>, Json(body): Json<Value>) -> Json<Value> {
    model.record(Received { purpose: Purpose::Side, ..anthropic::read(body) });
    Json(json!({ "input_tokens": 100 }))
}

async fn messages(State(model): State<Model>, Json(body): Json<Value>) -> Response {
    let request = anthropic::read(body);
    let steps = reply(&model, &request);
    if let Some((status, message)) = failure(&model, &steps).await {
        (status, Json(anthropic::error(status.as_u16(), message))).into_response()
    } else if request.body["stream"] == true {
        send(anthropic::stream(&model, &request.body, &steps), model)
    } else {
        wait_out_holds(&model, &steps).await;
        Json(anthropic::whole(&model, &request.body, &steps)).into_response()
    }
}

async fn responses(State(model): State<Model>, headers: HeaderMap, Json(body): Json<Value>) -> Response {
    let request = openai::read(body, &headers);
    let steps = reply(&model, &request);
    match failure(&model, &steps).await {
        Some((status, message)) => (status, Json(openai::error(message))).into_response(),
        None => send(openai::stream(&model, &request.body, &steps), model),
    }
}

async fn complete(State(model): State<Model>, Json(body): Json<Value>) -> Response {
    let request = completions::read(body);
    let mut steps = reply(&model, &request);
    if request.purpose == Purpose::Review {
        steps = vec![completions::review(&request.body, model.verdict())];
    }
    if let Some((status, message)) = failure(&model, &steps).await {
        return (status, Json(openai::error(message))).into_response();
    }
    wait_out_holds(&model, &steps).await;
    match request.body["stream"] == true {
        true => send(completions::stream(&model, &request.body, &steps), model),
        false => Json(completions::whole(&model, &request.body, &steps)).into_response(),
    }
}

async fn generate(
    State(model): State<Model>,
    Path(call): Path<String>,
    Json(mut body): Json<Value>,
) -> Response {
    if call.ends_with(":countTokens") {
        return Json(json!({ "totalTokens": 100 })).into_response();
    }
    // Other APIs have the model in the body.
    body["model"] = call.split(':').next().into();
    let steps = reply(&model, &google::read(body));
    if let Some((status, message)) = failure(&model, &steps).await {
        return (status, Json(google::error(status.as_u16(), message))).into_response();
    }
    wait_out_holds(&model, &steps).await;
    match call.ends_with(":streamGenerateContent") {
        true => send(vec![Chunk::Event(google::whole(&steps))], model),
        false => Json(google::whole(&steps)).into_response(),
    }
}

fn reply(model: &Model, request: &Received) -> Vec<Step> {
    model.record(request.clone());
    match request.purpose {
        Purpose::Turn => model.take(&request.prompts),
        Purpose::Review => vec![Step::say(openai::review(model.verdict()).to_string())],
        Purpose::Side => vec![Step::say(ASIDE)],
    }
}

async fn failure<'a>(model: &Model, steps: &'a [Step]) -> Option<(StatusCode, &'a str)> {
    for (index, step) in steps.iter().enumerate() {
        if let Step::Fail { status, message } = step {
            wait_out_holds(model, &steps[..index]).await;
            return Some((StatusCode::from_u16(*status).unwrap_or(StatusCode::BAD_REQUEST), message));
        }
    }
    None
}

async fn wait_out_holds(model: &Model, steps: &[Step]) {
    for step in steps {
        if let Step::Hold { name } | Step::Say { hold: Some(name), .. } = step {
            model.hold(name).await;
        }
    }
}

fn send(chunks: Vec<Chunk>, model: Model) -> Response {
    let events = stream::iter(chunks).filter_map(move |chunk| {
        let model = model.clone();
        async move {
            match chunk {
                Chunk::Event(event) => {
                    let named = event["type"].as_str().map(|name| Event::default().event(name));
                    Some(Ok::<_, Infallible>(named.unwrap_or_default().data(event.to_string())))
                }
                Chunk::Hold(name) => {
                    model.hold(&name).await;
                    None
                }
            }
        }
    });
    Sse::new(events).into_response()
}
