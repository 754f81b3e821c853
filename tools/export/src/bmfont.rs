//! Writes a font's metrics in the text format of AngelCode's BMFont, which most engines read.

use warpkit_scene::{Font, GlyphSheet};

/// Describes one of the font's sheets. `image_file` is the name of the PNG that lies beside it.
pub fn bmfont(font: &Font, sheet: &GlyphSheet, image_file: &str) -> String {
    let Font { name, line_height, baseline, .. } = font;
    let ((width, height), count) = (sheet.image.size(), sheet.glyphs.len());
    let mut text = format!(
        "info face=\"{name}\" size={line_height} bold=0 italic=0 charset=\"\" unicode=1 stretchH=100 \
         smooth=0 aa=1 padding=0,0,0,0 spacing=0,0 outline=0\n\
         common lineHeight={line_height} base={baseline} scaleW={width} scaleH={height} pages=1 packed=0\n\
         page id=0 file=\"{image_file}\"\n\
         chars count={count}\n"
    );
    for (code, glyph) in &sheet.glyphs {
        let ([x, y], [width, height], [right, down]) = (glyph.corner, glyph.size, glyph.offset);
        text += &format!(
            "char id={code} x={x} y={y} width={width} height={height} xoffset={right} yoffset={down} \
             xadvance={} page=0 chnl=15\n",
            glyph.advance
        );
    }
    text
}
