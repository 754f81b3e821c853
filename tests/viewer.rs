//! The viewer's server and each of its guards. Every request goes to a server that the test started.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::Value;
use warpkit_dat::Id;

use crate::harness::{Sandbox, flat_png};

/// A running `warpkit view`, which is stopped when this is dropped.
pub(crate) struct Server {
    pub address: String,
    process: Child,
}

pub(crate) struct Answer {
    pub status: u16,
    head: String,
    body: Vec<u8>,
}

impl Answer {
    fn read(mut stream: TcpStream) -> Self {
        let mut bytes = Vec::new();
        stream.read_to_end(&mut bytes).unwrap();
        let end = bytes.windows(4).position(|it| it == b"\r\n\r\n").expect("the head ends");
        let head = String::from_utf8(bytes[..end].to_vec()).unwrap();
        Self { status: head[9..12].parse().unwrap(), head, body: bytes[end + 4..].to_vec() }
    }

    #[track_caller]
    fn json(&self) -> Value {
        assert_eq!(self.status, 200, "{}", String::from_utf8_lossy(&self.body));
        serde_json::from_slice(&self.body).unwrap()
    }

    #[track_caller]
    fn is_refused(&self, status: u16, phrase: &str) {
        let text = String::from_utf8_lossy(&self.body);
        assert!(self.status == status && text.contains(phrase), "{}: {text}", self.status);
    }
}

impl Server {
    pub(crate) fn start(sandbox: &Sandbox, source: &str) -> Self {
        let mut command = sandbox.command(&format!("view {source} --no-open"));
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut address = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut address).unwrap();
        let server = Self { address: address.trim().into(), process };
        assert!(server.address.starts_with("http://127.0.0.1:"), "{address:?}");
        server
    }

    fn host(&self) -> &str {
        self.address.trim_start_matches("http://").trim_end_matches('/')
    }

    fn send(&self, first_line: &str, headers: &str) -> TcpStream {
        let mut stream = TcpStream::connect(self.host()).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(300))).unwrap();
        let request = format!("{first_line} HTTP/1.1\r\n{headers}Connection: close\r\n\r\n");
        stream.write_all(request.as_bytes()).unwrap();
        stream
    }

    fn ask(&self, first_line: &str, headers: &str) -> TcpStream {
        self.send(first_line, &format!("Host: {}\r\n{headers}", self.host()))
    }

    pub(crate) fn get(&self, target: &str) -> Answer {
        Answer::read(self.ask(&format!("GET {target}"), ""))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

#[test]
fn the_copied_command_and_case_give_the_picture_that_was_served() {
    let sandbox = Sandbox::with_sample();
    let server = Server::start(&sandbox, "game --images standard");
    let views = [
        "asset=0x0200F000&size=64x48&samples=2&set=yaw=-70",
        "asset=character:aluvian/male&size=64x48&wear=0x1000F003:2&set=script=0x33000332&set=time=0.3",
        "asset=land:42.1N,33.6E%2B1&size=64x48&set=hour=7",
        "asset=portal&size=64x48&world=cell:0xA9B4FFFE&set=player=0x02000001&set=time=1",
        "asset=VIDEO/TEX/BINTA.VTX&samples=2&set=channel=red",
    ];
    for view in views {
        let (picture, recipe) = (
            server.get(&format!("/api/picture?{view}")),
            server.get(&format!("/api/recipe?{view}")).json(),
        );
        sandbox.paste(recipe["command"].as_str().unwrap()).exits(0);
        assert!(sandbox.read("view.png") == picture.body, "{view}");
        let source = "version = 1\nsources.game = { path = \"game\", images = \"standard\" }\n";
        sandbox.write("served.png", &picture.body);
        sandbox.write(
            "warpkit.toml",
            format!("{source}{}captures = \"served.png\"\n", recipe["case"].as_str().unwrap()),
        );
        sandbox.ok("check");
        assert_eq!(server.get(&format!("/api/download?{view}")).status, 200, "{view}");
        assert!(
            server.get(&format!("/api/controls?{view}")).json()["parameters"][0]["help"]
                .is_string()
        );
    }
}

#[test]
fn a_point_on_the_map_names_its_place() {
    let sandbox = Sandbox::with_sample();
    let server = Server::start(&sandbox, "game");
    // The sample is 56 cells wide. Holtburg's cell is the 28th from the west and the 25th from the south.
    let place =
        server.get(&format!("/api/place?asset=land:all&x={}&y={}", 27.5 / 56.0, 1.0 - 24.5 / 56.0));
    assert_eq!(place.json()["asset"], "land:42.1N,33.6E+5");
    server.get("/api/place?asset=land:A9B4%2B5&x=0&y=0").is_refused(404, "no land");
}

#[test]
fn it_listens_on_loopback_only() {
    let sandbox = Sandbox::with_sample();
    let server = Server::start(&sandbox, "game");
    let port: u16 = server.host().rsplit(':').next().unwrap().parse().unwrap();
    if cfg!(target_os = "linux") {
        let tables = ["tcp", "tcp6"]
            .map(|name| std::fs::read_to_string(format!("/proc/net/{name}")).unwrap_or_default());
        let rows = tables
            .iter()
            .flat_map(|table| table.lines())
            .map(|line| Vec::from_iter(line.split_whitespace()));
        let listening =
            rows.filter(|row| row[3] == "0A" && row[1].ends_with(&format!(":{port:04X}")));
        assert_eq!(Vec::from_iter(listening.map(|row| row[1])), [format!("0100007F:{port:04X}")]);
    }
    sandbox.run(&format!("view game --no-open --port {port}")).exits(2).says(&["cannot listen"]);
}

#[test]
fn another_host_or_origin_is_refused() {
    let sandbox = Sandbox::with_sample();
    let server = Server::start(&sandbox, "game");
    let (own, port) = (server.host(), server.host().rsplit(':').next().unwrap());
    let with_host = |headers: String| Answer::read(server.send("GET /api/source", &headers));
    for host in [
        format!("example.test:{port}"),
        format!("localhost.example.test:{port}"),
        "127.0.0.1".into(),
        "localhost:1".into(),
    ] {
        with_host(format!("Host: {host}\r\n")).is_refused(403, "answers only as");
    }
    with_host(String::new()).is_refused(403, "answers only as");
    with_host(format!("Host: {own}\r\nHost: example.test\r\n")).is_refused(403, "answers only as");
    assert_eq!(with_host(format!("Host: localhost:{port}\r\n")).status, 200);

    let with =
        |target: &str, headers: &str| Answer::read(server.ask(&format!("GET {target}"), headers));
    for header in [
        "Origin: http://example.test",
        "Origin: null",
        "Origin: http://127.0.0.1:1",
        "Sec-Fetch-Site: cross-site",
        "Sec-Fetch-Site: same-site",
    ] {
        with("/api/source", &format!("{header}\r\n")).is_refused(403, "other sites");
    }
    assert_eq!(
        with("/api/source", &format!("Origin: http://{own}\r\nSec-Fetch-Site: same-origin\r\n"))
            .status,
        200
    );
    let page = with("/", "Sec-Fetch-Site: cross-site\r\nSec-Fetch-Dest: document\r\n");
    assert!(
        page.status == 200
            && page.head.contains("default-src 'self'")
            && !page.head.contains("access-control")
    );
}

#[test]
fn it_never_writes_and_reads_nothing_outside_the_source() {
    let sandbox = Sandbox::with_sample();
    sandbox.write("private.png", flat_png(7));
    sandbox.write("outside/PRIVATE.BGF", sandbox.read("game/VIDEO/GEO/TSPHERE.BGF"));
    let (before, server) = (sandbox.files(""), Server::start(&sandbox, "game"));
    for method in ["POST", "PUT", "DELETE"] {
        Answer::read(server.ask(&format!("{method} /api/picture?asset=pad"), ""))
            .is_refused(405, "only reads");
    }
    for target in [
        "/private.png",
        "/page/../private.png",
        "/page/%2e%2e/private.png",
        "/game/client_portal.dat",
    ] {
        server.get(target).is_refused(404, "no such page");
    }
    let absolute = sandbox
        .path("outside/PRIVATE.BGF")
        .display()
        .to_string()
        .replace(' ', "%20")
        .replace('\\', "%5C");
    for name in ["private.png", "../outside/PRIVATE.BGF", "outside/PRIVATE.BGF", &absolute] {
        for question in [
            "asset?asset=",
            "download?asset=",
            "picture?asset=pad&world=",
            "picture?asset=portal&set=player=",
            "list?uses=",
        ] {
            assert!(
                server.get(&format!("/api/{question}{name}")).status >= 400,
                "{question}{name}"
            );
        }
    }
    server.get("/api/picture?asset=pad&backdrop=private.png").is_refused(400, "no key");
    for question in [
        "download?asset=0x0200F000",
        "thumbnail?asset=tsphere",
        "list?words=portal",
        "sound?asset=0x0A00038E",
    ] {
        assert_eq!(server.get(&format!("/api/{question}")).status, 200, "{question}");
    }
    assert!(sandbox.files("") == before);
}

#[test]
fn pictures_and_requests_are_bounded() {
    let sandbox = Sandbox::with_sample();
    let server = Server::start(&sandbox, "game --threads 1");
    for size in ["size=4097x8", "size=2048x8&samples=3", "samples=5", "samples=0"] {
        server.get(&format!("/api/picture?asset=pad&{size}")).is_refused(400, "limit");
    }
    server.get(&format!("/api/list?words={}", "a".repeat(9000))).is_refused(414, "limit");

    let slow = "GET /api/picture?asset=warp&size=1000x1000&samples=4";
    let waiting = Vec::from_iter((0..80).map(|_| server.ask(slow, "")));
    // Only requests that were turned away are answered this soon. The page itself never waits.
    let last = Answer::read(server.ask(slow, ""));
    assert_eq!(server.get("/").status, 200);
    drop(waiting);
    last.is_refused(503, "busy");
    // The abandoned requests are skipped, and make room.
    while server.get("/api/source").status == 503 {
        std::thread::sleep(Duration::from_millis(50));
    }
}

#[test]
fn a_damaged_record_is_an_error_on_its_own_page() {
    let sandbox = Sandbox::with_sample();
    sandbox.edit_archive(|records| records.get_mut(&Id(0x0200_F000)).unwrap().truncate(30));
    let server = Server::start(&sandbox, "game");
    assert!(
        server.get("/api/asset?asset=0x0200F000").json()["error"]
            .as_str()
            .unwrap()
            .contains("0x0200F000")
    );
    server.get("/api/picture?asset=0x0200F000").is_refused(422, "0x0200F000");
    assert!(server.get("/api/list?type=Setup").json()["total"].as_u64().unwrap() > 5);
    assert_eq!(server.get("/api/thumbnail?asset=0x020001B3").status, 200);
}
