//! Palettes, images and materials.

use serde_json::{Value, json};
use warpkit_dat::Id;
use warpkit_dat::records::*;

use super::values::{blob, ids, list};

pub(super) fn palette(palette: &Palette) -> Value {
    json!({ "Id": palette.id.0, "Colors": list(&palette.colors, |color| color.0.into()) })
}

pub(super) fn surface_texture(texture: &SurfaceTexture) -> Value {
    json!({
        "Id": texture.id.0,
        "DataCategory": texture.category,
        "Type": texture.texture_type,
        "Textures": ids(&texture.images),
    })
}

pub(super) fn render_surface(image: &RenderSurface) -> Value {
    let mut fields = json!({
        "Id": image.id.0,
        "DataCategory": image.category,
        "Width": image.width,
        "Height": image.height,
        "Format": image.format.0,
        "SourceData": blob(&image.data),
    });
    if let Some(palette) = image.palette.some() {
        fields["DefaultPaletteId"] = palette.0.into();
    }
    fields
}

pub(super) fn surface(id: Id, surface: &Surface) -> Value {
    json!({
        "Id": id.0,
        "Type": surface.flags,
        "OrigTextureId": surface.texture.0,
        "OrigPaletteId": surface.palette.0,
        "ColorValue": (surface.flags & Surface::TEXTURED == 0).then_some(surface.color.0),
        "Translucency": surface.translucency,
        "Luminosity": surface.luminosity,
        "Diffuse": surface.diffuse,
    })
}
