//! Refuses requests that do not come from the user's own page.
//!
//! Any web site can make a browser send requests to this computer. A site that points its own name
//! at 127.0.0.1 is given away by `Host`, and any other by `Origin` or `Sec-Fetch-Site`.

use hyper::header::{HOST, ORIGIN};
use hyper::{Method, Request, StatusCode};

use crate::reply::Refusal;

const DEFAULT_PORT: u16 = 80;
const LONGEST_TARGET: usize = 8192;

fn is_own(authority: &[u8], port: u16) -> bool {
    ["127.0.0.1", "localhost"].iter().any(|host| {
        authority.eq_ignore_ascii_case(format!("{host}:{port}").as_bytes())
            || (port == DEFAULT_PORT && authority.eq_ignore_ascii_case(host.as_bytes()))
    })
}

pub(crate) fn check<B>(request: &Request<B>, port: u16) -> Result<(), Refusal> {
    let forbidden = |problem: String| Err(Refusal(StatusCode::FORBIDDEN, problem));
    let values = |name| request.headers().get_all(name).into_iter().map(|value| value.as_bytes());
    let named_in_target = request.uri().authority().map(|it| it.as_str().as_bytes());
    let mut hosts = values(HOST.as_str()).chain(named_in_target);
    if values(HOST.as_str()).count() != 1 || !hosts.all(|host| is_own(host, port)) {
        return forbidden(format!(
            "the viewer answers only as http://127.0.0.1:{port}/ or http://localhost:{port}/"
        ));
    }
    let is_own_origin =
        |origin: &[u8]| origin.strip_prefix(b"http://").is_some_and(|it| is_own(it, port));
    let is_from_elsewhere =
        values("sec-fetch-site").any(|site| site != b"same-origin" && site != b"none");
    // A link on another site may open the page itself, which that site cannot read.
    let opens_page =
        request.uri().path() == "/" && values("sec-fetch-dest").any(|it| it == b"document");
    if !values(ORIGIN.as_str()).all(is_own_origin) || (is_from_elsewhere && !opens_page) {
        return forbidden("the viewer does not answer requests from other sites".into());
    }
    if ![Method::GET, Method::HEAD].contains(request.method()) {
        return Err(Refusal(
            StatusCode::METHOD_NOT_ALLOWED,
            "the viewer only reads, so it takes only GET and HEAD".into(),
        ));
    }
    if request.uri().path_and_query().is_some_and(|target| target.as_str().len() > LONGEST_TARGET) {
        return Err(Refusal(
            StatusCode::URI_TOO_LONG,
            format!("the address is past the limit of {LONGEST_TARGET} bytes"),
        ));
    }
    Ok(())
}
