//! One asset's way to files: imported into a neutral form, then encoded.

use anyhow::Result;
use warpkit_dat::{Key, Kind};
use warpkit_effects::{Effect, Portal, Warp};
use warpkit_import::{Asset, PodKind, Reader, Referrer, Source};
use warpkit_scene::{Image, Scene, Sound};

/// What becomes one file, apart from the images that a `.gltf` shares.
#[derive(Debug, Clone)]
pub(crate) struct Item {
    pub asset: Asset,
    pub referrer: Referrer,
    /// The type's folder, and the name without an extension.
    pub folder: String,
    pub name: String,
}

impl Item {
    pub fn of_record(key: Key, referrer: Referrer) -> Self {
        let folder = match (key, key.kind()) {
            (Key::Cell(_), kind @ (Kind::Iteration | Kind::Unknown)) => format!("Cell{kind}"),
            (_, kind) => kind.to_string(),
        };
        Self { asset: Asset::Record(key), referrer, folder, name: format!("{:08X}", key.id().0) }
    }

    pub fn of(source: &Source, asset: &Asset) -> Result<Self, warpkit_import::Error> {
        let (folder, name) = match asset {
            Asset::Record(key) => return Ok(Item::of_record(*key, Referrer::User)),
            Asset::Portal => {
                (Kind::Setup.to_string(), format!("{:08X}", source.reader().portal_ids()?.setup.0))
            }
            Asset::File(path) => {
                let file = source.pod_file(path)?;
                // A stem is one part of a path, but may be `..`.
                let name = file
                    .time_of_day
                    .iter()
                    .chain([&file.name])
                    .map(|part| part.replace(['.', '\\'], "_"));
                (file.kind.name().into(), name.collect::<Vec<_>>().join("_"))
            }
            _ => ("Effect".into(), asset.to_string()),
        };
        Ok(Self { asset: asset.clone(), referrer: Referrer::User, folder, name })
    }

    /// Portal space has its sounds too.
    pub fn all_of(source: &Source, asset: &Asset) -> Result<Vec<Item>, warpkit_import::Error> {
        let waves = if *asset == Asset::Portal {
            source.reader().portal_sounds()?.waves
        } else {
            Vec::new()
        };
        let waves =
            waves.into_iter().map(|(wave, referrer)| Item::of_record(wave.into(), referrer));
        Ok([Item::of(source, asset)?].into_iter().chain(waves).collect())
    }
}

pub(crate) enum Content {
    Model(Box<Scene>),
    Picture(Image),
    Sound(Sound),
    Json(serde_json::Value),
}

impl Content {
    pub fn import<'a>(source: &'a Source, reader: &mut Reader<'a>, item: &Item) -> Result<Self> {
        Ok(match item.asset {
            Asset::Record(key) if key.kind() == Kind::Wave => {
                Content::Sound(reader.sound(key.id(), item.referrer)?)
            }
            Asset::Record(key) => {
                Content::Json(serde_json::to_value(reader.record(key, item.referrer)?)?)
            }
            Asset::File(ref path) => match source.pod_file(path)? {
                file if file.kind == PodKind::Geometry => {
                    Content::Model(reader.pod_model(file)?.into())
                }
                file if file.kind == PodKind::Image => Content::Picture(reader.pod_image(file)?),
                file => Content::Json(serde_json::to_value(reader.document(file)?)?),
            },
            Asset::Warp => {
                let warp = Warp::new(reader.vortex()?, None);
                Content::Model(warp.scene(&warp.settings())?.into())
            }
            _ => {
                let tunnel = reader.tunnel()?;
                let portal = Portal::new(tunnel.scene, tunnel.frames, None)?;
                portal.notes(&portal.settings()).into_iter().for_each(|note| source.note(note));
                Content::Model(portal.scene(&portal.settings()).into())
            }
        })
    }

    /// Files by path. `stem` is the main one's path without its extension.
    pub fn encode(&self, stem: &str) -> Result<Vec<(String, Vec<u8>)>> {
        let (extension, bytes) = match self {
            Content::Model(scene) => ("glb", warpkit_export::glb(scene)?),
            Content::Picture(image) => ("png", warpkit_export::png(image)?),
            Content::Sound(sound) => ("wav", warpkit_export::wav(sound)?),
            Content::Json(value) => ("json", serde_json::to_vec_pretty(value)?),
        };
        Ok(vec![(format!("{stem}.{extension}"), bytes)])
    }
}
