//! One asset's way to files: imported into a neutral form, then encoded.

use anyhow::Result;
use warpkit_dat::{Key, Kind};
use warpkit_effects::{Effect, Portal};
use warpkit_import::{Asset, Reader, Referrer, Source};
use warpkit_scene::{Scene, Sound};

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

    /// An effect gives several.
    pub fn all_of(source: &Source, asset: &Asset) -> Result<Vec<Item>, warpkit_import::Error> {
        Ok(match asset {
            Asset::Record(key) => vec![Item::of_record(*key, Referrer::User)],
            _ => {
                let mut reader = source.reader();
                let setup = Item::of_record(reader.portal_ids()?.setup.into(), Referrer::User);
                let waves = reader
                    .portal_sounds()?
                    .waves
                    .into_iter()
                    .map(|(wave, referrer)| Item::of_record(wave.into(), referrer));
                [Item { asset: Asset::Portal, ..setup }].into_iter().chain(waves).collect()
            }
        })
    }
}

pub(crate) enum Content {
    Model(Box<Scene>),
    Sound(Sound),
    Json(serde_json::Value),
}

impl Content {
    pub fn import(source: &Source, reader: &mut Reader, item: &Item) -> Result<Self> {
        Ok(match item.asset {
            Asset::Record(key) if key.kind() == Kind::Wave => {
                Content::Sound(reader.sound(key.id(), item.referrer)?)
            }
            Asset::Record(key) => {
                Content::Json(serde_json::to_value(reader.record(key, item.referrer)?)?)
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
            Content::Sound(sound) => ("wav", warpkit_export::wav(sound)?),
            Content::Json(value) => ("json", serde_json::to_vec_pretty(value)?),
        };
        Ok(vec![(format!("{stem}.{extension}"), bytes)])
    }
}
