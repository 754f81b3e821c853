//! Fonts, string tables and the language's conventions.

use serde_json::{Value, json};
use warpkit_dat::records::*;

use super::values::{list, table};

pub(crate) fn font(font: &Font) -> Value {
    let glyph = |glyph: &Glyph| {
        json!({
            "Unicode": glyph.code, "OffsetX": glyph.x, "OffsetY": glyph.y, "Width": glyph.width,
            "Height": glyph.height, "HorizontalOffsetBefore": glyph.space_before,
            "HorizontalOffsetAfter": glyph.space_after, "VerticalOffsetBefore": glyph.offset_down,
        })
    };
    json!({
        "Id": font.id.0, "MaxCharHeight": font.greatest_height, "MaxCharWidth": font.greatest_width,
        "CharDescs": list(&font.glyphs, glyph), "NumHorizontalBorderPixels": font.horizontal_border,
        "NumVerticalBorderPixels": font.vertical_border, "BaselineOffset": font.baseline,
        "ForegroundSurfaceDataId": font.image.0, "BackgroundSurfaceDataId": font.outline_image.0,
    })
}

pub(crate) fn string_table(strings: &StringTable) -> Value {
    let entry = |entry: &StringEntry| {
        json!({
            "DataId": entry.table.0, "Strings": entry.pieces, "Variables": entry.variables,
            "IsVarNameTableWorthPacking": entry.variable_names.is_some(),
        })
    };
    let entries = table(&strings.entries.pairs, entry);
    json!({ "Id": strings.id.0, "Language": strings.version, "Strings": entries })
}

pub(crate) fn language_info(info: &LanguageInfo) -> Value {
    let (input, singular, treasure) =
        (&info.input_method, &info.is_singular, &info.treasure_letters);
    let (candidate, composed) = (input.candidate_colors, input.composition_colors);
    let numbers = json!({
        "Version": info.version, "Base": info.number_base, "NumDecimalDigits": info.decimal_digits,
        "LeadingZero": info.leading_zero, "GroupingSize": info.digits_in_group,
        "Numerals": info.numerals, "DecimalSeperator": info.decimal_separator,
        "GroupingSeperator": info.group_separator, "NegativeNumberFormat": info.negative_format,
        "IsZeroSingular": singular[0], "IsOneSingular": singular[1],
        "IsNegativeOneSingular": singular[2], "IsTwoOrMoreSingular": singular[3],
        "IsNegativeTwoOrLessSingular": singular[4], "TreasurePrefixLetters": treasure[0],
        "TreasureMiddleLetters": treasure[1], "TreasureSuffixLetters": treasure[2],
        "MalePlayerLetters": info.player_letters[0], "FemalePlayerLetters": info.player_letters[1],
    });
    let typing = json!({
        "IMEEnabledSetting": input.enabled, "SymbolColor": input.symbol_colors[0],
        "SymbolColorText": input.symbol_colors[1], "SymbolHeight": input.symbol_height,
        "SymbolTranslucence": input.symbol_translucence, "SymbolPlacement": input.symbol_placement,
        "CandColorBase": candidate[0], "CandColorBorder": candidate[1], "CandColorText": candidate[2],
        "CompColorInput": composed[0], "CompColorTargetConv": composed[1],
        "CompColorConverted": composed[2], "CompColorTargetNotConv": composed[3],
        "CompColorInputErr": composed[4], "CompTranslucence": input.composition_translucence,
        "CompColorText": input.composition_text_color, "OtherIME": input.other,
        "WordWrapOnSpace": info.wraps_on_spaces, "AdditionalSettings": info.further_settings,
        "AdditionalFlags": info.further_flags,
    });
    [numbers, typing].iter().flat_map(|half| half.as_object().unwrap().clone()).collect()
}
