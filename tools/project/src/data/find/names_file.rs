//! Reads a user's list of ids and names.
//!
//! Such lists have no fixed form, and `33555206` is a plausible id both in decimal and in
//! hexadecimal. So the source decides: a column is read in the way that finds the most records.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use warpkit_dat::{Id, Key};

use super::catalogue::{Catalogue, Position};
use super::table::{self, Column, Row};

const MAX_FILE_BYTES: u64 = 64 << 20;
/// How many rows that cannot be understood get a note of their own.
const ROWS_NOTED: usize = 5;
/// Smaller numbers are taken for row numbers or other data, unless they are written with `0x`.
const LOWEST_USUAL_ID: u32 = 0x0001_0000;
/// Parts of the headings that mark a column of names.
const NAME_HEADINGS: [&str; 4] = ["name", "alias", "title", "label"];

#[derive(Clone, Copy, PartialEq)]
enum Radix {
    Hexadecimal,
    Decimal,
}

/// Returns each name with the position of its asset.
pub(super) fn read(path: &Path, catalogue: &Catalogue) -> Result<Vec<(Position, String)>> {
    let ids = Ids(catalogue);
    let rows = table::rows(&read_text(path)?, &|text| ids.is_id(text))?;
    let id_columns = ids.columns(&rows);
    let has_name_heading =
        rows.iter().flat_map(|row| &row.cells).any(|(column, _)| is_headed_as_names(column));
    let (mut named, mut problems, mut absent) = (Vec::new(), Vec::new(), 0);
    for row in &rows {
        let (mut has_id, mut positions) = (false, Vec::new());
        for (column, text) in &row.cells {
            if let Some(&radix) = id_columns.get(column) {
                has_id |= ids.is_id(text);
                positions.extend(ids.find_in_either_radix(text, radix));
            }
        }
        let names = names_in(row, &id_columns, has_name_heading);
        if !has_id {
            problems.push(format!(
                "line {} has no id{}",
                row.line,
                found_instead(row, &id_columns)
            ));
        } else if names.is_empty() {
            problems.push(format!("line {} has no name", row.line));
        } else if positions.is_empty() {
            absent += 1;
        }
        for position in positions {
            named.extend(names.iter().map(|&name| (position, name.to_owned())));
        }
    }
    if problems.len() == rows.len() {
        let problem = problems.first().map_or("it has no rows", String::as_str);
        bail!("{problem}. Expected rows of an id and a name, such as `0x02000306,Portal tunnel`");
    }

    let note = |text: String| catalogue.source.note(format!("{}: {text}", path.display()));
    for problem in problems.iter().take(ROWS_NOTED) {
        note(format!("{problem}, so it was skipped"));
    }
    if problems.len() > ROWS_NOTED {
        note(format!("rows that were skipped in all: {}", problems.len()));
    }
    if absent > 0 {
        note(format!("the source does not have the id in {absent} of the {} rows", rows.len()));
    }
    Ok(named)
}

fn read_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() as u64 <= MAX_FILE_BYTES,
        "it is past the size limit of {MAX_FILE_BYTES} bytes"
    );
    warpkit_text::refuse_lfs_pointer(&bytes)?;
    // Excel's plain CSV is in a code page, and not in UTF-8.
    let text = warpkit_text::decode_old(&bytes);
    ensure!(!text.contains('\0'), "it is not a text file. If it is a workbook, save it as CSV");
    Ok(text)
}

/// Says what a row holds in place of an id.
fn found_instead(row: &Row, id_columns: &BTreeMap<&Column, Radix>) -> String {
    let cell = row.cells.iter().find(|(column, _)| id_columns.contains_key(column));
    let Some((_, text)) = cell.or(row.cells.first()) else { return String::new() };
    let start = String::from_iter(text.chars().take(40));
    if text.contains("E+") {
        format!(" (found {start:?}; format the spreadsheet's column as text to keep its ids)")
    } else {
        format!(" (found {start:?})")
    }
}

fn is_headed_as_names(column: &Column) -> bool {
    matches!(column, Column::Headed(heading) if NAME_HEADINGS.iter().any(|it| heading.contains(it)))
}

/// The cells under a heading such as `name` if the file has one, or else the cells that hold words.
fn names_in<'r>(
    row: &'r Row,
    id_columns: &BTreeMap<&Column, Radix>,
    has_name_heading: bool,
) -> Vec<&'r str> {
    let (mut headed, mut words, mut numbers) = (Vec::new(), Vec::new(), Vec::new());
    for (column, text) in row.cells.iter().filter(|(column, _)| !id_columns.contains_key(column)) {
        let list = match column {
            _ if is_headed_as_names(column) => &mut headed,
            Column::Headed(_) if has_name_heading => continue,
            _ if text.starts_with("0x") || !text.contains(char::is_alphabetic) => &mut numbers,
            _ => &mut words,
        };
        list.push(text.as_str());
    }
    [headed, words, numbers].into_iter().find(|list| !list.is_empty()).unwrap_or_default()
}

/// Reads an id. `radix` applies unless the text starts with `0x`.
fn parse_key(text: &str, radix: Radix) -> Option<Key> {
    // These are the ways to stop a spreadsheet from treating a cell as a number.
    let text = text.trim_matches(['=', '"', '\'']).to_ascii_lowercase();
    if text.starts_with("0x") || text.starts_with("cell:") {
        return text.parse().ok();
    }
    let id = match radix {
        // A spreadsheet drops the leading zero of an id. Shorter texts may be words, like `face`.
        Radix::Hexadecimal if (7..=8).contains(&text.len()) => {
            format!("0x{text}").parse::<Key>().ok()?.id().0
        }
        Radix::Hexadecimal => return None,
        Radix::Decimal => {
            let whole = text.strip_suffix(".0").or(text.strip_suffix(".00")).unwrap_or(&text);
            let digits = whole.replace([',', '.', ' ', '\u{A0}', '\u{202F}'], "");
            // A database may store an id as a signed number.
            digits.parse().or(digits.parse().map(i32::cast_unsigned)).ok()?
        }
    };
    (id >= LOWEST_USUAL_ID).then_some(Id(id).into())
}

/// How well a column reads as ids. The fields are in order of importance.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Score {
    in_source: usize,
    well_formed: usize,
}

/// Looks up the texts of cells in a source.
struct Ids<'c, 'a>(&'c Catalogue<'a>);

impl Ids<'_, '_> {
    fn is_id(&self, text: &str) -> bool {
        parse_key(text, Radix::Hexadecimal).or(parse_key(text, Radix::Decimal)).is_some()
            || self.find_file(text).is_some()
    }

    fn find_file(&self, text: &str) -> Option<Position> {
        self.0.position_of_file(&self.0.source.pods().find(text)?.relative)
    }

    fn find(&self, text: &str, radix: Radix) -> Option<Position> {
        let Some(key) = parse_key(text, radix) else { return self.find_file(text) };
        // Lists do not write `cell:`, but an absent model must not give its name to a room.
        let may_be_a_cell = key.kind() == warpkit_dat::Kind::Unknown;
        let cell = || self.0.position_of_key(Key::Cell(key.id())).filter(|_| may_be_a_cell);
        self.0.position_of_key(key).or_else(cell)
    }

    /// A list that was put together from several others may mix the two radixes.
    fn find_in_either_radix(&self, text: &str, usual: Radix) -> Option<Position> {
        let other = if usual == Radix::Decimal { Radix::Hexadecimal } else { Radix::Decimal };
        self.find(text, usual).or_else(|| self.find(text, other))
    }

    /// The columns that hold ids. There can be several, as in `name,setup,icon`, unless one of
    /// them is headed `id`.
    fn columns<'r>(&self, rows: &'r [Row]) -> BTreeMap<&'r Column, Radix> {
        let mut scores = BTreeMap::<&Column, [Score; 2]>::new();
        for (column, text) in rows.iter().flat_map(|row| &row.cells) {
            let both = scores.entry(column).or_default();
            for (score, radix) in both.iter_mut().zip([Radix::Hexadecimal, Radix::Decimal]) {
                score.in_source += usize::from(self.find(text, radix).is_some());
                score.well_formed += usize::from(parse_key(text, radix).is_some());
            }
        }
        let mut columns =
            Vec::from_iter(scores.into_iter().map(|(column, [hexadecimal, decimal])| {
                let radix = if decimal > hexadecimal { Radix::Decimal } else { Radix::Hexadecimal };
                (column, radix, decimal.max(hexadecimal))
            }));
        let is_headed_id = |column: &Column| matches!(column, Column::Headed(it) if it == "id");
        if columns.iter().any(|(column, _, score)| is_headed_id(column) && score.in_source > 0) {
            columns.retain(|(column, ..)| is_headed_id(column));
        }
        let best = columns.iter().map(|&(_, _, score)| score).max().unwrap_or_default();
        columns.retain(|&(_, _, score)| {
            score.in_source * 2 > best.in_source || (score == best && score.well_formed > 0)
        });
        columns.into_iter().map(|(column, radix, _)| (column, radix)).collect()
    }
}
