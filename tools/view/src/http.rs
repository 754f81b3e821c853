//! Takes connections, and sends the page's files and the workers' answers.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::header::{CACHE_CONTROL, CONTENT_TYPE, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

use crate::guard;
use crate::reply::{Refusal, Reply};
use crate::workers::Queues;

/// Each file's name, media type and bytes.
const PAGE: &[(&str, &str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/page.rs"));
/// Further connections wait until one of these has closed.
const MAX_CONNECTIONS: usize = 256;
const PATIENCE_FOR_HEADERS: Duration = Duration::from_secs(30);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(50);
const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'self'; img-src 'self' blob: data:; media-src 'self' blob:; base-uri 'none'; \
         form-action 'none'; frame-ancestors 'none'",
    ),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "no-referrer"),
    ("x-content-type-options", "nosniff"),
    ("allow", "GET, HEAD"),
];

pub(crate) fn run(listener: std::net::TcpListener, queues: Queues) -> Result<()> {
    let port = listener.local_addr()?.port();
    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let (listener, places) =
            (TcpListener::from_std(listener)?, Arc::new(Semaphore::new(MAX_CONNECTIONS)));
        loop {
            let place = places.clone().acquire_owned().await?;
            let Ok((stream, _)) = listener.accept().await else {
                // The process may be out of file handles for a moment.
                tokio::time::sleep(PAUSE_AFTER_FAILURE).await;
                continue;
            };
            let queues = queues.clone();
            let service = service_fn(move |request| respond(request, port, queues.clone()));
            tokio::spawn(async move {
                // A connection's failure concerns only the browser that has gone away.
                let _ = stream.set_nodelay(true);
                let _ = (http1::Builder::new().timer(TokioTimer::new()))
                    .header_read_timeout(PATIENCE_FOR_HEADERS)
                    .serve_connection(TokioIo::new(stream), service)
                    .await;
                drop(place);
            });
        }
    })
}

async fn respond(
    request: Request<Incoming>,
    port: u16,
    queues: Queues,
) -> Result<Response<Full<Bytes>>, Infallible> {
    let Reply { status, media_type, headers, body } =
        answer(request, port, queues).await.unwrap_or_else(Reply::from);
    let mut response = Response::new(Full::from(body));
    *response.status_mut() = status;
    let sent = response.headers_mut();
    sent.insert(CONTENT_TYPE, HeaderValue::from_static(media_type));
    sent.insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
    for (name, value) in HEADERS {
        sent.insert(name, HeaderValue::from_static(value));
    }
    for (name, value) in headers {
        if let Ok(value) = HeaderValue::try_from(value) {
            sent.insert(name, value);
        }
    }
    Ok(response)
}

async fn answer(request: Request<Incoming>, port: u16, queues: Queues) -> Result<Reply, Refusal> {
    guard::check(&request, port)?;
    let path = request.uri().path();
    if let Some(question) = path.strip_prefix("/api/") {
        return queues.ask(question, request.uri().query().unwrap_or_default()).await;
    }
    // The name is only compared with those of the embedded files, and never used as a path.
    let name = if path == "/" { Some("index.html") } else { path.strip_prefix("/page/") };
    let file = PAGE.iter().find(|file| Some(file.0) == name);
    let &(_, media_type, bytes) =
        file.ok_or_else(|| Refusal::not_found("the viewer has no such page"))?;
    Ok(Reply::of(media_type, bytes.into()))
}
