//! One mutated record or pod file in a sound game, taken through all that reads it.

use std::fs;
use std::path::Path;

use serde_json::Value;
use warpkit_dat::records::Record;
use warpkit_dat::{ArchiveKind, Header, Key, Kind};
use warpkit_project::extract::extract;
use warpkit_project::render::{self, Canvas, Sequence};
use warpkit_project::slice::slice;
use warpkit_project::timeline::write_audio;
use warpkit_project::verify::{Demands, verify};
use warpkit_project::{
    Asset, Choice, Conversion, Format, Options, Output, Result, Source, Subject, Surroundings,
    inspect,
};

use crate::corpus::{self, Records};
use crate::runner::{Input, Target, overwrite};
use crate::{division, land, records};

/// Takes a source and a folder for outputs, and tells whether all went well.
type Job = fn(&Source, &Input, &Path) -> bool;

pub(crate) fn targets() -> Vec<Target> {
    use Kind::*;
    let mut game = corpus::small_game();
    land::add_to(&mut game);
    let sample = whole_sample();
    let target = |name, roots: &[Key], kinds: &[Kind], job: Job| {
        // The small game leaves out the sample's people.
        let is_small = roots.iter().all(|root| game.contains_key(root));
        let needed = needed_by(roots, if is_small { &game } else { &sample });
        let seeds = needed.iter().filter(|(key, _)| kinds.contains(&key.kind()));
        let seeds = seeds.map(|(key, bytes)| Input::new(key, bytes.clone())).collect();
        Target::new(name, seeds, records::mutate, move |input, folder| {
            write_game(&needed, input, folder);
            let source = Source::open(folder.join("game"), Options::default()).unwrap();
            verify(&source, Demands::default(), &|_, _| ()).unwrap();
            job(&source, input, folder)
        })
        .slow()
    };
    let is_medium =
        |key: &Key| matches!(key.kind(), RenderSurface | SurfaceTexture | Wave | SoundTable);
    let media: Vec<Key> = game.keys().copied().filter(is_medium).collect();
    let (golem, maps) =
        ([corpus::GOLEM.into()], [Header::new(ArchiveKind::Portal).master_map.into()]);
    let rooms = [EnvCell, LandBlockInfo, Environment];
    let looks = [GfxObj, Setup, Surface, SurfaceTexture, RenderSurface, Palette];
    vec![
        target("model", &golem, &looks, model),
        target("motion", &golem, &[Setup, MotionTable, Animation, PhysicsScript], model),
        target("dungeon", &[corpus::LANDBLOCK_INFO], &rooms, |source, _, folder| {
            convert(source, &corpus::LANDBLOCK_INFO.to_string(), folder, &[])
        }),
        target(
            "tunnel",
            &maps,
            &[&looks[..], &[Animation, EnumIDMap]].concat(),
            |source, _, folder| convert(source, "portal", folder, &[("time", "0.1")]),
        ),
        target("audio mix", &maps, &[Animation, SoundTable, Wave], |source, _, folder| {
            mix(source, folder).is_ok()
        }),
        target(
            "image or sound",
            &media,
            &[RenderSurface, Palette, Wave, SoundTable],
            |source, input, folder| export(source, &input.name, folder),
        ),
        target("land", &land::ROOTS, &[Region, Scene, LandBlock, LandBlockInfo], |source, _, _| {
            land::import(source)
        }),
        target(
            "character",
            &[warpkit_import::Character::CHAR_GEN.into()],
            &[CharGen, ClothingTable, PalSet, Palette],
            |source, _, folder| convert(source, "character:aluvian/male,skin=1", folder, &[]),
        ),
        pod_tree(),
        scripts("portal's script", &sample, "0x020001B3", "0x3300067A"),
        scripts("player's script", &sample, "0x02000001", "0x33000332"),
    ]
}

fn needed_by(roots: &[Key], game: &Records) -> Records {
    let (mut needed, mut pending) = (Records::new(), roots.to_vec());
    while let Some(key) = pending.pop() {
        if needed.insert(key, game[&key].clone()).is_none() {
            pending.extend(Record::decode(key, &game[&key]).unwrap().references(key));
        }
    }
    needed
}

fn write_game(records: &Records, input: &Input, folder: &Path) {
    let changed: Key = input.name.parse().unwrap();
    fs::create_dir_all(folder.join("game")).unwrap();
    for kind in [ArchiveKind::Portal, ArchiveKind::Cell] {
        let own = records.iter().filter(|(key, _)| kind.key(key.id()) == **key);
        let own = own.map(|(key, bytes)| (key, if *key == changed { &input.bytes } else { bytes }));
        let bytes = corpus::archive(Header::new(kind), 0, own);
        overwrite(&folder.join("game").join(kind.file_name()), &bytes);
    }
}

fn model(source: &Source, _: &Input, folder: &Path) -> bool {
    convert(source, &corpus::GOLEM.to_string(), folder, &[("clip", "0"), ("time", "0.1")])
}

fn whole_sample() -> Records {
    let folder = tempfile::tempdir().unwrap();
    warpkit_project::write_sample(folder.path()).unwrap();
    corpus::read(folder.path())
}

/// A model plays a script, after that script, one that it calls or one of its emitters has changed.
fn scripts(name: &str, game: &Records, model: &'static str, script: &'static str) -> Target {
    let roots: [Key; 2] = [model, script].map(|id| id.parse().unwrap());
    let (needed, played) = (needed_by(&roots, game), needed_by(&roots[1..], game));
    let is_seed = |key: &Key| matches!(key.kind(), Kind::PhysicsScript | Kind::ParticleEmitter);
    let seeds = played.iter().filter(|(key, _)| is_seed(key));
    let seeds = seeds.map(|(key, bytes)| Input::new(key, bytes.clone())).collect();
    let trial = move |input: &Input, folder: &Path| {
        write_game(&needed, input, folder);
        let source = Source::open(folder.join("game"), Options::default()).unwrap();
        let mut how = Conversion::default();
        how.set.push(("script".into(), script.into()));
        export_as(&source, model, &how, folder)
            & draw(&source, model, &[("script", script), ("time", "2")]).is_ok()
    };
    Target::new(name, seeds, records::mutate, trial).slow()
}

fn pod_tree() -> Target {
    let seeds = division::seeds();
    let tree = seeds.clone();
    let trial = move |input: &Input, folder: &Path| {
        // The first form of each file is written last, and so stays.
        for file in tree.iter().rev().chain([input]) {
            let path = folder.join("game").join(&file.name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            overwrite(&path, &file.bytes);
        }
        let source = Source::open(folder.join("game"), Options::default()).unwrap();
        verify(&source, Demands::default(), &|_, _| ()).unwrap();
        inspect::show_file(&source, source.pod_file(&input.name).unwrap()).unwrap();
        convert(&source, "tsphere", folder, &[("time", "1")])
            & convert(&source, "warp", folder, &[("tess", "1"), ("time", "1")])
    };
    Target::new("pod tree", seeds, division::mutate, trial).slow()
}

/// Every stage is tried, even after another has refused.
fn convert(source: &Source, name: &str, folder: &Path, set: &[(&str, &str)]) -> bool {
    let sliced = slice(source, &Choice::of([name]), &folder.join("slice")).is_ok();
    let _ = fs::remove_dir_all(folder.join("slice"));
    sliced & export(source, name, folder) & draw(source, name, set).is_ok()
}

fn export(source: &Source, name: &str, folder: &Path) -> bool {
    let mut how = Conversion::default();
    how.formats.push(Format::Pcm);
    how.set.extend((name == "warp").then(|| ("tess".into(), "1".into())));
    export_as(source, name, &how, folder)
}

fn export_as(source: &Source, name: &str, how: &Conversion, folder: &Path) -> bool {
    let Ok(done) = extract(source, &Choice::of([name]), how, folder, &|_, _| ()) else {
        return false;
    };
    for path in done.files {
        if path.extension().is_some_and(|extension| extension == "glb") {
            assert_finite(&fs::read(&path).unwrap());
        }
        fs::remove_file(path).unwrap();
    }
    done.failures.is_empty()
}

/// glTF has no infinity or NaN. In its JSON they would stand as null.
fn assert_finite(glb: &[u8]) {
    fn has_null(value: &Value) -> bool {
        match value {
            Value::Array(items) => items.iter().any(has_null),
            Value::Object(fields) => {
                fields.iter().any(|(name, it)| name != "extras" && has_null(it))
            }
            other => other.is_null(),
        }
    }
    let length = u32::from_le_bytes(*glb[12..].first_chunk().unwrap()) as usize;
    let (json, rest) = glb[20..].split_at(length);
    let json: Value = serde_json::from_slice(json).unwrap();
    assert!(!has_null(&json), "{json}");
    let number = |value: &Value| value.as_u64().unwrap() as usize;
    let accessors = json["accessors"].as_array().into_iter().flatten();
    for accessor in accessors.filter(|accessor| accessor["componentType"] == 5126) {
        let view = &json["bufferViews"][number(&accessor["bufferView"])];
        let bytes = &rest[8 + number(&view["byteOffset"])..][..number(&view["byteLength"])];
        let finite = bytes.as_chunks().0.iter().all(|&it| f32::from_le_bytes(it).is_finite());
        assert!(finite, "{accessor} has a number that is not finite");
    }
}

fn draw(source: &Source, name: &str, set: &[(&str, &str)]) -> Result<()> {
    let owned = Vec::from_iter(set.iter().map(|&(name, value)| (name.into(), value.into())));
    let subject =
        Subject::open_for(source, &source.asset(name)?, &Surroundings::default(), &owned)?;
    let mut settings = subject.effect().settings();
    set.iter().for_each(|(name, value)| settings.set(name, value).unwrap());
    let _ = Sequence::new(subject.effect(), settings.clone(), None, None);
    render::still(subject.effect(), &settings, Canvas::new("32x24".parse()?, 1)?).map(drop)
}

fn mix(source: &Source, folder: &Path) -> Result<()> {
    let subject = Subject::open(source, &Asset::Portal, &Surroundings::default())?;
    let sequence = Sequence::new(subject.effect(), subject.effect().settings(), None, Some(0..8))?;
    let path = folder.join("mix.wav");
    write_audio(source, &Asset::Portal, &sequence, false, &Output::default(), &path)?;
    Ok(fs::remove_file(path)?)
}
