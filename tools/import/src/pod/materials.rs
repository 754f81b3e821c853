//! Turns a reference like `library:name` into a material and its texture.

use serde_json::json;
use warpkit_division::{self as division, Ramp};
use warpkit_scene::{Blend, Material, Scroll, Texture};

use super::builder::Builder;
use super::definitions::{absent, definition};
use super::{PodFile, PodKind};
use crate::Error;

/// Makes the material that `reference` names, or the default material for `None`. Also returns the
/// material's ramp, unless the ramp has already been applied to an image.
pub(super) fn make_material(
    builder: &mut Builder,
    reference: Option<&str>,
) -> Result<(Material, Option<Ramp>), Error> {
    let Some(reference) = reference else { return Ok((Material::named("default"), None)) };
    match named_material(builder, reference) {
        // A file that was copied out of its pod's tree can still be shown without its materials.
        Err(absent @ Error::NotFound { .. }) if is_stray(builder) => {
            builder.reader.forgiven_materials.push(absent.to_string());
            builder.reader.note(format!("{absent}. It is drawn plain"));
            Ok((Material::named(reference), None))
        }
        other => other,
    }
}

fn is_stray(builder: &Builder) -> bool {
    let pods = builder.reader.source.pods();
    builder.bakes_ramps
        && pods.named_file().is_some()
        && pods.files.iter().all(|file| file.kind != PodKind::Materials)
}

fn named_material(
    builder: &mut Builder,
    reference: &str,
) -> Result<(Material, Option<Ramp>), Error> {
    let (stored, library) = definition(
        builder,
        "material",
        reference,
        builder.file,
        |document| &document.materials,
        |item| &item.name,
    )?;
    let mut material = Material::named(reference.to_lowercase());
    let ramp = stored.ramp.as_ref().filter(|_| builder.bakes_ramps);
    let ramp = ramp.map(|name| {
        definition(builder, "ramp", name, library, |document| &document.ramps, |item| &item.name)
    });
    let mut ramp = ramp.transpose()?.map(|(ramp, _)| ramp);
    set_colors(&mut material, &stored, ramp.is_some());
    let mut scroll = stored.special.scroll();
    if let Some(name) = &stored.texture {
        let (texture, holder) = definition(
            builder,
            "texture",
            name,
            library,
            |document| &document.textures,
            |item| &item.name,
        )?;
        scroll = texture.special.scroll().or(scroll);
        let image = texture
            .image
            .ok_or_else(|| absent(holder, format!("the texture {name:?} names no image")))?;
        let index = add_texture(builder, &image, holder, ramp.take())?;
        material.texture = Some(index);
        if !builder.scene.textures[index].image.is_opaque() {
            material.blend = Blend::Alpha;
        }
    }
    // The pods move U against the stated rate, and V with it.
    material.scroll =
        scroll.map(|[u, v, u_rate, v_rate]| Scroll { start: [u, v], rate: [0.0 - u_rate, v_rate] });
    if stored.special.immune() {
        material.extras.insert("fog".into(), json!(false));
    }
    Ok((material, ramp))
}

fn add_texture(
    builder: &mut Builder,
    image: &str,
    referrer: &PodFile,
    ramp: Option<Ramp>,
) -> Result<usize, Error> {
    let source = builder.reader.source;
    let file = builder.reader.pod_file_for(referrer, PodKind::Image, image)?.ok_or_else(|| {
        let name = image.rsplit(['/', '\\']).next().unwrap_or(image).to_uppercase();
        let stem = name.trim_end_matches(".VTX");
        absent(
            referrer,
            format!("the image {image:?} is absent: expected a file {stem}.VTX in the tree"),
        )
    })?;
    let mut name = file.name.clone();
    if source.pods().is_ambiguous(file) {
        name += &format!("_{}", &crate::sha256(file.relative.to_lowercase().as_bytes())[..8]);
    }
    if let Some(Ramp { low, high, .. }) = &ramp {
        // Two libraries may use one name for different ramps, so the colours are hashed.
        name += &format!("_{}", &crate::sha256(format!("{low:?}{high:?}").as_bytes())[..8]);
    }
    if let Some(known) = builder.scene.textures.iter().position(|texture| texture.name == name) {
        return Ok(known);
    }
    let mut pixels = builder.reader.pod_image(file)?;
    if let Some(ramp) = ramp {
        pixels = pixels.ramped(ramp.low.map(f64::from), ramp.high.map(f64::from), 1.0);
    }
    builder.scene.textures.push(Texture::new(name, pixels));
    Ok(builder.scene.textures.len() - 1)
}

fn set_colors(material: &mut Material, stored: &division::Material, has_ramp: bool) {
    let (diffuse, emissive) =
        (stored.diffuse.unwrap_or([1.0; 3]), stored.emissive.unwrap_or_default());
    // A ramp already gives the colour. Applying the diffuse colour too would tint it twice.
    let [red, green, blue] = [0, 1, 2]
        .map(|channel| if has_ramp { 1.0 } else { diffuse[channel].max(emissive[channel]) });
    let alpha = stored.opacity.map_or(1.0, |opacity| opacity.iter().sum::<f32>() / 3.0);
    material.color = [red, green, blue, alpha].map(|channel| channel.clamp(0.0, 1.0));
    material.luminosity = emissive.into_iter().fold(0.0, f32::max).min(1.0);
    if alpha < 1.0 {
        material.blend = Blend::Alpha;
    }
}
