//! A fit as a `[[case]]`, which allows for everything that the fit allowed for.

use std::path::Path;

use warpkit_compare::Rect;

use super::Fit;
use crate::assets::Surroundings;
use crate::frames::capture::Tone;
use crate::frames::case_text::{self, file};

impl Fit {
    /// A `[[case]]` for `warpkit.toml` that holds this frame against the capture.
    pub fn golden_case(
        &self,
        asset: &str,
        capture: &Path,
        surroundings: &Surroundings,
        mask_image: Option<&Path>,
    ) -> String {
        let region = &self.region;
        let rectangle =
            |rect: &Rect| toml::Value::from(vec![rect.x, rect.y, rect.width, rect.height]);
        // A viewport is also what tells `check` to scale the capture.
        let is_scaled = (self.size.width(), self.size.height()) != self.capture_size;
        let whole = [0, 0, self.capture_size.0, self.capture_size.1];
        let viewport = self.viewport.or(is_scaled.then_some(whole));
        let more = [
            ("viewport", viewport.map(|viewport| rectangle(&viewport.into()))),
            ("tone", tone_table(self.best.tone())),
            ("alpha", self.capture_has_alpha.then(|| "ignore".into())),
        ];
        let region = [
            ("crop", region.crop.as_ref().map(rectangle)),
            (
                "masks",
                (!region.masks.is_empty())
                    .then(|| region.masks.iter().map(rectangle).collect::<Vec<_>>().into()),
            ),
            ("mask_image", mask_image.map(file)),
        ];
        let tolerance = toml::Table::from_iter([(
            "min_psnr_db".into(),
            (self.best.psnr_db - 1.0).floor().max(0.0).into(),
        )]);
        let set = self.settings.given().iter().map(|(&name, value)| (name, value.as_str()));
        let keys = [
            ("name", case_text::name(&capture.file_stem().unwrap_or_default().to_string_lossy())),
            ("asset", asset.into()),
            ("size", self.size.to_string().into()),
            ("set", case_text::set(set)),
            ("captures", file(capture)),
            ("tolerance", tolerance.into()),
        ];
        let lines = keys.into_iter().map(|(key, value)| (key, Some(value)));
        let lines = lines.chain(more).chain(case_text::surroundings(surroundings)).chain(region);
        let mut text = String::from("# In warpkit.toml, paths are relative to that file.\n");
        if self.poor {
            text += "# The match was poor, so this tolerance would let wrong frames pass too.\n";
        }
        text + &case_text::table(lines)
    }
}

/// `None` if the tone changes nothing.
fn tone_table(tone: Tone) -> Option<toml::Value> {
    let mut table = toml::Table::new();
    table.insert("gain".into(), tone.gain.into());
    table.insert("offset".into(), tone.offset.to_vec().into());
    if tone.gamma != 1.0 {
        table.insert("gamma".into(), tone.gamma.into());
    }
    (tone != Tone::default()).then(|| table.into())
}
