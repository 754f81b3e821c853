//! Reads the query of an address.

use std::fmt::Display;
use std::str::FromStr;

use warpkit_project::browse::View;
use warpkit_project::render::Size;

use crate::reply::Refusal;

const MAX_SIDE: u32 = 4096;
const MAX_SAMPLES: u32 = 4;
const VIEW_KEYS: [&str; 8] =
    ["asset", "size", "samples", "world", "palette", "wear", "clips", "set"];

pub(crate) struct Query(Vec<(String, String)>);

impl Query {
    pub(crate) fn parse(text: &str) -> Self {
        Self(form_urlencoded::parse(text.as_bytes()).into_owned().collect())
    }

    /// Returns each value of a key, apart from empty ones.
    pub(crate) fn all(&self, key: &str) -> Vec<String> {
        let pairs = self.0.iter().filter(|(name, value)| name == key && !value.is_empty());
        pairs.map(|(_, value)| value.clone()).collect()
    }

    pub(crate) fn optional<T: FromStr<Err: Display>>(
        &self,
        key: &str,
    ) -> Result<Option<T>, Refusal> {
        let parse = |text: String| {
            text.parse().map_err(|cause| {
                Refusal::bad_request(format!("`{key}` cannot be {text:?}: {cause}"))
            })
        };
        self.all(key).pop().map(parse).transpose()
    }

    pub(crate) fn required<T: FromStr<Err: Display>>(&self, key: &str) -> Result<T, Refusal> {
        self.optional(key)?
            .ok_or_else(|| Refusal::bad_request(format!("the address lacks `{key}`")))
    }

    /// Reads a view. It has no backdrop, because that would be a file outside the source.
    pub(crate) fn view(&self) -> Result<View, Refusal> {
        if let Some((key, _)) = self.0.iter().find(|(key, _)| !VIEW_KEYS.contains(&key.as_str())) {
            return Err(Refusal::bad_request(format!(
                "a view has no key {key:?}. Expected one of {}",
                VIEW_KEYS.join(", ")
            )));
        }
        let mut view = View {
            asset: self.required("asset")?,
            size: self.optional("size")?,
            samples: self.optional("samples")?.filter(|&samples| samples != 1),
            ..View::default()
        };
        view.surroundings.world = self.optional("world")?;
        view.surroundings.palette = self.optional("palette")?;
        view.surroundings.wear = self.all("wear");
        view.surroundings.clips = Some(self.all("clips")).filter(|clips| !clips.is_empty());
        for pair in self.all("set") {
            let (name, value) = pair.split_once('=').ok_or_else(|| {
                Refusal::bad_request(format!("found `set` as {pair:?}, expected NAME=VALUE"))
            })?;
            view.set.retain(|(earlier, _)| earlier != name);
            view.set.push((name.into(), value.into()));
        }
        check_size(view.size.unwrap_or_default(), view.samples.unwrap_or(1))?;
        Ok(view)
    }
}

pub(crate) fn check_size(size: Size, samples: u32) -> Result<(), Refusal> {
    if !(1..=MAX_SAMPLES).contains(&samples) {
        return Err(Refusal::bad_request(format!(
            "{samples} samples are outside the viewer's limit of 1 to {MAX_SAMPLES}"
        )));
    }
    if size.width().max(size.height()) * samples > MAX_SIDE {
        return Err(Refusal::bad_request(format!(
            "{size} with {samples} samples is past the viewer's limit of {MAX_SIDE} samples along a side. `warpkit render` draws larger pictures"
        )));
    }
    Ok(())
}
