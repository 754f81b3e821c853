//! Waves: their formats and their samples.

use serde_json::json;
use warpkit_dat::Kind;
use warpkit_dat::records::{Wave, WaveFormat};

use crate::compare::assert_part;
use crate::reference::{cases, sha256};

const PCM: u16 = 1;

#[test]
#[ignore = "needs the reference data that WARPKIT_CONFORMANCE names"]
fn waves_have_their_format_and_samples() {
    let (mut compared, mut counted) = (0, 0);
    for case in cases().filter(|case| case.key.kind() == Kind::Wave) {
        let wave: Wave = case.decode();
        let format = WaveFormat::of(&wave.header).unwrap();
        let mut ours = json!({
            "format_tag": format.tag,
            "channels": format.channels,
            "sample_rate": format.sample_rate,
            "avg_bytes_per_sec": format.bytes_per_second,
            "block_align": format.block_align,
            "bits_per_sample": format.bits_per_sample,
            "header_len": wave.header.len(),
            "data_len": wave.data.len(),
            "data_sha256": sha256(&wave.data),
        });
        // Counting an MP3's samples takes a decoder, which this crate lacks.
        if format.tag == PCM {
            ours["sample_count"] = (wave.data.len() / usize::from(format.block_align)).into();
            counted += 1;
        }
        assert_part(&case.key.to_string(), &ours, &case.expected["wave"]);
        compared += 1;
    }
    assert_eq!((compared, counted), (7, 6));
}
