//! Turns CSV, TSV and JSON into rows of cells, without knowing yet what the columns mean.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::{Result, bail};
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

const SEPARATORS: [u8; 4] = *b",;\t|";
/// How many rows are read to tell which separator a file uses.
const TRIAL_ROWS: usize = 200;
/// How many objects may be wrapped around the rows of a JSON file.
const MOST_WRAPPERS: usize = 4;

/// Tells whether a cell's text has the form of an id.
pub(super) type IsId<'a> = &'a dyn Fn(&str) -> bool;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Column {
    /// A column without a heading, by its number.
    Numbered(usize),
    /// A heading or a JSON key, in lower case.
    Headed(String),
}

pub(super) struct Row {
    pub line: usize,
    /// The cells that are not empty. A JSON list puts several cells in one column.
    pub cells: Vec<(Column, String)>,
}

impl Row {
    fn add(&mut self, column: Column, text: &str) {
        if !text.trim().is_empty() {
            self.cells.push((column, text.trim().into()));
        }
    }

    fn has_id(&self, is_id: IsId) -> bool {
        self.cells.iter().any(|(_, text)| is_id(text))
    }
}

pub(super) fn rows(text: &str, is_id: IsId) -> Result<Vec<Row>> {
    let line_breaks = Vec::from_iter(text.match_indices('\n').map(|(offset, _)| offset));
    let file = File { text, line_breaks, is_id };
    if text.trim_start().starts_with(['{', '[']) { file.json_rows() } else { file.csv_rows() }
}

struct File<'a> {
    text: &'a str,
    line_breaks: Vec<usize>,
    is_id: IsId<'a>,
}

impl File<'_> {
    fn line_at(&self, offset: usize) -> usize {
        self.line_breaks.partition_point(|&line_break| line_break < offset) + 1
    }

    /// Each row comes with the offset at which it starts.
    fn separated_by(&self, separator: u8) -> impl Iterator<Item = (usize, Row)> {
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(separator).has_headers(false).flexible(true);
        // With these settings, reading valid text from memory cannot fail.
        let records = builder.from_reader(self.text.as_bytes()).into_records().flatten();
        records.map(move |record| {
            // A record's position lies before any empty lines that precede it.
            let before = record.position().map_or(0, |position| position.byte() as usize);
            let rest = self.text.bytes().skip(before);
            let start = before + rest.take_while(|&byte| byte == b'\n').count();
            let mut row = Row { line: self.line_at(start), cells: Vec::new() };
            for (number, cell) in cells_of(&record, separator).iter().enumerate() {
                row.add(Column::Numbered(number), cell);
            }
            (start, row)
        })
    }

    fn csv_rows(&self) -> Result<Vec<Row>> {
        let usable_rows = |&separator: &u8| {
            let trial = self.separated_by(separator).take(TRIAL_ROWS).map(|(_, row)| row);
            let divided = Vec::from_iter(trial.filter(|row| row.cells.len() > 1));
            (divided.iter().filter(|row| row.has_id(self.is_id)).count(), divided.len())
        };
        let separator = SEPARATORS.into_iter().max_by_key(usable_rows).unwrap_or(b',');
        let rows = Vec::from_iter(self.separated_by(separator));
        // A quote that is never closed swallows the rest of the file.
        if let Some((start, last)) = rows.last()
            && let Some(rest) = self.text.get(*start..)
            && rest.trim_end().contains('\n')
            && rest.matches('"').count() % 2 == 1
        {
            bail!("line {} opens a quote that is never closed", last.line);
        }
        let is_remark = |row: &Row| match row.cells.first() {
            Some((_, first)) if first == "#" && row.cells.len() > 1 => false,
            Some((_, first)) => ["#", "//", "sep="].iter().any(|mark| first.starts_with(mark)),
            None => true,
        };
        let mut rows = Vec::from_iter(rows.into_iter().map(|(_, row)| row));
        rows.retain(|row| !is_remark(row));
        self.apply_header(&mut rows);
        Ok(rows)
    }

    /// The header is the first row with several cells, unless that row seems to hold data. Any
    /// rows above a header are its title.
    fn apply_header(&self, rows: &mut Vec<Row>) {
        let Some(index) = rows.iter().position(|row| row.cells.len() > 1) else { return };
        let is_number = |text: &str| text.starts_with(|letter: char| letter.is_ascii_digit());
        if rows[index].has_id(&|text| is_number(text) || (self.is_id)(text)) {
            return;
        }
        let headings = BTreeMap::from_iter(std::mem::take(&mut rows[index].cells));
        rows.drain(..=index);
        for (column, _) in rows.iter_mut().flat_map(|row| &mut row.cells) {
            if let Some(heading) = headings.get(column) {
                *column = Column::Headed(heading.to_lowercase());
            }
        }
    }

    fn json_rows(&self) -> Result<Vec<Row>> {
        let values = serde_json::Deserializer::from_str(self.text).into_iter::<&RawValue>();
        let mut rows = Vec::new();
        match &values.collect::<Result<Vec<_>, _>>()?[..] {
            [whole] => self.add_collection(whole, 0, &mut rows),
            one_to_a_line => {
                for item in one_to_a_line {
                    self.add_item(item, 0, &mut rows);
                }
            }
        }
        Ok(rows)
    }

    fn row_at(&self, value: &RawValue) -> Row {
        let offset = value.get().as_ptr().addr() - self.text.as_ptr().addr();
        Row { line: self.line_at(offset), cells: Vec::new() }
    }

    /// Adds a list of rows, or an object in which each key and its value make a row.
    fn add_collection(&self, collection: &RawValue, wrappers: usize, rows: &mut Vec<Row>) {
        for item in items(collection) {
            self.add_item(item, wrappers, rows);
        }
        for (key, value) in members(collection) {
            let inner = members(value);
            let holds_rows = items(value).iter().any(|item| item.get().starts_with(['{', '[']))
                || (!inner.is_empty()
                    && !inner.iter().any(|(key, _)| key.eq_ignore_ascii_case("id")));
            if holds_rows && !(self.is_id)(&key) && wrappers < MOST_WRAPPERS {
                self.add_collection(value, wrappers + 1, rows);
            } else {
                let mut row = self.row_at(value);
                row.add(Column::Numbered(0), &key);
                add_values(&mut row, &Column::Numbered(1), value);
                add_members(&mut row, inner);
                rows.push(row);
            }
        }
    }

    fn add_item(&self, item: &RawValue, wrappers: usize, rows: &mut Vec<Row>) {
        let members = members(item);
        if members.iter().any(|(key, _)| (self.is_id)(key)) && wrappers < MOST_WRAPPERS {
            return self.add_collection(item, wrappers + 1, rows);
        }
        let mut row = self.row_at(item);
        add_members(&mut row, members);
        for (number, value) in items(item).into_iter().enumerate() {
            add_values(&mut row, &Column::Numbered(number), value);
        }
        rows.push(row);
    }
}

/// The parser does not see a quote that has a space before it, as in `1, "a, b"`. It leaves the
/// quotes on such a cell, and splits the cell at its separators.
fn cells_of(record: &csv::StringRecord, separator: u8) -> Vec<String> {
    let (mut cells, mut pieces) = (Vec::new(), record.iter());
    while let Some(piece) = pieces.next() {
        let Some(quoted) = piece.strip_prefix(" \"") else {
            cells.push(piece.to_owned());
            continue;
        };
        let mut cell = quoted.to_owned();
        while !cell.contains('"')
            && let Some(next) = pieces.next()
        {
            cell.push(char::from(separator));
            cell.push_str(next);
        }
        cells.push(cell.replacen('"', "", 1));
    }
    cells
}

fn add_members(row: &mut Row, members: Vec<(String, &RawValue)>) {
    for (key, value) in members {
        add_values(row, &Column::Headed(key.to_lowercase()), value);
    }
}

/// Adds a string or a number, or each of those in a list.
fn add_values(row: &mut Row, column: &Column, value: &RawValue) {
    for value in [value].into_iter().chain(items(value)) {
        if let Ok(text) = serde_json::from_str::<String>(value.get()) {
            row.add(column.clone(), &text);
        } else if value.get().parse::<f64>().is_ok() {
            row.add(column.clone(), value.get());
        }
    }
}

/// The items of a list. Any other value has none.
fn items(value: &RawValue) -> Vec<&RawValue> {
    serde_json::from_str(value.get()).unwrap_or_default()
}

/// The keys and values of an object. Any other value has none.
fn members(value: &RawValue) -> Vec<(String, &RawValue)> {
    serde_json::from_str::<Members>(value.get()).unwrap_or_default().0
}

/// Unlike a map, this keeps every value of a key that is repeated.
#[derive(Default)]
struct Members<'a>(Vec<(String, &'a RawValue)>);

impl<'a> Deserialize<'a> for Members<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'a> Visitor<'a> for Members<'a> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}
