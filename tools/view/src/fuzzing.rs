//! Lets a fuzzer make requests without a socket. It is not part of the stable interface.

use hyper::Request;
use warpkit_project::Source;
use warpkit_project::find::Index;

use crate::api::Api;
use crate::guard;
use crate::reply::Reply;

const PORT: u16 = 8000;

/// Returns a function that gives the status of the answer to a request. The request's first line is
/// its target, and each further line is a header. `None` means that it is not valid HTTP.
pub fn answerer(source: &Source) -> impl Fn(&str) -> Option<u16> {
    let api = Api::new(source, Index::new(source));
    move |text| {
        let mut lines = text.lines();
        let mut request = Request::get(lines.next()?);
        for (name, value) in lines.filter_map(|line| line.split_once(": ")) {
            request = request.header(name, value);
        }
        let request = request.body(()).ok()?;
        let question = request.uri().path().strip_prefix("/api/").unwrap_or_default();
        let answer = guard::check(&request, PORT)
            .and_then(|()| api.answer(question, request.uri().query().unwrap_or_default()));
        Some(answer.unwrap_or_else(Reply::from).status.as_u16())
    }
}
