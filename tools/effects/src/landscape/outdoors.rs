//! Puts the ground, the objects, the rooms and the sky of a landscape together in one frame.

use std::cmp::Reverse;

use glam::{DMat4, DVec3, DVec4};
use warpkit_raster::{Draw, Fog};
use warpkit_scene::land::Land;
use warpkit_scene::{Blend, Daylight};

use super::ground::{self, GroundCell, GroundNormals};
use super::objects::{self, ModelRadii};
use super::tile_cache::TileCache;
use crate::error::Error;
use crate::sky::{SkyDraws, SkyView, sky_draws};
use crate::stage::{FaceCulling, RoomLight, Stage, StageView};

/// How a landscape is seen in one frame.
pub(crate) struct OutdoorView {
    pub clip_from_world: DMat4,
    pub eye: DVec3,
    /// How many samples one metre spans when `clip_from_world` gives it a w of 1.
    pub focal_length: f64,
    pub daylight: Daylight,
    /// The time, which moves scrolling textures.
    pub seconds: f64,
    pub shows: Shows,
    pub anisotropy: u32,
    /// The largest side of a ground tile, in texels.
    pub tile_size: u32,
}

/// The parts of a landscape that can be left out.
#[derive(Clone, Copy)]
pub(crate) struct Shows {
    pub light: bool,
    pub objects: bool,
    pub sky: bool,
    pub weather: bool,
    pub fog: bool,
    pub detail_levels: bool,
}

impl Shows {
    pub(crate) const ALL: Self = Self {
        light: true,
        objects: true,
        sky: true,
        weather: true,
        fog: true,
        detail_levels: true,
    };
}

/// The planes of a view. Each has a unit normal that points inward.
pub(super) struct Frustum([DVec4; 6]);

impl Frustum {
    pub(super) fn of(clip_from_world: &DMat4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|index| clip_from_world.row(index));
        Self([w + x, w - x, w + y, w - y, w + z, w - z].map(|it| it / it.truncate().length()))
    }

    pub(super) fn excludes(&self, centre: DVec3, radius: f64) -> bool {
        self.0.iter().any(|plane| plane.dot(centre.extend(1.0)) < -radius)
    }
}

impl OutdoorView {
    /// Returns the fog for a draw whose world matrix is `world`, if there is any.
    pub(super) fn fog_on(&self, draw: &Draw, world: &DMat4) -> Option<Fog> {
        let thickness = self.daylight.fog.filter(|_| self.shows.fog)?;
        let axes = [world.x_axis, world.y_axis, world.z_axis].map(|axis| axis.truncate());
        let to_eye = self.eye - world.w_axis.truncate();
        let mut fog = Fog::default();
        fog.eye = axes.map(|axis| (axis.dot(to_eye) / axis.length_squared().max(1e-20)) as f32);
        fog.scale = axes.map(|axis| axis.length() as f32);
        (fog.near, fog.far) = (thickness.near as f32, thickness.far as f32);
        // A glow fades away in fog. Adding the fog's colour would outline its polygons.
        if !matches!(draw.blend, Blend::Add | Blend::AlphaAdd | Blend::InverseAlphaAdd) {
            fog.color = thickness.color.map(|channel| channel as f32);
        }
        Some(fog)
    }
}

/// A landscape, together with everything for drawing it that is the same in every frame.
#[derive(Debug)]
pub(crate) struct Outdoors {
    /// Its scene has been moved to `stage`.
    pub land: Land,
    pub stage: Stage,
    pub(super) radii: ModelRadii,
    pub(super) normals: GroundNormals,
    pub(super) tiles: TileCache,
}

/// One frame of a landscape. It owns the ground's vertices and textures, which its draws borrow.
pub(crate) struct OutdoorFrame<'a> {
    outdoors: &'a Outdoors,
    pub view: OutdoorView,
    /// Whether the eye is in a room from which the outdoors cannot be seen.
    is_enclosed: bool,
    ground: Vec<GroundCell>,
}

/// Something that waits for its place in a frame's list of draws.
enum Item<'i, 'a> {
    Object(&'i mut Draw<'a>),
    Ground(&'a GroundCell),
}

impl Outdoors {
    pub(crate) fn new(mut land: Land) -> Result<Self, Error> {
        let stage = Stage::new(std::mem::take(&mut land.scene))?;
        let radii = ModelRadii::of(&land.models, stage.scene());
        let normals = GroundNormals::for_blocks(land.blocks.len());
        Ok(Self { land, stage, radii, normals, tiles: TileCache::default() })
    }

    /// Finds the ground that is in view, and merges its textures.
    pub(crate) fn frame(&self, view: OutdoorView) -> Result<OutdoorFrame<'_>, Error> {
        let room = self.stage.room_at(view.eye).filter(|_| view.shows.objects);
        let is_enclosed = room.is_some_and(|room| !room.is_open_to_outside);
        let ground = if is_enclosed { Vec::new() } else { ground::cells_in_view(self, &view)? };
        Ok(OutdoorFrame { outdoors: self, view, is_enclosed, ground })
    }
}

impl OutdoorFrame<'_> {
    /// Returns the colour of whatever nothing covers, if the sky gives it one.
    pub(crate) fn horizon_color(&self) -> Option<[f64; 3]> {
        let fog = self.view.daylight.fog.filter(|_| self.view.shows.sky && !self.is_enclosed);
        fog.map(|fog| fog.color)
    }

    /// Returns the draws. Solid things come first and nearest first, so that what they hide is
    /// never shaded. The sky follows, and then translucent things from far to near.
    pub(crate) fn draws(&self) -> Vec<Draw<'_>> {
        let (Outdoors { land, stage, .. }, view) = (self.outdoors, &self.view);
        let mut groups = Vec::new();
        if view.shows.objects {
            groups.push(self.room_draws());
            if !self.is_enclosed {
                groups.extend(objects::draws(self.outdoors, view));
            }
        }
        let mut sky = SkyDraws::default();
        if view.shows.sky && !self.is_enclosed {
            let sky_view = SkyView {
                clip_from_eye: view.clip_from_world * DMat4::from_translation(view.eye),
                eye_height: view.eye.y,
                seconds: view.seconds,
                weather: view.shows.weather && stage.room_at(view.eye).is_none(),
                lit: view.shows.light,
            };
            sky = sky_draws(stage, &land.models, &view.daylight, &sky_view);
        }

        // A draw is large, so only references are sorted and each draw is moved once.
        let (mut solid, mut translucent) = (Vec::new(), Vec::new());
        for (distance, draw) in groups.iter_mut().flatten() {
            let list = if draw.depth_write { &mut solid } else { &mut translucent };
            list.push(((*distance as f32).to_bits(), Item::Object(draw)));
        }
        for cell in &self.ground {
            solid.push(((cell.distance as f32).to_bits(), Item::Ground(cell)));
        }
        solid.sort_by_key(|&(distance, _)| distance);
        translucent.sort_by_key(|&(distance, _)| Reverse(distance));

        let (blank, ground) = (Draw::new(&[], &[], &[]), ground::shared_draw(view));
        let take = |(_, item)| match item {
            Item::Object(draw) => std::mem::replace(draw, blank.clone()),
            Item::Ground(cell) => cell.draw(&ground),
        };
        let count = solid.len() + sky.behind.len() + translucent.len() + sky.in_front.len();
        let mut draws = Vec::with_capacity(count);
        draws.extend(solid.into_iter().map(take));
        draws.extend(sky.behind);
        draws.extend(translucent.into_iter().map(take));
        draws.extend(sky.in_front);
        draws
    }

    fn room_draws(&self) -> Vec<(f64, Draw<'_>)> {
        let (stage, view) = (&self.outdoors.stage, &self.view);
        let room_light =
            RoomLight { eye: view.eye, open_ambient: view.daylight.ambient_on_objects() };
        let draws = stage.draws(&StageView {
            clip_from_world: view.clip_from_world,
            pose: stage.rest_pose(),
            light: None,
            rooms: view.shows.light.then_some(room_light),
            culling: FaceCulling::Clockwise,
            seconds: view.seconds,
        });
        let world_from_clip = view.clip_from_world.inverse();
        let mut placed = Vec::with_capacity(draws.len());
        for mut draw in draws {
            let world = world_from_clip * DMat4::from_cols_array(&draw.matrix);
            draw.anisotropy = view.anisotropy;
            if !self.is_enclosed {
                draw.fog = view.fog_on(&draw, &world);
            }
            objects::make_cut_out_solid(&mut draw);
            placed.push((world.w_axis.truncate().distance(view.eye), draw));
        }
        placed
    }
}
