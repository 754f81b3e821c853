//! Known values that are not fields of a record, but follow from its fields.

use serde_json::{Value, json};
use warpkit_dat::records::{Palette, Record, RecordType, Region, SkyKey, WaveFormat};

use crate::{Referrer, Source};

/// The known pixels all lie near the start of their images.
const FIRST_PIXELS: usize = 1024;
const NOON: f32 = 0.5;

/// Adds the derived values to the JSON of the record's fields.
pub(super) fn add(facts: &mut Value, source: &Source, record: &Record) {
    match record {
        Record::RenderSurface(image) => {
            let palette = source.dats().bytes(image.palette.into(), Referrer::User).ok();
            let palette = palette.and_then(|bytes| Palette::decode(image.palette, &bytes).ok());
            if let Ok(pixels) = image.pixels(&palette.unwrap_or_default().colors) {
                facts["size"] = json!([pixels.width, pixels.height]);
                facts["pixels"] = pixels.rgba.chunks(4).take(FIRST_PIXELS).collect();
            }
        }
        Record::Wave(wave) => {
            facts["header_length"] = wave.header.len().into();
            if let Some(format) = WaveFormat::of(&wave.header) {
                // The known lengths are given to a hundredth of a second.
                let seconds = wave.data.len() as f64 / f64::from(format.bytes_per_second);
                facts["rounded_seconds"] = json!((seconds * 100.0).round() / 100.0);
            }
        }
        Record::Setup(setup) => {
            let colors = setup.lights.iter().map(|light| json!(light.value.color.rgba()[..3]));
            facts["light_rgb"] = colors.collect();
        }
        Record::Scenery(scenery) => {
            let objects = scenery.objects.iter();
            facts["server_objects"] = objects.map(|object| object.server_object != 0).collect();
        }
        Record::Region(region) => add_for_region(facts, region),
        Record::LandBlock(block) => {
            let parts =
                block.terrain.iter().map(|word| json!([word & 3, word >> 2 & 31, word >> 11]));
            facts["road_type_scenery"] = parts.collect();
        }
        _ => {}
    }
}

fn add_for_region(facts: &mut Value, region: &Region) {
    let heights = &region.heights;
    let is_doubled = |&(index, &height): &(usize, &f32)| height == 2.0 * index as f32;
    facts["doubled_heights"] = heights.iter().enumerate().take_while(is_doubled).count().into();
    facts["falling_heights"] = heights.windows(2).filter(|pair| pair[1] < pair[0]).count().into();
    if let Some(sky) = &region.sky {
        facts["noon_suns"] = sky.days.iter().map(|day| json!(noon_sun(&day.keys))).collect();
    }
}

/// The sun's brightness, heading and pitch at noon, blended between the keys around that time.
fn noon_sun(keys: &[SkyKey]) -> Option<[f32; 3]> {
    let index = keys.iter().rposition(|key| key.begin <= NOON)?;
    let before = &keys[index];
    // After the last key, the day runs on to the first key at midnight.
    let (after, end) = keys.get(index + 1).map_or((&keys[0], 1.0), |key| (key, key.begin));
    let share = (NOON - before.begin) / (end - before.begin);
    let blend = |value: fn(&SkyKey) -> f32| value(before) + share * (value(after) - value(before));
    Some([
        blend(|key| key.sun_brightness),
        blend(|key| key.sun_heading),
        blend(|key| key.sun_pitch),
    ])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sun_at_noon_is_blended_between_its_keys() {
        let key = |begin, pitch| {
            let mut key = SkyKey::default();
            (key.begin, key.sun_brightness, key.sun_pitch) = (begin, 1.0, pitch);
            key
        };
        assert_eq!(noon_sun(&[key(0.25, 40.0), key(0.75, 60.0)]), Some([1.0, 0.0, 50.0]));
        assert_eq!(noon_sun(&[key(0.0, 10.0), key(0.25, 40.0)]), Some([1.0, 0.0, 30.0]));
        assert_eq!(noon_sun(&[]), None);
    }
}
