//! Portal space: its ids, its tunnel and its sounds. Every id comes from the archive.

use std::sync::Arc;

use serde::Serialize;
use warpkit_dat::records::{Action, Animation, EnumIdMap, Setup, SoundEntry, SoundTable};
use warpkit_dat::{Id, Key};
use warpkit_scene::{Clip, Scene, SoundCue};

use super::attachments::add_holding_locations;
use super::builder::Builder;
use super::clips::{Segment, make_clip};
use super::setups::add_setup;
use crate::{Error, Reader, Referrer};

/// The enum group of interface assets, and three of its values.
const UI_ASSETS: u32 = 7;
const TUNNEL_SETUP: u32 = 0x1000_0001;
const TUNNEL_ANIMATION: u32 = 0x1000_0002;
const UI_SOUND_TABLE: u32 = 0x1000_0003;
const FRAMES_PER_SECOND: f64 = 40.0;
/// The retail game has one drone. Each adds a cue and a voice to the mix on every loop.
const MAX_DRONES: usize = 256;

/// The records that portal space starts from.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PortalIds {
    /// The tunnel's Setup.
    pub setup: Id,
    /// The Animation that the tunnel plays.
    pub animation: Id,
    /// The SoundTable of the user interface, which names the two waves below.
    pub sound_table: Id,
    /// The Wave that plays on entering portal space.
    pub enter_wave: Id,
    /// The Wave that plays on leaving portal space.
    pub exit_wave: Id,
}

/// The tunnel's model.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Tunnel {
    /// The model. Its only clip is the loop that the client plays, which skips frame 0.
    pub scene: Scene,
    /// A clip with a key for every stored frame, including frame 0.
    pub frames: Clip,
}

/// What portal space plays, and when. A cue's sound is a Wave's id.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct PortalSounds {
    /// The sound that plays on entering portal space.
    pub enter: SoundCue,
    /// The sound that plays on leaving portal space.
    pub exit: SoundCue,
    /// The sounds that the tunnel's Animation plays, each with the frame on which it starts.
    pub drones: Vec<(u32, SoundCue)>,
    /// The number of frames in the tunnel's Animation.
    pub frame_count: u32,
    /// The enter wave, the exit wave and each distinct drone, each with the record that names it.
    pub waves: Vec<(Id, Referrer)>,
}

impl PortalSounds {
    /// The waves, called `enter`, `exit`, `drone`, `drone_2` and so on.
    pub fn roles(&self) -> Vec<(String, Id, Referrer)> {
        let names = ["enter", "exit", "drone"]
            .map(String::from)
            .into_iter()
            .chain((2..).map(|number| format!("drone_{number}")));
        names.zip(&self.waves).map(|(name, &(wave, referrer))| (name, wave, referrer)).collect()
    }
}

impl Reader<'_> {
    /// Finds the id of the tunnel's Setup. This works even if the sounds are absent.
    pub fn tunnel_id(&mut self) -> Result<Id, Error> {
        let assets = self.enum_group(UI_ASSETS)?;
        self.look_up(&assets, TUNNEL_SETUP)
    }

    /// Every record that is read for the tunnel and its sounds.
    pub fn portal_records(&self) -> Result<Vec<Key>, Error> {
        let mut reader = self.side_reader();
        reader.tunnel()?;
        for (wave, referrer) in reader.portal_sounds()?.waves {
            reader.bytes(wave.into(), referrer)?;
        }
        Ok(reader.provenance.names().iter().filter_map(|name| name.parse().ok()).collect())
    }

    /// Looks up the ids of portal space's records in the archive's enum maps.
    pub fn portal_ids(&mut self) -> Result<PortalIds, Error> {
        let assets = self.enum_group(UI_ASSETS)?;
        let (sound_table, [enter, exit]) = self.portal_entries(&assets)?;
        Ok(PortalIds {
            setup: self.look_up(&assets, TUNNEL_SETUP)?,
            animation: self.look_up(&assets, TUNNEL_ANIMATION)?,
            sound_table,
            enter_wave: enter.wave,
            exit_wave: exit.wave,
        })
    }

    /// Imports the tunnel's model and its animation. This works even if the sounds are absent.
    pub fn tunnel(&mut self) -> Result<Tunnel, Error> {
        let assets = self.enum_group(UI_ASSETS)?;
        let setup: Setup = self.get(self.look_up(&assets, TUNNEL_SETUP)?, assets.id)?;
        let animation = self.tunnel_animation(&assets)?;
        let mut builder = Builder::new(self, setup.id);
        let rig = add_setup(&mut builder, &setup, None)?;
        add_holding_locations(&mut builder, &setup, &rig)?;
        let from =
            |low| [Segment { animation: &animation, low, high: -1, rate: FRAMES_PER_SECOND }];
        let frames = make_clip(&mut builder, "frames".into(), &rig, &from(0))?;
        let looped = make_clip(&mut builder, "portal".into(), &rig, &from(1))?;
        builder.scene.clips.push(looped);
        Ok(Tunnel { scene: builder.scene, frames })
    }

    /// Finds which sounds portal space plays, and when. The waves themselves are not read.
    pub fn portal_sounds(&mut self) -> Result<PortalSounds, Error> {
        let assets = self.enum_group(UI_ASSETS)?;
        let (table, [enter, exit]) = self.portal_entries(&assets)?;
        let animation = self.tunnel_animation(&assets)?;
        let mut waves = vec![(enter.wave, table.into()), (exit.wave, table.into())];
        let mut drones = Vec::new();
        for (frame, pose) in (0..).zip(&animation.poses) {
            for hook in pose.hooks.iter().filter(|hook| hook.direction >= 0) {
                let (wave, volume) = match hook.action {
                    Action::Sound { wave } => (wave, 1.0),
                    Action::SoundTweaked { wave, volume, .. } => (wave, volume),
                    _ => continue,
                };
                if drones.len() == MAX_DRONES {
                    return Err(self.unsupported(format!(
                        "Animation {} is past the limit of {MAX_DRONES} sounds in portal space",
                        animation.id
                    )));
                }
                drones.push((frame, SoundCue::new(wave.to_string(), volume)));
                if waves[2..].iter().all(|&(known, _)| known != wave) {
                    waves.push((wave, animation.id.into()));
                }
            }
        }

        let [enter, exit] =
            [enter, exit].map(|entry| SoundCue::new(entry.wave.to_string(), entry.volume));
        Ok(PortalSounds { enter, exit, drones, frame_count: animation.poses.len() as u32, waves })
    }

    fn tunnel_animation(&mut self, assets: &EnumIdMap) -> Result<Arc<Animation>, Error> {
        let animation: Arc<Animation> =
            self.get_shared(self.look_up(assets, TUNNEL_ANIMATION)?, assets.id)?;
        if animation.poses.is_empty() {
            return Err(
                self.inconsistent(animation.id, "found no frames, expected one or more".into())
            );
        }
        Ok(animation)
    }

    /// The sound table, and the first row of its enter and exit sounds.
    fn portal_entries(&mut self, assets: &EnumIdMap) -> Result<(Id, [SoundEntry; 2]), Error> {
        let table: Arc<SoundTable> =
            self.get_shared(self.look_up(assets, UI_SOUND_TABLE)?, assets.id)?;
        let entry = |sound_type: u32, name: &str| {
            table.entries(sound_type).first().copied().ok_or_else(|| {
                self.not_found(format!(
                    "SoundTable {} has no entry for {name} ({sound_type:#X}). `show` prints it",
                    table.id
                ))
            })
        };
        Ok((
            table.id,
            [
                entry(SoundTable::ENTER_PORTAL, "EnterPortal")?,
                entry(SoundTable::EXIT_PORTAL, "ExitPortal")?,
            ],
        ))
    }
}
