//! What the user should know about a picture of portal space.

use warpkit_flow::portal::{Entry, Profile};

use super::Portal;
use super::parameters::{NAMES, PortalParameters};
use crate::parameters::{NoEffect, Settings};
use crate::stage::FaceCulling;
use crate::world::{STAND_IN_NOTE, World};

impl Portal {
    /// Returns a note about which sides of the tunnel are drawn, if the user may not expect it.
    pub fn culling_note(&self, settings: &Settings) -> Option<&'static str> {
        if self.mostly_undrawn_two_sided {
            return Some(
                "the tunnel leaves over half of the picture undrawn, even with both sides drawn: the camera does not seem to be inside it",
            );
        }
        match (PortalParameters::read(settings).cull, self.mostly_undrawn_culled) {
            (FaceCulling::Auto, true) => Some(
                "culling would leave over half of the picture undrawn, so both sides of the tunnel are drawn; use `--set cull=cw` to cull anyway",
            ),
            (FaceCulling::Clockwise, true) => Some(
                "culling leaves over half of the picture undrawn; `--set cull=none` draws both sides",
            ),
            (FaceCulling::Anticlockwise, false) => {
                Some("this tunnel faces the camera, so cull=ccw drops its walls")
            }
            _ => None,
        }
    }

    /// Returns a note for each parameter about the player's surroundings that has no effect.
    #[doc(hidden)]
    pub fn notes_on_cast(settings: &Settings) -> Vec<String> {
        let parameters = PortalParameters::read(settings);
        settings.notes_on_overridden(&[
            NoEffect {
                when: parameters.player.is_none(),
                names: &[
                    NAMES.world_portal,
                    NAMES.script_table,
                    NAMES.origin,
                    NAMES.origin_heading,
                ],
                reason: "without `player`",
            },
            NoEffect {
                when: parameters.entry != Entry::Portal,
                names: &[NAMES.world_portal],
                reason: "unless `entry` is portal",
            },
            NoEffect {
                when: parameters.entry == Entry::Login,
                names: &[NAMES.origin, NAMES.origin_heading],
                reason: "on a login, which starts nowhere",
            },
        ])
    }

    pub(super) fn notes_on(&self, settings: &Settings) -> Vec<String> {
        let parameters = PortalParameters::read(settings);
        let mut notes = Vec::new();
        if let Some(note) = self.culling_note(settings) {
            notes.push(note.into());
        }
        let is_logout = parameters.entry == Entry::Logout;
        let shows_world = self.view(&parameters).is_ok_and(|view| view.frame.is_none());
        let began_in_world = (is_logout || parameters.start() > 0.0) && parameters.frame.is_none();
        match &self.world {
            None if shows_world => notes.push(STAND_IN_NOTE.into()),
            Some(_) if !shows_world && !began_in_world => notes.push(
                "the world has no effect: the tunnel hides it at this time. `--set lead=1` shows it first".into(),
            ),
            _ => {}
        }
        notes.extend(settings.notes_on_overridden(&[
            NoEffect {
                when: parameters.roll.is_some() && !parameters.text && parameters.player.is_none(),
                names: &[NAMES.seed],
                reason: "while `roll` is pinned",
            },
            NoEffect {
                when: parameters.view_distance.is_some() && !shows_world,
                names: &[NAMES.fov],
                reason: "while `view_distance` is pinned",
            },
            NoEffect {
                when: is_logout,
                names: &[NAMES.load],
                reason: "on a logout, which has no destination to wait for",
            },
            NoEffect {
                when: parameters.profile != Profile::Retail,
                names: &[NAMES.narrow_window],
                reason: "outside the retail profile",
            },
        ]));
        notes.extend(Self::notes_on_cast(settings));
        notes.extend(World::notes(&self.world, settings));
        notes
    }
}
