//! What a record that decodes can still get wrong, so that importing it would fail.

use std::collections::BTreeMap;

use warpkit_dat::records::{
    EnvCell, Environment, Frame, Placed, Polygon, Record, Vertex, VertexArray, WaveFormat,
};
use warpkit_dat::{Id, Key, Kind};

/// For each Environment, its shapes' keys and how many surfaces each needs.
pub(super) type Rooms = BTreeMap<Id, Vec<(u32, usize)>>;

type Checked = Result<(), String>;

pub(super) fn rooms_of(environment: &Environment) -> (Id, Vec<(u32, usize)>) {
    let shapes = environment.shapes.iter();
    (environment.id, shapes.map(|it| (it.key, surfaces_needed(&it.value.polygons))).collect())
}

pub(super) fn check(key: Key, record: &Record, rooms: &Rooms) -> Checked {
    let all_are = |kind| typed(record.references(key).iter().map(|key| key.id()), &[kind]);
    match record {
        Record::GfxObj(mesh) => {
            typed(mesh.surfaces.iter().copied(), &[Kind::Surface])?;
            typed(mesh.degrade_info, &[Kind::GfxObjDegradeInfo])?;
            enough_surfaces(surfaces_needed(&mesh.polygons), mesh.surfaces.len())?;
            corners(&mesh.vertices, &mesh.polygons)
        }
        Record::Environment(environment) => (environment.shapes.iter())
            .try_for_each(|shape| corners(&shape.value.vertices, &shape.value.polygons)),
        Record::Setup(setup) => {
            typed(setup.parts.iter().copied(), &[Kind::GfxObj])?;
            finite_frames(setup.resting_pose().into_iter().flat_map(|pose| &pose.frames))?;
            finite(setup.scales.as_flattened())?;
            typed([setup.default_animation], &[Kind::Animation])?;
            typed([setup.default_script], &[Kind::PhysicsScript])?;
            typed([setup.default_motion_table], &[Kind::MotionTable])?;
            typed([setup.default_sound_table], &[Kind::SoundTable])?;
            typed([setup.default_script_table], &[Kind::PhysicsScriptTable])
        }
        Record::Surface(surface) => {
            typed([surface.texture], &[Kind::SurfaceTexture])?;
            typed([surface.palette], &[Kind::Palette])?;
            finite(&[surface.translucency, surface.luminosity, surface.diffuse])
        }
        Record::Animation(animation) => {
            let poses = animation.poses.iter().flat_map(|pose| &pose.frames);
            finite_frames(poses.chain(&animation.root_motion))
        }
        Record::SurfaceTexture(texture) => {
            require(!texture.images.is_empty(), || "found no image, expected one or more".into())?;
            all_are(Kind::RenderSurface)
        }
        Record::Wave(wave) => {
            let format = WaveFormat::of(&wave.header);
            require(format.is_some_and(|it| it.channels > 0 && it.sample_rate > 0), || {
                "its header is under 16 bytes long, or has no channels or no sample rate".into()
            })
        }
        Record::RenderSurface(_) | Record::PalSet(_) => all_are(Kind::Palette),
        Record::GfxObjDegradeInfo(_) | Record::ParticleEmitter(_) => all_are(Kind::GfxObj),
        Record::SoundTable(_) => all_are(Kind::Wave),
        Record::MotionTable(table) => {
            finite(table.motions().flat_map(|it| &it.clips).map(|clip| &clip.frames_per_second))?;
            all_are(Kind::Animation)
        }
        Record::PhysicsScriptTable(_) => all_are(Kind::PhysicsScript),
        Record::LandBlockInfo(info) => {
            models(info.objects.iter().chain(info.buildings.iter().map(|it| &it.shell)))
        }
        Record::EnvCell(cell) => {
            finite_frames([&cell.frame])?;
            models(cell.objects.iter())?;
            room(cell, rooms)
        }
        _ => Ok(()),
    }
}

fn require(holds: bool, problem: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(problem()) }
}

fn finite<'a>(numbers: impl IntoIterator<Item = &'a f32>) -> Checked {
    let stray = numbers.into_iter().find(|number| !number.is_finite());
    stray.map_or(Ok(()), |found| Err(format!("found {found}, expected finite numbers")))
}

fn finite_frames<'a>(frames: impl IntoIterator<Item = &'a Frame>) -> Checked {
    finite(frames.into_iter().flat_map(|frame| frame.origin.iter().chain(&frame.rotation)))
}

fn typed(ids: impl IntoIterator<Item = Id>, kinds: &[Kind]) -> Checked {
    ids.into_iter().filter_map(Id::some).try_for_each(|id| {
        let kind = Key::from(id).kind();
        require(kinds.contains(&kind), || {
            let names: Vec<&str> = kinds.iter().map(|kind| kind.name()).collect();
            format!("found the id {id} ({kind}), expected that of a {}", names.join(" or "))
        })
    })
}

fn models<'a>(placed: impl Iterator<Item = &'a Placed> + Clone) -> Checked {
    finite_frames(placed.clone().map(|placed| &placed.frame))?;
    typed(placed.map(|placed| placed.model), &[Kind::GfxObj, Kind::Setup])
}

fn room(cell: &EnvCell, rooms: &Rooms) -> Checked {
    let (environment, shape) = (cell.environment_id(), u32::from(cell.shape));
    let Some(shapes) = rooms.get(&environment) else { return Ok(()) };
    match shapes.iter().find(|(key, _)| *key == shape) {
        Some(&(_, needed)) => enough_surfaces(needed, cell.surfaces.len()),
        None => Err(format!("found shape {shape}, which Environment {environment} does not have")),
    }
}

fn drawn(polygons: &[Polygon]) -> impl Iterator<Item = &Polygon> {
    polygons.iter().filter(|polygon| polygon.vertices.len() >= 3)
}

fn surfaces_needed(polygons: &[Polygon]) -> usize {
    let highest = drawn(polygons).map(|polygon| match polygon.sides {
        Polygon::BOTH_SIDES_DISTINCT => polygon.positive_surface.max(polygon.negative_surface),
        _ => polygon.positive_surface,
    });
    highest.max().and_then(|index| usize::try_from(index).ok()).map_or(0, |index| index + 1)
}

fn enough_surfaces(needed: usize, count: usize) -> Checked {
    require(needed <= count, || {
        format!("a polygon has surface index {}, expected one below {count}", needed - 1)
    })
}

fn corners(array: &VertexArray, polygons: &[Polygon]) -> Checked {
    let highest = array.vertices.iter().map(|vertex| usize::from(vertex.id)).max();
    let mut by_id = vec![None; highest.map_or(0, |id| id + 1)];
    for vertex in array.vertices.iter() {
        by_id[usize::from(vertex.id)] = Some(vertex);
    }
    for polygon in drawn(polygons) {
        for (corner, &id) in polygon.vertices.iter().enumerate() {
            let is_finite = |vertex: &Vertex| {
                let sides = [&polygon.positive_uvs, &polygon.negative_uvs].into_iter();
                let uvs = sides.filter_map(|side| vertex.uvs.get(usize::from(*side.get(corner)?)));
                vertex.position.iter().chain(uvs.flatten()).all(|part| part.is_finite())
            };
            let fault = match by_id.get(usize::from(id)).copied().flatten().map(is_finite) {
                Some(true) => continue,
                Some(false) => "whose position or UV is not finite",
                None => "which is not stored",
            };
            return Err(format!("polygon {} uses vertex {id}, {fault}", polygon.id));
        }
    }
    Ok(())
}
