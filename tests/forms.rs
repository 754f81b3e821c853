//! Fonts, strings, palettes and tables, in the forms that a client's build uses.

use std::collections::BTreeMap;

use serde_json::json;
use warpkit_dat::records::*;
use warpkit_dat::{Id, PixelFormat};

use crate::harness::Sandbox;

const FONT: Id = Id(0x4000_0001);
const LETTERS: Id = Id(0x0600_E001);
const OUTLINES: Id = Id(0x0600_E002);
/// The glyphs `L`, `j` and `?`. Each is three pixels wide, with a free pixel on every side.
const SHEET: [&str; 5] =
    ["...............", ".#......#..##..", ".#......#...#..", ".###..##....#..", "..............."];

fn alpha_image(id: Id, is_inked: impl Fn(usize, usize) -> bool) -> (Id, Vec<u8>) {
    let data = Bytes((0..75).map(|at| 255 * u8::from(is_inked(at % 15, at / 15))).collect());
    let image = RenderSurface {
        id,
        width: 15,
        height: 5,
        format: PixelFormat(28),
        data,
        ..Default::default()
    };
    (id, image.encode().unwrap())
}

fn with_font() -> Sandbox {
    let glyph = |character: char, x: u16, spacing: [i8; 3]| {
        let mut glyph = Glyph::default();
        (glyph.code, glyph.x, glyph.y, glyph.width, glyph.height) = (character as u16, x, 1, 3, 3);
        [glyph.space_before, glyph.space_after, glyph.offset_down] = spacing;
        glyph
    };
    let mut font = Font::default();
    (font.id, font.greatest_height, font.baseline) = (FONT, 6, 4);
    (font.image, font.outline_image) = (LETTERS, OUTLINES);
    (font.horizontal_border, font.vertical_border) = (1, 1);
    font.glyphs =
        vec![glyph('L', 1, [1, 2, 1]), glyph('j', 6, [-1, 1, 2]), glyph('?', 11, [0, 1, 1])].into();
    let sandbox = Sandbox::with_sample();
    sandbox.edit_archive(|records| {
        records.extend([
            (FONT, font.encode().unwrap()),
            alpha_image(LETTERS, |x, y| SHEET[y].as_bytes()[x] == b'#'),
            alpha_image(OUTLINES, |x, _| x < 5),
        ]);
    });
    sandbox
}

fn names(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    sandbox.files(folder).into_keys().collect()
}

/// The numbers of each `char` line of a BMFont file.
fn metrics(sandbox: &Sandbox, file: &str) -> BTreeMap<char, Vec<i32>> {
    let text = String::from_utf8(sandbox.read(file)).unwrap();
    let numbers = |line: &str| -> Vec<i32> {
        line.split(' ').map(|pair| pair.split_once('=').unwrap().1.parse().unwrap()).collect()
    };
    let lines = text.lines().filter_map(|line| line.strip_prefix("char ")).map(numbers);
    lines.map(|numbers| (char::from(numbers[0] as u8), numbers[1..8].to_vec())).collect()
}

#[test]
fn a_font_becomes_pictures_with_bmfont_metrics_beside_its_bytes() {
    let sandbox = with_font();
    sandbox.ok("extract game 0x40000001 -o out");
    let suffixes = [".bin", ".fnt", ".json", ".png", "_outline.fnt", "_outline.png"];
    assert_eq!(names(&sandbox, "out/Font"), suffixes.map(|suffix| format!("40000001{suffix}")));
    assert_eq!(metrics(&sandbox, "out/Font/40000001.fnt")[&'j'], [6, 1, 3, 3, -1, 2, 3]);
    assert_eq!(metrics(&sandbox, "out/Font/40000001_outline.fnt")[&'j'], [5, 0, 5, 5, -2, 1, 3]);
    let text = String::from_utf8(sandbox.read("out/Font/40000001.fnt")).unwrap();
    assert!(
        text.contains("lineHeight=6 base=4 scaleW=15 scaleH=5")
            && text.contains("\"40000001.png\"")
    );
    assert_eq!(sandbox.image("out/Font/40000001.png").pixel(1, 1), [255; 4]);
}

#[test]
fn a_line_is_drawn_with_its_spacing_its_outlines_and_a_stand_in() {
    let sandbox = with_font();
    let line = "render game 0x40000001 --set text=LjX --set outline=1,0,0 --set background=0,0,0";
    sandbox.ok(&format!("{line} -o line.png")).says(&["lacks the characters \"X\""]);
    let image = sandbox.image("line.png");
    let symbol = |pixel: &[u8; 4]| match pixel {
        [255, 255, 255, 255] => '#',
        [255, 0, 0, 255] => 'o',
        _ => '.',
    };
    let rows = image.pixels().chunks(13).map(|row| String::from_iter(row.iter().map(symbol)));
    let expected = [
        "ooooo........",
        "o#ooo....##..",
        "o#ooo..#..#..",
        "o###o..#..#..",
        "ooooo##......",
        ".............",
    ];
    assert_eq!(Vec::from_iter(rows), expected);
    sandbox.ok(&format!("{line} --set scale=3 -o large.png"));
    assert_eq!(sandbox.image("large.png").size(), (39, 18));
    let long = format!("render game 0x40000001 --set text={} -o long.png", "L".repeat(3000));
    sandbox.run(&long).exits(2).says(&["frame size limit"]);
}

#[test]
fn a_build_gives_the_bytes_as_before_and_the_other_forms_on_request() {
    let sandbox = with_font();
    let asset = |name: &str| format!("[[asset]]\nname = \"{name}\"\nasset = \"0x40000001\"\n");
    let start = "version = 1\noutput = \"out\"\n[sources.game]\npath = \"game\"\n";
    sandbox.write(
        "warpkit.toml",
        format!("{start}{}{}format = \"json\"\n", asset("old"), asset("ui")),
    );
    sandbox.ok("build");
    let mut files = names(&sandbox, "out");
    files.retain(|name| !name.contains("manifest"));
    let expected = "old.bin ui.bin ui.fnt ui.json ui.png ui_outline.fnt ui_outline.png";
    assert_eq!(files.join(" "), expected);
}

#[test]
fn the_bytes_are_written_however_damaged_or_large_the_record_is() {
    let sandbox = with_font();
    sandbox.edit_archive(|records| {
        records.remove(&OUTLINES);
        records.insert(Id(0x4000_0002), vec![1, 2, 3]);
        records.insert(Id(0x4000_0003), vec![0; 9 << 20]);
    });
    sandbox.ok("extract game --type Font -o out").says(&[
        "only the bytes and the fields of 0x40000001",
        "0x0600E002",
        "only the bytes of 0x40000002",
    ]);
    let expected = ["40000001.bin", "40000001.json", "40000002.bin", "40000003.bin"];
    assert_eq!(names(&sandbox, "out/Font"), expected);
    assert_eq!(sandbox.read("out/Font/40000003.bin").len(), 9 << 20);
}

#[test]
fn strings_have_their_escapes_resolved_and_are_fetched_from_other_tables() {
    let entry = |key: u32, table: u32, pieces: &[&str]| {
        let mut value = StringEntry::default();
        value.table = Id(table);
        value.pieces = pieces.iter().map(|&piece| piece.into()).collect();
        value.variables = (1..pieces.len() as u32).collect();
        Pair { key, value }
    };
    let table = |id: u32, entries: Vec<Pair<StringEntry>>| {
        let mut table = StringTable::default();
        (table.id, table.entries.pairs) = (Id(id), entries.into());
        (table.id, table.encode().unwrap())
    };
    let (first, second) = (0x2300_0001, 0x2300_0002);
    let sandbox = Sandbox::with_sample();
    sandbox.edit_archive(|records| {
        let greeting = entry(1, 0, &[r"Say \q", r"\q\!\n"]);
        records.extend([
            table(first, vec![greeting, entry(2, second, &[]), entry(3, second, &[])]),
            table(second, vec![entry(2, 0, &["石の門"]), entry(3, first, &[])]),
        ]);
    });
    sandbox.ok("extract game 0x23000001 -o out").says(&["the string 3 of 0x23000001"]);
    let strings = &sandbox.json("out/StringTable/23000001.json")["strings"];
    let greeting =
        json!({ "text": "Say \"{0}\"!\n", "pieces": ["Say \"", "\"!\n"], "variables": [1] });
    assert_eq!(strings["1"], greeting);
    assert_eq!((&strings["2"]["text"], &strings["3"]["text"]), (&json!("石の門"), &json!(null)));
}

#[test]
fn a_palette_has_a_swatch_and_an_image_is_rendered_as_it_is() {
    let sandbox = with_font();
    sandbox
        .edit_record(0x0400_0001, |palette: &mut Palette| palette.colors[65] = Color(0xFF10_2030));
    sandbox.ok("extract game 0x04000001 0x0600E001 -o out");
    assert_eq!(names(&sandbox, "out/Palette"), ["04000001.json", "04000001.png"]);
    let swatch = sandbox.image("out/Palette/04000001.png");
    let columns = swatch.width() / 8;
    assert_eq!(swatch.pixel(65 % columns * 8 + 7, 65 / columns * 8), [0x10, 0x20, 0x30, 255]);
    assert_eq!(sandbox.render("game 0x04000001"), swatch);
    assert_eq!(sandbox.render("game 0x0600E001"), sandbox.image("out/RenderSurface/0600E001.png"));
    let fitted = sandbox.render("game 0x0600E001 --size 30x20");
    assert_eq!([fitted.pixel(2, 6)[3], fitted.pixel(2, 7)[3], fitted.pixel(2, 13)[3]], [0, 255, 0]);
    sandbox
        .ok("render game 0x0600E001 --samples 2 --time 1 -o x.png")
        .says(&["--samples has no", "time has no"]);
}

#[test]
#[ignore = "needs the reference data that WARPKIT_CONFORMANCE names"]
fn no_type_of_the_reference_archives_is_raw_and_each_gets_its_json() {
    for (folder, formerly_raw) in [("tables", 46), ("world", 7)] {
        let sandbox = Sandbox::with_reference(folder);
        assert!(!sandbox.ok(&format!("info {folder}")).stdout.contains("raw"), "{folder}");
        sandbox.ok(&format!("verify {folder}"));
        sandbox.ok(&format!("extract {folder} --all -o out"));
        let files = sandbox.files("out");
        let stems = Vec::from_iter(files.keys().filter_map(|name| name.strip_suffix(".bin")));
        assert_eq!(stems.len(), formerly_raw, "{folder}");
        for stem in stems {
            assert!(files.contains_key(&format!("{stem}.json")), "{stem}");
        }
    }
}
