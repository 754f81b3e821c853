//! An asset in a neutral form, and its encoding as files.

use anyhow::{Result, ensure};
use serde::Serialize;
use warpkit_dat::Id;
use warpkit_effects::{Job, Settings, Staging};
use warpkit_export::Pcm;
use warpkit_scene::{Font, Image, Scene, Sound};

use super::conversion::{Conversion, Format};
use super::request::Request;

/// The folder of the images that `.gltf` files share.
const SHARED_IMAGES: &str = "images";
/// The picture that the track in an effect's model is worked out for.
pub(super) const STAGED_SIZE: [u32; 2] = [800, 600];

pub(crate) enum Content {
    Model(Box<Scene>),
    /// With the id of the image that was chosen, if there was a choice.
    Picture(Image, Option<Id>),
    Font(Box<Font>),
    Sound(Sound),
    Json(Vec<u8>),
    Raw(Vec<u8>),
}

/// A file's bytes, and its path with `/` between folders.
pub(crate) struct File {
    pub path: String,
    pub bytes: Vec<u8>,
}

/// An effect's settings for its model. Parameters that only affect pictures are left out, with a note.
pub(super) fn model_settings(
    defaults: Settings,
    request: &mut Request,
    how: &Conversion,
) -> Result<Settings> {
    let settings = defaults.with(&how.set)?;
    for note in settings.notes_on_unused(Job::Model) {
        request.note(note);
    }
    Ok(settings.for_job(Job::Model))
}

impl Content {
    pub(crate) fn json(value: &impl Serialize) -> Result<Self> {
        crate::files::text::json(value).map(Content::Json)
    }

    /// An effect's model, with the numbers that a client needs to show it.
    pub(crate) fn staged(
        mut scene: Scene,
        staging: &Staging,
        request: &mut Request,
        how: &Conversion,
    ) -> Self {
        staging.add_to_extras(&mut scene);
        if let Some(note) = staging.note() {
            request.note(note);
        }
        if how.wants(Format::Portable) {
            staging.add_as_nodes(&mut scene);
        }
        Content::Model(scene.into())
    }

    /// The main file comes last, so that the files that it names are there before it. `stem` is its
    /// path without an extension.
    pub(crate) fn encode(
        self,
        request: &mut Request,
        stem: &str,
        how: &Conversion,
    ) -> Result<Vec<File>> {
        let (extension, bytes) = match self {
            Content::Model(scene) => return encode_model(&scene, request, stem, how),
            Content::Font(font) => return encode_font(&font, stem),
            Content::Picture(image, None) => ("png", warpkit_export::png(&image)?),
            Content::Picture(image, Some(chosen)) => (
                "png",
                warpkit_export::png_with_note(&image, &format!(r#"{{"image":"{chosen}"}}"#))?,
            ),
            Content::Sound(sound) => encode_sound(sound, request, how)?,
            Content::Json(text) => ("json", text),
            Content::Raw(bytes) => ("bin", bytes),
        };
        Ok(vec![File { path: format!("{stem}.{extension}"), bytes }])
    }
}

fn encode_model(
    scene: &Scene,
    request: &mut Request,
    stem: &str,
    how: &Conversion,
) -> Result<Vec<File>> {
    let options = how.gltf_options();
    if options.has_channel_without_node(scene) {
        request.note(format!(
            "{} scrolls a texture through an animation channel that has no node, which some glTF loaders refuse. The format \"portable\" leaves that channel out",
            scene.name
        ));
    }
    if !how.wants(Format::Gltf) {
        return Ok(vec![File {
            path: format!("{stem}.glb"),
            bytes: options.glb_with(scene, request.pngs)?,
        }]);
    }
    let buffer = format!("{}.bin", stem.rsplit('/').next().unwrap_or(stem));
    let images = "../".repeat(stem.matches('/').count()) + SHARED_IMAGES;
    let gltf = options.separate_gltf_with(scene, &buffer, &images, request.pngs)?;
    let shared = gltf
        .images
        .into_iter()
        .map(|(name, bytes)| File { path: format!("{SHARED_IMAGES}/{name}"), bytes });
    let mut files: Vec<File> = shared.collect();
    if !gltf.buffer.is_empty() {
        files.push(File { path: format!("{stem}.bin"), bytes: gltf.buffer });
    }
    files.push(File { path: format!("{stem}.gltf"), bytes: gltf.json });
    Ok(files)
}

/// Gives a PNG and a BMFont file for the letters, and another pair for their outlines.
fn encode_font(font: &Font, stem: &str) -> Result<Vec<File>> {
    let mut files = Vec::new();
    for (sheet, suffix) in [(Some(&font.letters), ""), (font.outlines.as_ref(), "_outline")] {
        let Some(sheet) = sheet else { continue };
        let path = format!("{stem}{suffix}.png");
        let metrics = warpkit_export::bmfont(font, sheet, path.rsplit('/').next().unwrap_or(&path));
        files.push(File { path, bytes: warpkit_export::png(&sheet.image)? });
        files.push(File { path: format!("{stem}{suffix}.fnt"), bytes: metrics.into_bytes() });
    }
    Ok(files)
}

/// Gives the file's extension and its bytes.
fn encode_sound(
    sound: Sound,
    request: &mut Request,
    how: &Conversion,
) -> Result<(&'static str, Vec<u8>)> {
    let (wants_mp3, wants_pcm) = (how.wants(Format::Mp3), how.wants(Format::Pcm));
    if !warpkit_export::is_mp3(&sound) {
        if wants_mp3 || wants_pcm {
            request
                .note("the formats mp3 and pcm have no effect on waves that are not MP3 records");
        }
    } else if wants_pcm {
        ensure!(!wants_mp3, "choose the format mp3 or pcm, not both");
        return Ok(("wav", warpkit_export::wav(&Pcm::of(&sound)?.to_sound(&sound.name))?));
    } else if wants_mp3 {
        return Ok(("mp3", sound.data));
    }
    Ok(("wav", warpkit_export::wav(&sound)?))
}
