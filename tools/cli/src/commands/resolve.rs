use anyhow::Result;
use serde_json::{Map, json};
use warpkit_dat::{Id, Key, Kind};
use warpkit_import::{Referrer, Source};

use super::Outcome;
use crate::arguments::SourceArgs;
use crate::console::Console;

/// More absent records than this get one note between them, since a group can have thousands.
const MOST_ABSENCE_NOTES: usize = 8;

/// Turn enum names into ids, or list a group's names. Without a name, give the ids of portal space
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  warpkit resolve game\n  warpkit resolve game UIASSET\n  warpkit resolve game UIASSET/portalspace_animation"
)]
pub(crate) struct Args {
    #[command(flatten)]
    source: SourceArgs,
    /// GROUP/NAME for one value, or GROUP for all of its values. Each can be a name or a number
    #[arg(value_name = "NAME", default_value = "portal")]
    names: Vec<String>,
}

pub(super) fn run(args: Args, console: &Console) -> Result<Outcome> {
    args.source.with(|source| {
        let (mut result, mut rows) = (Map::new(), Vec::new());
        for name in &args.names {
            if name.eq_ignore_ascii_case("portal") {
                let ids = portal_ids(source)?;
                result.insert(
                    "portal".into(),
                    ids.iter().map(|(role, id)| (*role, json!(id))).collect(),
                );
                rows.extend(ids.into_iter().map(|(role, id)| (format!("portal.{role}"), id)));
            } else if !name.contains('/')
                && let Some(members) = source.reader().group_members(name)?
            {
                if members.is_empty() {
                    source.note(format!("the group {name} holds no ids"));
                }
                result.insert(
                    name.clone(),
                    members.iter().map(|(member, id)| (member, json!(id))).collect(),
                );
                rows.extend(
                    members.into_iter().map(|(member, id)| (format!("{name}/{member}"), id)),
                );
            } else {
                let id = source.reader().resolve(name)?;
                result.insert(name.clone(), json!(id));
                rows.push((name.clone(), id));
            }
        }
        note_absent_records(source, &rows)?;
        let width =
            rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0).clamp(20, 60);
        console.print(&result, |out| {
            rows.iter().try_for_each(|(name, id)| {
                writeln!(out, "{name:<width$} {id}  {}", Key::from(*id).kind())
            })
        })?;
        Ok(Outcome::Fine)
    })
}

fn note_absent_records(source: &Source, rows: &[(String, Id)]) -> Result<()> {
    let mut absent = Vec::new();
    for (name, id) in rows {
        // Some groups hold classes of game object, which a client's archives have no records for.
        let key = Key::from(*id);
        if key.kind() != Kind::WeenieDefaults && !source.dats().contains(key, Referrer::User)? {
            absent.push((name, id));
        }
    }
    if absent.len() > MOST_ABSENCE_NOTES {
        let (name, id) = absent[0];
        source.note(format!(
            "{} of these ids have no record here, such as {name}, which is {id}",
            absent.len()
        ));
    } else {
        for (name, id) in absent {
            source.note(format!("{name} is {id}, but that record is absent"));
        }
    }
    Ok(())
}

fn portal_ids(source: &Source) -> Result<Vec<(&'static str, Id)>> {
    let ids = source.reader().portal_ids()?;
    let mut rows = vec![
        ("setup", ids.setup),
        ("animation", ids.animation),
        ("sound_table", ids.sound_table),
        ("enter_wave", ids.enter_wave),
        ("exit_wave", ids.exit_wave),
    ];
    match source.reader().portal_sounds() {
        Ok(sounds) => rows.extend(sounds.waves.get(2).map(|&(wave, _)| ("drone_wave", wave))),
        Err(error) => source.note(format!("the drone is not known: {error}")),
    }
    Ok(rows)
}
