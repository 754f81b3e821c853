//! Checks the archives of a source as one.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;
use warpkit_dat::{Archive, ArchiveKind, Entry, Flaw, Key};
use warpkit_import::audit::{self, RecordChecker, Tally};
use warpkit_import::{Dats, Error, Referrer, Source, Verdict};

use super::container::Container;
use super::{CheckedArchive, Demands, Finding, Report, assumptions, retail};
use crate::files::batch::Progress;

/// The number of records in one task. It is small enough to keep every core busy to the end.
const BATCH: usize = 64;

/// What the checks of some records found.
#[derive(Default)]
struct Results {
    findings: Vec<Finding>,
    /// The findings in retired rooms, which are not failures.
    retired: Vec<Finding>,
    tally: Tally,
}

impl Results {
    fn merge(mut self, other: Self) -> Self {
        self.findings.extend(other.findings);
        self.retired.extend(other.retired);
        self.tally.merge(other.tally);
        self
    }

    /// Checks one record's chain of blocks, and then its contents.
    fn check(
        &mut self,
        dats: &Dats,
        checker: &RecordChecker,
        container: &Container,
        entry: &Entry,
    ) {
        let (archive, key) = (container.archive, container.archive.kind().key(entry.id));
        if checker.passes_unread(archive, entry) {
            return container.claim(entry);
        }
        let bytes = match archive.read(entry) {
            Ok(bytes) => bytes,
            Err(error) => {
                self.findings.push(Finding::of_container(archive.path(), Some(key), error));
                return;
            }
        };
        container.claim(entry);
        for flaw in checker.check(archive.kind(), entry.id, &bytes, &mut self.tally) {
            match flaw {
                Flaw::Bytes(fault) => self.findings.push(Finding::of_fault(archive, entry, fault)),
                Flaw::Meaning(problem) => {
                    let is_retired = dats.is_retired_room(key);
                    let list = if is_retired { &mut self.retired } else { &mut self.findings };
                    list.push(Finding::corrupt_record(archive, entry, problem));
                }
            }
        }
    }
}

pub(super) fn check(source: &Source, demands: Demands, progress: Progress, report: &mut Report) {
    let dats = source.dats();
    for (file, error) in dats.refusals() {
        report.findings.push(Finding::of_container(file, None, error));
    }
    let containers: Vec<Container> =
        dats.archives().iter().map(|archive| Container::list(archive, report)).collect();
    let listed = Vec::from_iter(containers.iter().map(|it| (it.archive, it.entries.as_slice())));
    let mut checker = RecordChecker::new(dats, &listed, demands.retail);
    let total = containers.iter().map(|container| container.entries.len() as u64).sum();
    let done = AtomicU64::new(0);
    let pass = |checker: &RecordChecker, is_first: bool| {
        let check = |mut results: Results, (container, entries): (&Container, &[Entry])| {
            let mut count = 0;
            for entry in entries {
                if container.archive.kind().key(entry.id).kind().is_context() == is_first {
                    results.check(dats, checker, container, entry);
                    count += 1;
                }
            }
            progress(done.fetch_add(count, Ordering::Relaxed) + count, total);
            results
        };
        batches(&containers).fold(Results::default, check).reduce(Results::default, Results::merge)
    };
    let mut first = pass(&checker, true);
    checker.take_context(&mut first.tally);
    let Results { findings, retired, tally } = first.merge(pass(&checker, false));

    report.findings.extend(findings);
    for container in &containers {
        container.check_blocks(report);
        let (archive, records) = (container.archive, container.entries.len());
        let file = archive.path().display().to_string();
        report.archives.push(CheckedArchive { file, kind: archive.kind(), records });
    }
    name_referrers(dats, &containers, &mut report.findings);
    let master_map = dats.archive(ArchiveKind::Portal).and_then(|it| it.header().master_map.some());
    let wanted = tally.missing.iter().map(|(&key, &referrer)| (key, Referrer::from(referrer)));
    let wanted = wanted.chain(master_map.map(|id| (id.into(), Referrer::Header)));
    for (key, referrer) in wanted {
        let Err(error) = dats.locate(key, referrer) else { continue };
        let is_known = error.is_absent_in_retail();
        let list = if is_known { &mut report.absent_in_retail } else { &mut report.findings };
        list.push(missing_record(dats, key, referrer, error));
    }
    report.retired_rooms = retired;
    for (&key, &holder) in &tally.missing_for_retired {
        if let Err(error) = dats.locate(key, holder.into()) {
            report.retired_rooms.push(missing_record(dats, key, holder.into(), error));
        }
    }
    report.retired_rooms.sort();
    report.highres_images_left_out = tally.left_out.len();
    if demands.retail {
        report.retail = Some(retail::compare(source, &listed, &tally));
        report.assumptions = assumptions::test(source, &listed, progress);
    }
    report.unsupported_types = tally.undecoded;
}

fn batches<'a>(
    containers: &'a [Container<'a>],
) -> impl ParallelIterator<Item = (&'a Container<'a>, &'a [Entry])> {
    containers.par_iter().flat_map(|container| {
        // Records of one type lie together, and some types cost far more than others.
        container.entries.par_chunks(BATCH).with_max_len(1).map(move |batch| (container, batch))
    })
}

fn named(key: Key) -> String {
    format!("{} {key}", key.kind())
}

/// Describes a record that cannot be found. If a damaged directory hides it, it counts as corrupt.
fn missing_record(dats: &Dats, key: Key, referrer: Referrer, error: Error) -> Finding {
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

/// Gives each finding the first record that refers to it. This decodes everything again, so that
/// checking an undamaged archive does not have to keep its millions of references.
fn name_referrers(dats: &Dats, containers: &[Container], findings: &mut [Finding]) {
    let faulty: BTreeSet<Key> = findings.iter().filter_map(|finding| finding.id).collect();
    if faulty.is_empty() {
        return;
    }
    let uses_of = |archive: &Archive, entry: &Entry| {
        let holder = archive.kind().key(entry.id);
        let used = audit::references_of(dats, archive, entry).into_iter();
        used.filter(|key| faulty.contains(key)).map(move |key| (key, holder))
    };
    let uses: Vec<(Key, Key)> = batches(containers)
        .flat_map_iter(|(container, entries)| {
            let uses = entries.iter().flat_map(|entry| uses_of(container.archive, entry));
            uses.rev().collect::<BTreeMap<_, _>>()
        })
        .collect();
    // A map keeps the last of equal keys, so the list is reversed to keep the first.
    let first: BTreeMap<Key, Key> = uses.into_iter().rev().collect();
    for finding in findings {
        finding.referrer = finding.id.and_then(|key| first.get(&key)).copied().map(named);
    }
}
