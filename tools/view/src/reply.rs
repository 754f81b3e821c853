//! An answer to a request, before it is turned into HTTP.

use hyper::StatusCode;
use serde::Serialize;
use serde_json::json;

pub(crate) struct Reply {
    pub status: StatusCode,
    pub media_type: &'static str,
    pub headers: Vec<(&'static str, String)>,
    pub body: Vec<u8>,
}

/// Why a request has no answer. The text is for the user.
#[derive(Debug, Clone)]
pub(crate) struct Refusal(pub StatusCode, pub String);

impl Reply {
    pub(crate) fn of(media_type: &'static str, body: Vec<u8>) -> Self {
        Self { status: StatusCode::OK, media_type, headers: Vec::new(), body }
    }

    pub(crate) fn json(value: &impl Serialize) -> Result<Self, Refusal> {
        Ok(Self::of("application/json", serde_json::to_vec(value)?))
    }

    pub(crate) fn with_header(mut self, name: &'static str, value: String) -> Self {
        self.headers.push((name, value));
        self
    }
}

impl Refusal {
    pub(crate) fn bad_request(problem: impl Into<String>) -> Self {
        Self(StatusCode::BAD_REQUEST, problem.into())
    }

    pub(crate) fn not_found(problem: impl Into<String>) -> Self {
        Self(StatusCode::NOT_FOUND, problem.into())
    }
}

/// A job's own error means that the request was understood, and that the data does not allow it.
impl<E: Into<anyhow::Error>> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self(StatusCode::UNPROCESSABLE_ENTITY, format!("{:#}", error.into()))
    }
}

impl From<Refusal> for Reply {
    fn from(Refusal(status, problem): Refusal) -> Self {
        Self {
            status,
            ..Self::of("application/json", json!({ "error": problem }).to_string().into())
        }
    }
}
