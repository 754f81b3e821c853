//! Small archives with only the chosen assets and all that they need.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::Serialize;
use warpkit_dat::{ArchiveKind, ArchiveWriter, Entry, Id};
use warpkit_import::{Closure, Options, Source};

use crate::assets::{Failure, kind_of};
use crate::data::choice::Choice;
use crate::files::output::Output;
use crate::files::output::Staged;
use crate::files::ownership::{Folder, Ledger, Proof};
use crate::files::{listing, names};

const ARCHIVES: [ArchiveKind; 4] =
    [ArchiveKind::Portal, ArchiveKind::Highres, ArchiveKind::Local, ArchiveKind::Cell];

/// What a slice holds.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Sliced {
    /// The archives and Division files that were written.
    #[serde(serialize_with = "crate::files::text::paths")]
    pub files: Vec<PathBuf>,
    /// How many records the archives hold together.
    pub records: usize,
    /// The size of all the files together.
    pub bytes: u64,
    /// Records that the assets refer to and that could not be read.
    pub failures: Vec<Failure>,
}

/// Writes the chosen assets, with all that they need, into a folder.
///
/// Records keep their bytes, so the enum maps still name much that the slice leaves out.
pub fn slice(source: &Source, choice: &Choice, folder: &Path) -> Result<Sliced> {
    let (assets, damage) = choice.assets(source)?;
    ensure!(damage.is_empty(), "{}", damage.join("\n"));
    let mut needs = Closure::new(source);
    for asset in &assets {
        kind_of(asset).add_to_slice(source, &mut needs)?;
    }
    needs.add_enum_maps();

    let folder = Folder::new(folder, Output::sparing(source));
    let failures = needs.failures.into_iter().map(|(key, error)| Failure::of(key, &error.into()));
    let mut sliced = Sliced { failures: failures.collect(), ..Sliced::default() };
    let staged = stage_archives(source, &folder, needs.records, &mut sliced)?;
    if !needs.files.is_empty() {
        // A Division file is a plain copy, so only a ledger can show that a slice made it.
        let mut ledger = Ledger::open(&folder, "slice")?;
        for file in needs.files {
            let name = file.relative.split('/').map(names::portable).collect::<Vec<_>>().join("/");
            Output::sparing(source).check(&folder.path(&name))?;
            ledger.stage(&name, &file.bytes()?)?;
            sliced.files.push(folder.path(name));
        }
        ledger.commit()?;
    }
    if !staged.is_empty() {
        staged.into_iter().try_for_each(Staged::commit)?;
        // An archive of an earlier slice would be read as a part of this one.
        for name in ARCHIVES.map(ArchiveKind::file_name) {
            if !sliced.files.contains(&folder.path(name)) {
                folder.remove(name, Proof::Slice)?;
            }
        }
    }
    note_leftovers(source, &folder, &sliced.files);
    sliced.bytes =
        sliced.files.iter().map(|path| path.metadata().map_or(0, |file| file.len())).sum();
    Ok(sliced)
}

fn stage_archives(
    source: &Source,
    folder: &Folder,
    records: BTreeMap<ArchiveKind, BTreeMap<Id, Entry>>,
    sliced: &mut Sliced,
) -> Result<Vec<Staged>> {
    if records.is_empty() {
        return Ok(Vec::new());
    }
    ARCHIVES.iter().try_for_each(|kind| folder.claim(kind.file_name(), Proof::Slice))?;
    let portal = folder.path(ArchiveKind::Portal.file_name());
    ensure!(
        !Proof::Sample.holds_for(&portal),
        "{} is already there, and it is the sample data and not a slice. Choose another folder, or remove it",
        portal.display()
    );
    let mut staged = Vec::new();
    for (kind, mut entries) in records {
        let Some(archive) = source.dats().archive(kind) else { continue };
        entries.extend(archive.find(Id::ITERATION)?.map(|entry| (entry.id, entry)));
        sliced.records += entries.len();
        sliced.files.push(folder.path(kind.file_name()));
        staged.push(folder.stage_stream(kind.file_name(), Proof::Slice, |file| {
            let mut writer = ArchiveWriter::with_header(file, archive.header().clone())?;
            for entry in entries.values() {
                writer.add_as(*entry, &archive.read(entry)?)?;
            }
            Ok(writer.finish().map(drop)?)
        })?);
    }
    Ok(staged)
}

/// Other game data in the folder will be read along with the slice.
fn note_leftovers(source: &Source, folder: &Folder, written: &[PathBuf]) {
    let Ok(all) = Source::open(folder.root(), Options::default()) else { return };
    let others = all.files().into_iter().filter(|file| !written.iter().any(|own| own == file));
    let others: Vec<String> = others.map(|file| file.display().to_string()).collect();
    if !others.is_empty() {
        source.note(format!(
            "the folder also holds game data that is not part of this slice: {}",
            listing::some_of(&others)
        ));
    }
}
