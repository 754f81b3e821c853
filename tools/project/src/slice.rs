//! Small archives with only the chosen assets and all that they need.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::Serialize;
use warpkit_dat::records::Record;
use warpkit_dat::{ArchiveKind, ArchiveWriter, Entry, Id, Key, Kind};
use warpkit_import::{Asset, Detail, Options, PodFile, Referrer, Source};

use crate::content::{Content, Conversion};
use crate::item::{Item, is_absent_in_retail};
use crate::output::Staged;
use crate::ownership::{Folder, Ledger, Proof};
use crate::{Choice, Failure, Output, listing, names};

const ARCHIVES: [ArchiveKind; 4] =
    [ArchiveKind::Portal, ArchiveKind::Highres, ArchiveKind::Local, ArchiveKind::Cell];

#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Sliced {
    #[serde(serialize_with = "crate::text::paths")]
    pub files: Vec<PathBuf>,
    pub records: usize,
    pub bytes: u64,
    /// Records that the assets refer to and that could not be had.
    pub failures: Vec<Failure>,
}

/// Records keep their bytes, so the enum maps still name much that the slice leaves out.
pub fn slice(source: &Source, choice: &Choice, folder: &Path) -> Result<Sliced> {
    let (assets, damage) = choice.assets(source)?;
    ensure!(damage.is_empty(), "{}", damage.join("\n"));
    let mut needs = Needs {
        source,
        records: BTreeMap::new(),
        followed: BTreeSet::new(),
        files: Vec::new(),
        failures: Vec::new(),
    };
    assets.iter().try_for_each(|asset| needs.add_asset(asset))?;
    needs.add_enum_maps();

    let folder = Folder::new(folder, Output::sparing(source));
    let mut sliced = Sliced { failures: needs.failures, ..Sliced::default() };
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

struct Needs<'a> {
    source: &'a Source,
    records: BTreeMap<ArchiveKind, BTreeMap<Id, Entry>>,
    followed: BTreeSet<Key>,
    files: Vec<&'a PodFile>,
    failures: Vec<Failure>,
}

impl Needs<'_> {
    fn add_asset(&mut self, asset: &Asset) -> Result<()> {
        let (source, mut reader) = (self.source, self.source.reader());
        match *asset {
            Asset::Record(key) if key.kind() == Kind::LandBlockInfo => reader
                .landblock(key.id(), Referrer::User)?
                .into_iter()
                .try_for_each(|key| self.add_whole(key)),
            Asset::Record(key) => self.add_whole(key),
            // The interface's sound table has megabytes of other waves.
            Asset::Portal => {
                reader.portal_records()?.into_iter().try_for_each(|key| match key.kind() {
                    Kind::EnumIDMap | Kind::SoundTable => self.add(key, Referrer::User).map(drop),
                    _ => self.add_whole(key),
                })
            }
            _ => {
                Content::import(source, &mut reader, &Item::of(asset), &Conversion::default())?;
                for name in reader.provenance().names() {
                    let file = source.pod_file(&name)?;
                    self.files.extend((!self.files.contains(&file)).then_some(file));
                }
                Ok(())
            }
        }
    }

    /// Adds one record, and gives those that it needs.
    fn add(&mut self, key: Key, referrer: Referrer) -> Result<Vec<Key>> {
        let (dats, mut reader) = (self.source.dats(), self.source.reader());
        let (archive, entry) = dats.locate(key, referrer)?;
        let needed = match Record::has_decoder(key.kind())
            .then(|| reader.record(key, referrer))
            .transpose()?
        {
            // Any one of a texture's images will do.
            Some(Record::SurfaceTexture(texture)) => {
                let mut images: Vec<Key> =
                    texture.images.iter().map(|&image| image.into()).collect();
                let plainest = images.last().copied();
                images.retain(|&image| dats.contains(image, key.into()).unwrap_or(true));
                match self.source.options().images {
                    Detail::Highres if !images.is_empty() => images,
                    _ => images.pop().or(plainest).into_iter().collect(),
                }
            }
            record => record.map(|record| record.references(key)).unwrap_or_default(),
        };
        self.records.entry(archive.kind()).or_default().insert(entry.id, entry);
        Ok(needed)
    }

    fn add_whole(&mut self, root: Key) -> Result<()> {
        let mut pending = vec![(root, Referrer::User)];
        while let Some((key, referrer)) = pending.pop() {
            if self.followed.insert(key) {
                match self.add(key, referrer) {
                    Ok(needed) => {
                        pending.extend(needed.into_iter().map(|other| (other, key.into())))
                    }
                    Err(error) if key == root => return Err(error),
                    Err(error) if is_absent_in_retail(&error) => {
                        self.source.note(error.to_string())
                    }
                    Err(error) if self.concerns_retired_room(key, referrer) => {
                        self.source.note(format!("a retired room is incomplete: {error}"));
                        // It is a failure after all if something in use needs it too.
                        self.followed.remove(&key);
                    }
                    Err(error) => self.failures.push(Failure::of(key, &error)),
                }
            }
        }
        Ok(())
    }

    fn concerns_retired_room(&self, key: Key, referrer: Referrer) -> bool {
        let dats = self.source.dats();
        dats.is_retired_room(key)
            || matches!(referrer, Referrer::Record(holder) if dats.is_retired_room(holder))
    }

    /// The master map, and each group that names something in the slice. A copy may lack them.
    fn add_enum_maps(&mut self) {
        let portal =
            self.source.dats().archive(ArchiveKind::Portal).filter(|_| !self.records.is_empty());
        let Some(master) = portal.map(|archive| archive.header().master_map) else { return };
        for group in self.add(master.into(), Referrer::Header).unwrap_or_default() {
            let named =
                self.source.reader().record(group, master.into()).map(|map| map.references(group));
            if group.kind() == Kind::EnumIDMap
                && named.is_ok_and(|keys| keys.iter().any(|key| self.followed.contains(key)))
            {
                let _ = self.add(group, master.into());
            }
        }
    }
}
