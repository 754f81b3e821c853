use anyhow::Result;
use serde_json::{Map, json};
use warpkit_dat::{Id, Key};
use warpkit_import::{Referrer, Source};

use super::Outcome;
use crate::arguments::SourceArgs;
use crate::console::Console;

/// Turn enum names into ids. Without a name, give the ids of portal space
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  warpkit resolve game\n  warpkit resolve game UIASSET/portalspace_animation"
)]
pub(crate) struct Args {
    #[command(flatten)]
    source: SourceArgs,
    /// A group and a value in it, written GROUP/NAME. Each can be a name or a number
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
            } else {
                let id = source.reader().resolve(name)?;
                result.insert(name.clone(), json!(id));
                rows.push((name.clone(), id));
            }
        }
        for (name, id) in &rows {
            if !source.dats().contains((*id).into(), Referrer::User)? {
                source.note(format!("{name} is {id}, but that record is absent"));
            }
        }
        console.print(&result, |out| {
            rows.iter().try_for_each(|(name, id)| {
                writeln!(out, "{name:<20} {id}  {}", Key::from(*id).kind())
            })
        })?;
        Ok(Outcome::Fine)
    })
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
