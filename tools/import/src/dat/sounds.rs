//! Waves, and SoundTables by the names of their sounds.

use serde_json::{Map, Value, json};
use warpkit_dat::Id;
use warpkit_dat::records::{SoundTable, Wave};
use warpkit_scene::Sound;

use crate::{Error, Reader, Referrer};

/// The sound types in order from 0, spelt as the ACEmulator project lists them. `Oh*3` stands for
/// Oh1 to Oh3.
const SOUND_TYPES: &str = "Invalid Speak1 Random Attack*3 SpecialAttack*3 Damage*3 Wound*3 Death*3 \
    Grunt*3 Oh*3 Heave*3 Knockdown*3 Swoosh*3 Thump1 Smash1 Scratch1 Spear Sling Dagger ArrowWhiz*2 \
    CrossbowPull CrossbowRelease BowPull BowRelease ThrownWeaponRelease1 ArrowLand Collision \
    HitFlesh1 HitLeather1 HitChain1 HitPlate1 HitMissile*3 Footstep*2 Walk1 Dance*3 Hidden*3 Eat1 \
    Drink1 Open Close OpenSlam CloseSlam Ambient*8 Waterfall LogOut LogIn LifestoneOn AttribUp \
    AttribDown SkillUp SkillDown HealthUp HealthDown ShieldUp ShieldDown EnchantUp EnchantDown \
    VisionUp VisionDown Fizzle Launch Explode TransUp TransDown BreatheFlaem BreatheAcid \
    BreatheFrost BreatheLightning Create Destroy Lockpicking UI_EnterPortal UI_ExitPortal \
    UI_GeneralQuery UI_GeneralError UI_TransientMessage UI_IconPickUp UI_IconSuccessfulDrop \
    UI_IconInvalid_Drop UI_ButtonPress UI_GrabSlider UI_ReleaseSlider UI_NewTargetSelected UI_Roar \
    UI_Bell UI_Chant*2 UI_DarkWhispers*2 UI_DarkLaugh UI_DarkWind UI_DarkSpeech UI_Drums \
    UI_GhostSpeak UI_Breathing UI_Howl UI_LostSouls UI_Squeal UI_Thunder*6 RaiseTrait WieldObject \
    UnwieldObject ReceiveItem PickUpItem DropItem ResistSpell PicklockFail LockSuccess \
    OpenFailDueToLock TriggerActivated SpellExpire ItemManaDepleted TriggerActivated*50 \
    HealthDownVoid RegenDownVoid SkillDownVoid";

pub(crate) fn sound_types() -> Vec<String> {
    let spell_out = |word: &str| match word.split_once('*') {
        Some((stem, count)) => {
            (1..=count.parse().unwrap_or(0)).map(|number| format!("{stem}{number}")).collect()
        }
        None => vec![word.to_owned()],
    };
    SOUND_TYPES.split_whitespace().flat_map(spell_out).collect()
}

impl Reader<'_> {
    /// Reads a Wave. The sound's name is the Wave's id.
    pub fn sound(&mut self, id: Id, referrer: Referrer) -> Result<Sound, Error> {
        let wave: Wave = self.get(id, referrer)?;
        wave.check_header().map_err(|problem| self.inconsistent(id, problem))?;
        Ok(Sound::new(id.to_string(), wave.header.0, wave.data.0))
    }

    /// Reads a SoundTable as JSON. Each entry is listed under the name of its sound type, or under
    /// the type's number if it has no name.
    pub fn sound_table(&mut self, id: Id, referrer: Referrer) -> Result<Value, Error> {
        let table: SoundTable = self.get(id, referrer)?;
        let (names, mut sounds) = (sound_types(), Map::new());
        for node in table.root.children.iter() {
            let name =
                names.get(node.key as usize).cloned().unwrap_or_else(|| format!("{:#X}", node.key));
            sounds.entry(name).or_insert(json!({ "type": node.key, "entries": node.entries }));
        }
        Ok(json!({ "version": 1, "id": id, "sounds": sounds }))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_names_keep_step_with_the_known_values() {
        let names = super::sound_types();
        let known = [
            (0x0F, "Death1"),
            (0x6A, "UI_EnterPortal"),
            (0x8A, "UI_Thunder6"),
            (0xCC, "SkillDownVoid"),
        ];
        for (value, name) in known {
            assert_eq!(names[value], name);
        }
        assert_eq!(names.len(), 0xCD);
    }
}
