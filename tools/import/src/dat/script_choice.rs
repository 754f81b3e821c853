//! Finds the PhysicsScript that a user means by `default`, by an effect's name or by an id.

use std::sync::Arc;

use warpkit_dat::records::{PhysicsScriptTable, Setup};
use warpkit_dat::{Id, Key, Kind};

use crate::names::EFFECT_TYPE;
use crate::{Asset, Error, Reader, Referrer};

/// The server gives this table to every human, whose Setups name none.
const HUMAN_TABLE: Id = Id(0x3400_0004);

/// A Setup with fewer parts is not a human.
pub const HUMAN_PARTS: usize = 17;

/// The scripts that a model is to play.
#[derive(Debug, Clone, Copy)]
pub struct ScriptWish<'a> {
    /// The model's Setup or GfxObj, or a PhysicsScript that is played without a model.
    pub owner: Key,
    /// Each is `default`, the name or the number of a type of effect, or a script's id.
    pub names: &'a [&'a str],
    /// The table to look effects up in, in place of the Setup's own.
    pub table: Option<Id>,
    /// The strength of the effects.
    pub intensity: f32,
}

impl Reader<'_> {
    /// Leaves a note if this is a Setup with a default script, for a job that does not play it.
    #[doc(hidden)]
    pub fn note_unplayed_script(&mut self, owner: Key) {
        if owner.kind() == Kind::Setup
            && let Ok(setup) = self.side_reader().get_shared::<Setup>(owner, Referrer::User)
            && let Some(script) = setup.default_script.some()
        {
            let note = format!(
                "in the game, {owner} plays the script {script}, which is left out here. Set the parameter `script` to `default` to play it"
            );
            self.notes.add_about("scripts that are not played", note);
        }
    }

    /// Lists the names of the scripts that a model can play: `default`, and its table's effects.
    #[doc(hidden)]
    pub fn script_names(&mut self, owner: Key, table: Option<Id>) -> Vec<String> {
        let Ok(setup) = self.get_shared::<Setup>(owner, Referrer::User) else { return Vec::new() };
        let mut names = Vec::from_iter(setup.default_script.some().map(|_| "default".to_owned()));
        let is_human = setup.parts.len() >= HUMAN_PARTS;
        let table = table.or(setup.default_script_table.some()).or(is_human.then_some(HUMAN_TABLE));
        if let Some(Ok(table)) = table.map(|id| self.get_shared::<PhysicsScriptTable>(id, owner)) {
            let vocabulary = self.vocabulary(&EFFECT_TYPE);
            names.extend(
                table
                    .effects
                    .iter()
                    .map(|it| vocabulary.name(it.key).unwrap_or(format!("{:#X}", it.key))),
            );
        }
        names
    }

    /// Returns the script that a name stands for, and what refers to it.
    pub(super) fn chosen_script(
        &mut self,
        wish: &ScriptWish,
        setup: Option<&Setup>,
        name: &str,
    ) -> Result<(Id, Referrer), Error> {
        let owner = wish.owner;
        if name.eq_ignore_ascii_case("default") {
            if owner.kind() == Kind::PhysicsScript {
                return Ok((owner.id(), Referrer::User));
            }
            let script = setup.and_then(|setup| setup.default_script.some()).ok_or_else(|| {
                self.not_found(format!(
                    "{owner} has no default script. Name an effect such as unhide, or a PhysicsScript's id"
                ))
            })?;
            return Ok((script, owner.into()));
        }
        let is_id = name.contains('/')
            || name.trim_start_matches("0x").len() == 8 && name.parse::<Key>().is_ok();
        if !is_id {
            return self.effect_script(wish, setup, name);
        }
        match self.source.asset(name)? {
            Asset::Record(key) if key.kind() == Kind::PhysicsScript => {
                Ok((key.id(), Referrer::User))
            }
            other => Err(self.not_found(format!(
                "found the script {other}, expected a PhysicsScript, whose id starts with 0x33"
            ))),
        }
    }

    fn effect_script(
        &mut self,
        wish: &ScriptWish,
        setup: Option<&Setup>,
        name: &str,
    ) -> Result<(Id, Referrer), Error> {
        let owner = wish.owner;
        let (id, referrer) = match (wish.table, setup.and_then(|it| it.default_script_table.some()))
        {
            (Some(given), _) => (given, Referrer::User),
            (None, Some(own)) => (own, owner.into()),
            (None, None) if self.source.dats().contains(HUMAN_TABLE.into(), Referrer::User)? => {
                self.note(format!(
                    "{owner} names no table of effects, so that of humans was taken, {HUMAN_TABLE}. The parameter `script_table` chooses another"
                ));
                (HUMAN_TABLE, Referrer::User)
            }
            (None, None) => {
                return Err(self.not_found(format!(
                    "{owner} names no table to look the effect {name:?} up in. Set `script_table` to a PhysicsScriptTable, or give a script's id"
                )));
            }
        };
        let table: Arc<PhysicsScriptTable> = self.get_shared(id, referrer)?;
        let vocabulary = self.vocabulary(&EFFECT_TYPE);
        let spellings = |key: u32| {
            [
                vocabulary.name(key).unwrap_or(format!("{key:#X}")),
                format!("{key:#X}"),
                key.to_string(),
            ]
        };
        let is_meant = |key| {
            spellings(key).iter().any(|it| {
                it.eq_ignore_ascii_case(&name.replace('_', "")) || it.eq_ignore_ascii_case(name)
            })
        };
        let Some(effect) = table.effects.iter().find(|effect| is_meant(effect.key)) else {
            let offered =
                Vec::from_iter(table.effects.iter().map(|effect| spellings(effect.key)[0].clone()));
            return Err(self.not_found(format!(
                "the table {id} has no effect {name:?}. Expected default, a script's id, or one of: {}",
                offered.join(", ")
            )));
        };
        let choice = effect.value.iter().find(|choice| wish.intensity <= choice.threshold).ok_or_else(|| {
            let thresholds = Vec::from_iter(effect.value.iter().map(|choice| choice.threshold));
            self.not_found(format!(
                "the table {id} has no script for {name:?} at an `intensity` of {}. Its scripts are for intensities up to {thresholds:?}",
                wish.intensity
            ))
        })?;
        Ok((choice.script, id.into()))
    }
}
