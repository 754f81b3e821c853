//! The outdoor world: from the air, from the ground, or as a map.

mod camera;
pub(crate) mod day;
mod ground;
mod map;
mod objects;
pub(crate) mod outdoors;
mod parameters;
mod tile_cache;

use serde_json::json;
use warpkit_raster::{Draw, Renderer};
use warpkit_scene::land::Land;
use warpkit_scene::{Image, Scene, Sky};

use self::day::HOURS_PER_DAY;
use self::outdoors::{OutdoorView, Outdoors, Shows};
use self::parameters::{LandParameters, NAMES, Vantage};
use crate::effect::{Effect, endless_frame_count};
use crate::error::Error;
use crate::parameters::{Choice, NoEffect, Parameter, Settings};
use crate::stage::camera::view_distance;
use crate::stage::limit_mip_levels;
use crate::stage::screen::color_bytes;

const PLAIN_BACKGROUND: [f64; 3] = [0.16, 0.17, 0.2];
const EXPORTED_TILE_SIZE: u32 = 128;
/// The most texels of ground in one exported model, which is 512 MiB before they are compressed.
const MAX_EXPORTED_TEXELS: u64 = 1 << 27;

/// A view of an outdoor area.
#[derive(Debug)]
pub struct Landscape(Outdoors);

impl LandParameters {
    /// Returns the kind of day, and the time of day as a fraction of it.
    fn moment(&self, sky: &Sky) -> Result<(usize, f64), Error> {
        let (day_group, start) = match self.clock {
            Some(clock) => {
                let date = sky.date(clock + if self.day_length > 0.0 { 0.0 } else { self.time });
                (date.day_group, date.time_of_day)
            }
            None => (
                day::day_group(sky, self.day_group.as_deref(), NAMES.day_group)?,
                self.hour / HOURS_PER_DAY,
            ),
        };
        let passed = if self.day_length > 0.0 { self.time / self.day_length } else { 0.0 };
        Ok((day_group, (start + passed).fract()))
    }

    fn vantage(&self, land: &Land) -> Vantage {
        self.view.unwrap_or(match land.spot {
            _ if land.is_whole_world => Vantage::Map,
            Some(_) => Vantage::Ground,
            None => Vantage::Overview,
        })
    }

    fn shows(&self, vantage: Vantage) -> Shows {
        // From far enough away to see a whole area, the game would show only fog and no trees.
        let as_in_game = self.light && (vantage == Vantage::Ground || self.eye.is_some());
        let has_distance = vantage != Vantage::Map;
        Shows {
            light: self.light,
            objects: self.objects,
            sky: has_distance && self.sky.unwrap_or(self.light),
            weather: self.weather,
            fog: has_distance && self.fog.unwrap_or(as_in_game),
            detail_levels: has_distance && self.detail_levels.unwrap_or(as_in_game),
        }
    }

    fn background(&self, horizon: Option<[f64; 3]>) -> [u8; 3] {
        color_bytes(self.background.or(horizon).unwrap_or(PLAIN_BACKGROUND))
    }
}

impl Landscape {
    /// The parameters of this effect, in the order in which the help lists them.
    pub const PARAMETERS: &[Parameter] = LandParameters::TABLE;

    /// Prepares an area for drawing.
    pub fn new(land: Land) -> Result<Self, Error> {
        Outdoors::new(land).map(Self)
    }

    /// Turns an area into a scene for export. Its `extras` have the sky and the present light.
    pub fn scene(mut land: Land, settings: &Settings) -> Result<Scene, Error> {
        let parameters = LandParameters::read(settings);
        let side = parameters.tile_size.unwrap_or(EXPORTED_TILE_SIZE.min(land.tiles.full_size));
        let count = land.tiles.recipes.len().max(1) as u64;
        if count * u64::from(side).pow(2) > MAX_EXPORTED_TEXELS {
            let most = (MAX_EXPORTED_TEXELS / count).isqrt();
            let expected = format!(
                "at most {most}, because this area has {count} different tiles and the limit is \
                 {MAX_EXPORTED_TEXELS} texels. For larger tiles, export fewer blocks at a time"
            );
            let name = NAMES.tile_size.as_str();
            return Err(Error::BadValue { name, found: side.to_string(), expected });
        }
        let (day_group, time_of_day) = parameters.moment(&land.sky)?;
        let light = land.sky.daylight(day_group, time_of_day);
        let fog =
            light.fog.map(|fog| json!({ "near": fog.near, "far": fog.far, "color": fog.color }));
        let daylight = json!({
            "day_group": day_group,
            "time_of_day": time_of_day,
            "sun": light.sun,
            "sun_color": light.sun_color,
            "ambient": light.ambient,
            "object_ambient": light.object_ambient,
            "ambient_color": light.ambient_color,
            "fog": fog,
        });
        land.scene.extras.insert("daylight".into(), daylight);
        land.scene.extras.insert("sky".into(), json!(land.sky));
        if !parameters.objects {
            land.remove_objects();
        }
        let mut scene = land.into_scene(side);
        if parameters.room_light {
            scene.add_lamp_nodes();
        }
        Ok(scene)
    }

    /// Calls `take` with the draws of a view in perspective, and the colour to clear the picture to.
    /// `size` counts samples.
    pub fn with_draws<T>(
        &self,
        settings: &Settings,
        size: [u32; 2],
        take: impl FnOnce(&[Draw], [u8; 3]) -> T,
    ) -> Result<T, Error> {
        if self.0.land.is_whole_world {
            return Err(Error::Unfit(
                "the whole world can only be drawn as a map. For another view, name a block such as land:A9B4+5",
            ));
        }
        let parameters = LandParameters::read(settings);
        let frame = self.0.frame(self.view(&parameters, size)?)?;
        let mut draws = frame.draws();
        limit_mip_levels(&mut draws, parameters.mip_levels);
        Ok(take(&draws, parameters.background(frame.horizon_color())))
    }

    fn view(&self, parameters: &LandParameters, size: [u32; 2]) -> Result<OutdoorView, Error> {
        let (land, [width, height]) = (&self.0.land, size.map(f64::from));
        let vantage = parameters.vantage(land);
        let (clip_from_world, eye) = match vantage {
            Vantage::Map => map::camera(land),
            _ => camera::place(&self.0, parameters, vantage, width / height),
        };
        let (day_group, time_of_day) = parameters.moment(&land.sky)?;
        Ok(OutdoorView {
            clip_from_world,
            eye,
            focal_length: view_distance(parameters.fov) * height / 2.0,
            daylight: land.sky.daylight(day_group, time_of_day),
            seconds: parameters.time,
            shows: parameters.shows(vantage),
            anisotropy: parameters.aniso.probes(),
            tile_size: parameters.tile_size.unwrap_or(u32::MAX).min(land.tiles.full_size),
        })
    }
}

impl Effect for Landscape {
    fn settings(&self) -> Settings {
        Settings::new(Self::PARAMETERS)
    }

    fn draw(
        &self,
        settings: &Settings,
        renderer: &mut Renderer,
        frame: &mut Image,
    ) -> Result<(), Error> {
        let parameters = LandParameters::read(settings);
        let size =
            [frame.width(), frame.height()].map(|side| side.saturating_mul(renderer.samples()));
        if parameters.vantage(&self.0.land) == Vantage::Map {
            let view = self.view(&parameters, size)?;
            return map::draw(&self.0, &view, parameters.background(None), renderer, frame);
        }
        Ok(self.with_draws(settings, size, |draws, clear| renderer.render(draws, clear, frame))??)
    }

    fn own_size(&self, settings: &Settings) -> Option<[u32; 2]> {
        let land = &self.0.land;
        (LandParameters::read(settings).vantage(land) == Vantage::Map).then(|| map::own_size(land))
    }

    fn is_still(&self, settings: &Settings) -> bool {
        let parameters = LandParameters::read(settings);
        let days_pass = parameters.day_length > 0.0 || parameters.clock.is_some();
        parameters.vantage(&self.0.land) == Vantage::Map && !days_pass
    }

    fn automatic_values(&self) -> Vec<(&'static str, String)> {
        let vantage = LandParameters::read(&self.settings()).vantage(&self.0.land);
        let view = Vantage::WORDS[vantage as usize];
        vec![
            (NAMES.view.as_str(), view.into()),
            (NAMES.heading.as_str(), self.0.standing_place().1.to_string()),
        ]
    }

    fn frame_count(&self, settings: &Settings, fps: f64) -> u64 {
        let parameters = LandParameters::read(settings);
        match parameters.turntable.max(parameters.day_length) {
            0.0 => endless_frame_count(fps),
            seconds => ((seconds * fps).round() as u64).max(1),
        }
    }

    fn notes(&self, settings: &Settings) -> Vec<String> {
        let (parameters, land) = (LandParameters::read(settings), &self.0.land);
        let vantage = parameters.vantage(land);
        let (shows, has_eye) = (parameters.shows(vantage), parameters.eye.is_some());
        let is_overview = vantage == Vantage::Overview && !has_eye;
        let mut notes = settings.notes_on_overridden(&[
            NoEffect {
                when: vantage == Vantage::Map,
                names: &[
                    NAMES.heading,
                    NAMES.pitch,
                    NAMES.zoom,
                    NAMES.height,
                    NAMES.eye,
                    NAMES.target,
                    NAMES.fov,
                    NAMES.turntable,
                    NAMES.sky,
                    NAMES.weather,
                    NAMES.fog,
                    NAMES.detail_levels,
                    NAMES.mip_levels,
                    NAMES.aniso,
                ],
                reason: "on a map",
            },
            NoEffect {
                when: land.is_whole_world && parameters.objects,
                names: &[NAMES.objects],
                reason: "on land:all, which has only the ground",
            },
            NoEffect {
                when: has_eye,
                names: &[NAMES.zoom, NAMES.height],
                reason: "while `eye` places the camera",
            },
            NoEffect { when: is_overview, names: &[NAMES.height], reason: "without `view=ground`" },
            NoEffect {
                when: !is_overview,
                names: &[NAMES.zoom],
                reason: "without `view=overview`",
            },
            NoEffect {
                when: !is_overview && parameters.target.is_some(),
                names: &[NAMES.heading, NAMES.pitch],
                reason: "while `target` aims the camera",
            },
            NoEffect {
                when: !(shows.light || shows.sky || shows.fog),
                names: &[NAMES.hour, NAMES.day_group, NAMES.clock, NAMES.day_length],
                reason: "without light, sky and fog",
            },
            NoEffect {
                when: parameters.clock.is_some(),
                names: &[NAMES.hour, NAMES.day_group],
                reason: "while `clock` gives the date",
            },
            NoEffect { when: !shows.sky, names: &[NAMES.weather], reason: "without the sky" },
            NoEffect {
                when: !shows.objects,
                names: &[NAMES.detail_levels],
                reason: "without objects",
            },
            NoEffect {
                when: parameters.tile_size > Some(land.tiles.full_size),
                names: &[NAMES.tile_size],
                reason: "on a picture when it is above the game's own size",
            },
        ]);
        if vantage == Vantage::Ground && land.extent == [1, 1] {
            notes.push(
                "only one block is drawn. To see as far as the game does, add +5 to its name"
                    .into(),
            );
        }
        if (shows.sky || shows.light) && land.sky.days.is_empty() {
            notes.push("this world has no sky, so the light is the same at every hour".into());
        }
        notes
    }
}
