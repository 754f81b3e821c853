//! Requests to the viewer, with the sample as its source.

use std::path::Path;

use warpkit_project::{Options, Source};

const HEADERS: &str =
    "Host: 127.0.0.1:8000\nOrigin: http://localhost:8000\nSec-Fetch-Site: same-origin";
const TARGETS: [&str; 21] = [
    "source",
    "list?type=Setup&words=portal+0x02000000..0x03000000&offset=0&limit=9",
    "list?uses=0x0900F000",
    "asset?asset=0x0200F000",
    "asset?asset=tsphere",
    "used-by?asset=UIASSET/portalspace_background",
    "wardrobe?asset=character:aluvian/male",
    "place?asset=land:all&x=0.5&y=0.5",
    "sound?asset=0x0A00038E",
    "thumbnail?asset=VIDEO/TEX/BINTA.VTX",
    "controls?asset=warp&set=lifecycle=on",
    "cues?asset=portal&set=entry=login&set=load=2",
    "download?asset=0x0200F000&clips=0x0300F000",
    "recipe?asset=pad&size=8x8&set=time=1",
    "picture?asset=0x0200F000&samples=2&set=yaw=-70&set=zoom=1.5&set=eye=1,2,3",
    "picture?asset=character:aluvian/male&wear=0x1000F003:2:0.5&set=script=0x33000332&set=time=0.3",
    "picture?asset=land:42.1N,33.6E&set=hour=7&set=view=ground&set=heading=10",
    "picture?asset=portal&set=time=1&set=fov=80&set=seed=3",
    "picture?asset=cell:0xA9B4FFFE&set=room_light=on",
    "picture?asset=warp&set=twist=1&set=lo=0.1,0.2,0.3&set=tess=0",
    "picture?asset=VIDEO/TEX/BINTA.VTX&set=channel=red",
];

pub(crate) fn seeds() -> Vec<Vec<u8>> {
    TARGETS.map(|target| format!("/api/{target}\n{HEADERS}").into_bytes()).into()
}

pub(crate) fn trial(scratch: &Path) -> impl Fn(&[u8]) + use<> {
    let game = scratch.join("game");
    warpkit_project::write_sample(&game).unwrap();
    let source = Box::leak(Box::new(Source::open(game, Options::default()).unwrap()));
    let answer = warpkit_view::fuzzing::answerer(source);
    let ask = move |bytes: &[u8]| {
        // At the default size, nearly all the time would go into shading pixels.
        answer(&str::from_utf8(bytes).ok()?.replacen("picture?", "picture?size=16x12&", 1))
    };
    for seed in seeds() {
        assert_eq!(ask(&seed), Some(200), "{}", seed.escape_ascii());
    }
    move |bytes| assert!(ask(bytes).is_none_or(|status| status < 500))
}
