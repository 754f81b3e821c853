//! One asset's way to files: imported into a neutral form, then encoded.

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};
use warpkit_dat::records::Record;
use warpkit_dat::{Id, Key, Kind};
use warpkit_effects::{Effect, Job, Portal, Settings, Staging, Warp};
use warpkit_export::{GltfOptions, Pcm};
use warpkit_import::{Asset, PodKind, Reader, Source};
use warpkit_scene::{Image, Scene, Sound};

use crate::item::Item;
use crate::render::Size;

/// The folder of the images that `.gltf` files share.
const SHARED_IMAGES: &str = "images";

/// What to write in place of the usual GLB, PNG or WAV. An asset that it does not suit keeps its
/// usual form.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Format {
    /// The usual form, by name.
    #[serde(alias = "glb", alias = "png", alias = "wav")]
    Usual,
    /// Models as `.gltf` and `.bin`, with shared images.
    Gltf,
    /// MP3 records as `.mp3`.
    Mp3,
    /// MP3 records decoded, as WAV.
    Pcm,
    /// A record's fields.
    Json,
    /// The stored bytes, inflated, as `.bin`.
    Raw,
    /// Models in a form that every loader takes. An effect's also has its camera and light.
    Portable,
}

impl Format {
    /// Whether an asset has such a form, or brings along one that has.
    fn suits(self, source: &Source, asset: &Asset) -> bool {
        match (self, asset) {
            (Format::Usual | Format::Json | Format::Raw, _) => true,
            (Format::Gltf | Format::Portable, Asset::Record(key)) => is_model(key.kind()),
            (Format::Gltf | Format::Portable, Asset::File(path)) => {
                source.pod_file(path).is_ok_and(|file| file.kind == PodKind::Geometry)
            }
            (Format::Gltf | Format::Portable, _) => true,
            (Format::Mp3 | Format::Pcm, Asset::Record(key)) => {
                matches!(key.kind(), Kind::Wave | Kind::SoundTable)
            }
            (Format::Mp3 | Format::Pcm, _) => *asset == Asset::Portal,
        }
    }
}

fn is_model(kind: Kind) -> bool {
    matches!(kind, Kind::GfxObj | Kind::Setup | Kind::EnvCell | Kind::LandBlockInfo)
}

/// How assets are converted.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conversion {
    pub formats: Vec<Format>,
    /// Animations and MotionTables for a model to play, in place of those that it names.
    pub clips: Option<Vec<String>>,
    /// Values for an effect's parameters.
    pub set: Vec<(String, String)>,
}

impl Conversion {
    pub(crate) fn wants(&self, format: Format) -> bool {
        self.formats.contains(&format)
    }

    pub(crate) fn is_as_stored(&self) -> bool {
        self.wants(Format::Raw) || self.wants(Format::Json)
    }

    /// Refuses parameters or clips that none of the assets takes, and leaves a note for any other
    /// choice that has no effect.
    pub(crate) fn ensure_suits(&self, source: &Source, assets: &[Asset]) -> Result<()> {
        ensure!(
            !assets.contains(&Asset::Pad),
            "pad uses no game data. `render` draws it, and `timeline` gives its cues"
        );
        ensure!(
            self.set.is_empty() || assets.iter().any(Asset::is_effect),
            "only portal and warp take parameters"
        );
        ensure!(
            self.clip_ids(source)?.is_none() || assets.iter().any(takes_clips),
            "{CLIPS_NEED_A_MODEL}"
        );
        for &format in &self.formats {
            let is_overruled = self.is_as_stored() && !matches!(format, Format::Raw | Format::Json);
            if is_overruled || !assets.iter().any(|asset| format.suits(source, asset)) {
                source.note(format!(
                    "the format {} has no effect: nothing that is written has that form",
                    serde_json::json!(format)
                ));
            }
        }
        if self.is_as_stored() && (self.clips.is_some() || !self.set.is_empty()) {
            source.note("parameters and clips have no effect on stored bytes or fields");
        }
        Ok(())
    }

    fn gltf_options(&self) -> GltfOptions {
        let mut options = GltfOptions::default();
        options.portable = self.wants(Format::Portable);
        options
    }

    /// An effect's settings, without those that only affect pictures.
    fn settings(&self, source: &Source, effect: &dyn Effect) -> Result<Settings> {
        let settings = effect.settings().with(&self.set)?;
        settings.notes_on_unused(Job::Model).into_iter().for_each(|note| source.note(note));
        Ok(settings.for_job(Job::Model))
    }

    /// An effect's model, with the numbers that a client needs to show it.
    fn staged(&self, source: &Source, mut scene: Scene, staging: &Staging) -> Content {
        staging.add_to_extras(&mut scene);
        staging.note().into_iter().for_each(|note| source.note(note));
        if self.wants(Format::Portable) {
            staging.add_as_nodes(&mut scene);
        }
        Content::Model(scene.into())
    }

    fn clip_ids(&self, source: &Source) -> Result<Option<Vec<Id>>> {
        let id = |name: &String| match source.asset(name)? {
            Asset::Record(key) if matches!(key.kind(), Kind::Animation | Kind::MotionTable) => {
                Ok(key.id())
            }
            other => bail!("{other} gives no clips: expected an Animation, a MotionTable or none"),
        };
        self.clips
            .as_ref()
            .map(|names| names.iter().filter(|name| *name != "none").map(id).collect())
            .transpose()
    }
}

pub(crate) const CLIPS_NEED_A_MODEL: &str = "--clips is only for a Setup or a GfxObj";

pub(crate) fn takes_clips(asset: &Asset) -> bool {
    matches!(asset, Asset::Record(key) if matches!(key.kind(), Kind::Setup | Kind::GfxObj))
}

pub(crate) enum Content {
    Model(Box<Scene>),
    /// With the id of the image that was chosen, if there was a choice.
    Picture(Image, Option<Id>),
    Sound(Sound),
    Json(Vec<u8>),
    Raw(Vec<u8>),
}

/// A file's bytes, and its path with `/` between folders.
pub(crate) struct File {
    pub path: String,
    pub bytes: Vec<u8>,
}

impl Content {
    pub fn json(value: &impl Serialize) -> Result<Self> {
        crate::text::json(value).map(Content::Json)
    }

    pub fn import<'a>(
        source: &'a Source,
        reader: &mut Reader<'a>,
        item: &Item,
        how: &Conversion,
    ) -> Result<Self> {
        let size = Size::default().sides();
        Ok(match item.asset {
            Asset::Record(key) => Self::of_record(source, reader, key, item, how)?,
            Asset::File(ref path) => match source.pod_file(path)? {
                file if how.wants(Format::Raw) => Content::Raw(reader.pod_bytes(file)?),
                file if file.kind == PodKind::Image => {
                    Content::Picture(reader.pod_image(file)?, None)
                }
                file if file.kind == PodKind::Geometry && !how.wants(Format::Json) => {
                    Content::Model(reader.pod_model(file)?.into())
                }
                file => Content::json(&reader.document(file)?)?,
            },
            Asset::Warp => {
                let warp = Warp::new(reader.vortex()?, None);
                let settings = how.settings(source, &warp)?;
                let staging = Warp::staging(&Warp::scenario(&settings), &settings, size)?;
                how.staged(source, warp.scene(&settings)?, &staging)
            }
            Asset::Portal => {
                let tunnel = reader.tunnel()?;
                let portal = Portal::new(tunnel.scene, tunnel.frames, None)?;
                let settings = how.settings(source, &portal)?;
                portal.culling_note(&settings).into_iter().for_each(|note| source.note(note));
                let staging = Portal::staging(&portal.own_scenario(&settings), &settings, size)?;
                how.staged(source, portal.scene(&settings), &staging)
            }
            ref other => {
                bail!("{other} uses no game data")
            }
        })
    }

    fn of_record(
        source: &Source,
        reader: &mut Reader,
        key: Key,
        item: &Item,
        how: &Conversion,
    ) -> Result<Self> {
        let (id, referrer) = (key.id(), item.referrer);
        Ok(match key.kind() {
            kind if how.wants(Format::Raw) || !Record::has_decoder(kind) => {
                Content::Raw(reader.bytes(key, referrer)?)
            }
            _ if how.wants(Format::Json) || item.fields_only => {
                Content::json(&reader.record(key, referrer)?)?
            }
            kind if is_model(kind) => Content::Model(
                reader.model(key, how.clip_ids(source)?.as_deref(), referrer)?.into(),
            ),
            Kind::RenderSurface | Kind::SurfaceTexture | Kind::RenderTexture => {
                let (image, chosen) = reader.image(id, referrer)?;
                Content::Picture(image, (chosen != id).then_some(chosen))
            }
            Kind::Wave => Content::Sound(reader.sound(id, referrer)?),
            Kind::SoundTable => Content::json(&reader.sound_table(id, referrer)?)?,
            _ => Content::json(&reader.record(key, referrer)?)?,
        })
    }

    /// What the user should know about the file that this becomes.
    fn note(&self, how: &Conversion) -> Option<String> {
        match self {
            Content::Model(scene) if how.gltf_options().has_channel_without_node(scene) => {
                Some(format!(
                    "{} scrolls a texture through an animation channel that has no node, which some glTF loaders refuse. The format \"portable\" leaves that channel out",
                    scene.name
                ))
            }
            Content::Sound(sound)
                if (how.wants(Format::Mp3) || how.wants(Format::Pcm))
                    && !warpkit_export::is_mp3(sound) =>
            {
                Some(
                    "the formats mp3 and pcm have no effect on waves that are not MP3 records"
                        .into(),
                )
            }
            _ => None,
        }
    }

    /// The main file comes last, so that what it names is there before it. `stem` is its path
    /// without an extension.
    pub fn encode(self, source: &Source, stem: &str, how: &Conversion) -> Result<Vec<File>> {
        self.note(how).into_iter().for_each(|note| source.note(note));
        let mut files = Vec::new();
        let (extension, bytes) =
            match self {
                Content::Model(scene) if how.wants(Format::Gltf) => {
                    let buffer = format!("{}.bin", stem.rsplit('/').next().unwrap_or(stem));
                    let images = "../".repeat(stem.matches('/').count()) + SHARED_IMAGES;
                    let gltf = how.gltf_options().separate_gltf(&scene, &buffer, &images)?;
                    files.extend(gltf.images.into_iter().map(|(name, bytes)| File {
                        path: format!("{SHARED_IMAGES}/{name}"),
                        bytes,
                    }));
                    files.extend(
                        (!gltf.buffer.is_empty())
                            .then(|| File { path: format!("{stem}.bin"), bytes: gltf.buffer }),
                    );
                    ("gltf", gltf.json)
                }
                Content::Model(scene) => ("glb", how.gltf_options().glb(&scene)?),
                Content::Picture(image, None) => ("png", warpkit_export::png(&image)?),
                Content::Picture(image, Some(chosen)) => (
                    "png",
                    warpkit_export::png_with_note(&image, &format!(r#"{{"image":"{chosen}"}}"#))?,
                ),
                Content::Sound(sound) => match warpkit_export::is_mp3(&sound) {
                    true if how.wants(Format::Pcm) => {
                        ensure!(!how.wants(Format::Mp3), "choose the format mp3 or pcm, not both");
                        ("wav", warpkit_export::wav(&Pcm::of(&sound)?.to_sound(&sound.name))?)
                    }
                    true if how.wants(Format::Mp3) => ("mp3", sound.data),
                    _ => ("wav", warpkit_export::wav(&sound)?),
                },
                Content::Json(text) => ("json", text),
                Content::Raw(bytes) => ("bin", bytes),
            };
        files.push(File { path: format!("{stem}.{extension}"), bytes });
        Ok(files)
    }
}
