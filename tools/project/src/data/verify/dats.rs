//! Checks the archives of a source as one.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;
use warpkit_dat::records::Record;
use warpkit_dat::{Archive, ArchiveKind, Entry, Key, Kind};
use warpkit_import::{Dats, Error, Referrer, Source, Verdict};

use super::container::Container;
use super::records::{Checker, Tally};
use super::{CheckedArchive, Demands, Finding, Report, retail};
use crate::files::batch::Progress;

/// Records to a task. Few enough to keep every core busy to the end.
const BATCH: usize = 64;

pub(super) fn check(source: &Source, demands: Demands, progress: Progress, report: &mut Report) {
    let dats = source.dats();
    report.findings.extend(dats.refused().iter().filter_map(|file| {
        Archive::open(file).err().map(|error| Finding::of_container(file, None, error))
    }));
    let containers: Vec<Container> =
        dats.archives().iter().map(|archive| Container::list(archive, report)).collect();
    let mut checker = Checker::new(dats, &containers, demands.retail);
    let total = containers.iter().map(|container| container.entries.len() as u64).sum();
    let done = AtomicU64::new(0);
    let pass = |checker: &Checker, is_first: bool| {
        let check = |mut tally: Tally, (container, entries): (&Container, &[Entry])| {
            let is_due = |entry: &&Entry| {
                // Images and rooms are checked against these.
                let kind = container.archive.kind().key(entry.id).kind();
                matches!(kind, Kind::Palette | Kind::Environment) == is_first
            };
            let mut count = 0;
            for entry in entries.iter().filter(is_due) {
                checker.check(container, entry, &mut tally);
                count += 1;
            }
            progress(done.fetch_add(count, Ordering::Relaxed) + count, total);
            tally
        };
        batches(&containers).fold(Tally::default, check).reduce(Tally::default, Tally::merge)
    };
    let mut first = pass(&checker, true);
    checker.learn(&mut first);
    let mut tally = first.merge(pass(&checker, false));

    report.findings.append(&mut tally.findings);
    for container in &containers {
        container.check_blocks(report);
        let (archive, records) = (container.archive, container.entries.len());
        let file = archive.path().display().to_string();
        report.archives.push(CheckedArchive { file, kind: archive.kind(), records });
    }
    name_referrers(&containers, &mut report.findings);
    let master_map = dats.archive(ArchiveKind::Portal).and_then(|it| it.header().master_map.some());
    let wanted = tally.missing.iter().map(|(&key, &referrer)| (key, Referrer::from(referrer)));
    let wanted = wanted.chain(master_map.map(|id| (id.into(), Referrer::Header)));
    for (key, referrer) in wanted {
        let Err(error) = dats.locate(key, referrer) else { continue };
        let is_known = error.is_absent_in_retail();
        let list = if is_known { &mut report.absent_in_retail } else { &mut report.findings };
        list.push(hole(dats, key, referrer, error));
    }
    report.retired_rooms = tally.retired;
    for (key, holder) in tally.missing_for_retired {
        if let Err(error) = dats.locate(key, holder.into()) {
            report.retired_rooms.push(hole(dats, key, holder.into(), error));
        }
    }
    report.retired_rooms.sort();
    report.unsupported_types = tally.undecoded;
    report.highres_images_left_out = tally.left_out.len();
    report.retail = demands.retail.then(|| retail::compare(source, &containers, &tally.totals));
}

fn batches<'a>(
    containers: &'a [Container<'a>],
) -> impl ParallelIterator<Item = (&'a Container<'a>, &'a [Entry])> {
    containers.par_iter().flat_map(|container| {
        // Types differ much in cost, and lie together.
        container.entries.par_chunks(BATCH).with_max_len(1).map(move |batch| (container, batch))
    })
}

fn named(key: Key) -> String {
    format!("{} {key}", key.kind())
}

/// A record that damage to a directory hides is corrupt, and not absent.
fn hole(dats: &Dats, key: Key, referrer: Referrer, error: Error) -> Finding {
    let finding = match error {
        Error::Absent { path, .. } => Finding::new(Verdict::Absent, &path, "no such record"),
        Error::MissingArchive { path, file, .. } => Finding::new(
            Verdict::Absent,
            &path,
            format!("it would be in {file}, which is not open"),
        ),
        Error::Unreadable { cause, .. } => {
            let home = dats.archive(Dats::home(key)).map(Archive::path);
            let file = home.unwrap_or(Dats::home(key).file_name().as_ref());
            Finding::of_container(file, None, cause)
        }
        other => Finding::of_error(Dats::home(key).file_name().as_ref(), &other),
    };
    let referrer = match referrer {
        Referrer::Record(holder) => named(holder),
        _ => "the header".into(),
    };
    Finding { id: Some(key), referrer: Some(referrer), ..finding }
}

/// Decodes everything again, so that a sound archive need not keep its millions of references.
fn name_referrers(containers: &[Container], findings: &mut [Finding]) {
    let faulty: BTreeSet<Key> = findings.iter().filter_map(|finding| finding.id).collect();
    if faulty.is_empty() {
        return;
    }
    let uses_of = |archive: &Archive, entry: &Entry| {
        let holder = archive.kind().key(entry.id);
        let record = Record::decode(holder, &archive.read(entry).ok()?).ok()?;
        let used = record.references(holder).into_iter().filter(|key| faulty.contains(key));
        Some(used.map(move |key| (key, holder)))
    };
    let uses: Vec<(Key, Key)> = batches(containers)
        .flat_map_iter(|(container, entries)| {
            let uses = entries.iter().filter_map(|entry| uses_of(container.archive, entry));
            uses.flatten().rev().collect::<BTreeMap<_, _>>()
        })
        .collect();
    // Of equal keys a map keeps the last.
    let first: BTreeMap<Key, Key> = uses.into_iter().rev().collect();
    for finding in findings {
        finding.referrer = finding.id.and_then(|key| first.get(&key)).copied().map(named);
    }
}
