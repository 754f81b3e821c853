//! From `library:name` through a BMF to a texture and its VTX.

use std::rc::Rc;

use serde_json::json;
use warpkit_division::{self as division, Document, Ramp};
use warpkit_scene::{Blend, Material, Scroll, Texture};

use super::models::Builder;
use super::{PodFile, PodKind};
use crate::Error;

/// What a file defines, and the file.
type Defined<'a, T> = (T, &'a PodFile);

impl<'a> Builder<'_, 'a> {
    /// `None` is the default material. Also gives a ramp that no image has taken up.
    pub(super) fn material(
        &mut self,
        reference: Option<&str>,
    ) -> Result<(Material, Option<Ramp>), Error> {
        let Some(reference) = reference else { return Ok((Material::named("default"), None)) };
        match self.named_material(reference) {
            // A file that has strayed from its tree still has a shape to show.
            Err(absent @ Error::NotFound { .. })
                if self.is_stray() && !self.reader.has_strict_materials =>
            {
                self.reader.note(format!("{absent}. It is drawn plain"));
                Ok((Material::named(reference), None))
            }
            other => other,
        }
    }

    fn is_stray(&self) -> bool {
        let pods = self.reader.source.pods();
        self.bakes_ramps
            && pods.named_file().is_some()
            && pods.files.iter().all(|file| file.kind != PodKind::Materials)
    }

    fn named_material(&mut self, reference: &str) -> Result<(Material, Option<Ramp>), Error> {
        let (stored, library) = self.definition(
            "material",
            reference,
            self.file,
            |document| &document.materials,
            |item| &item.name,
        )?;
        let mut material = Material::named(reference.to_lowercase());
        let ramp = stored.ramp.as_ref().filter(|_| self.bakes_ramps);
        let ramp = ramp.map(|name| {
            self.definition("ramp", name, library, |document| &document.ramps, |item| &item.name)
        });
        let mut ramp = ramp.transpose()?.map(|(ramp, _)| ramp);
        set_colors(&mut material, &stored, ramp.is_some());
        let mut scroll = stored.special.scroll();
        if let Some(name) = &stored.texture {
            let (texture, holder) = self.definition(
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
            let index = self.texture(&image, holder, ramp.take())?;
            material.texture = Some(index);
            if !self.scene.textures[index].image.is_opaque() {
                material.blend = Blend::Alpha;
            }
        }
        // The pods move U against the stated rate, and V with it.
        material.scroll = scroll
            .map(|[u, v, u_rate, v_rate]| Scroll { start: [u, v], rate: [0.0 - u_rate, v_rate] });
        if stored.special.immune() {
            material.extras.insert("fog".into(), json!(false));
        }
        Ok((material, ramp))
    }

    /// A name without a library is looked for in the file that uses it, then in the model's own
    /// file, then in every library.
    fn definition<T: Clone>(
        &mut self,
        what: &'static str,
        reference: &str,
        user: &'a PodFile,
        items: fn(&Document) -> &Vec<T>,
        name_of: fn(&T) -> &String,
    ) -> Result<Defined<'a, T>, Error> {
        let source = self.reader.source;
        let time = (source.pods().time_of_day())
            .map_or(String::new(), |time| format!(" for the time of day {time:?}"));
        let (library, name) = reference.split_once(':').unwrap_or(("", reference));
        let look_in =
            |builder: &mut Self, file: &'a PodFile| -> Result<Option<Defined<'a, T>>, Error> {
                let document = builder.library(file)?;
                let item =
                    items(&document).iter().find(|item| name_of(item).eq_ignore_ascii_case(name));
                Ok(item.map(|item| (item.clone(), file)))
            };
        let file = if library.is_empty() {
            for file in [user, self.file] {
                if let Some(found) = look_in(self, file)? {
                    return Ok(found);
                }
            }
            self.reader.library_defining(user, what, name)?
        } else {
            let file = self.reader.pod_file_for(user, PodKind::Materials, library)?;
            Some(file.ok_or_else(|| {
                let file = library.to_uppercase();
                absent(user, format!("the {what} {reference:?} needs the library {file}.BMF, which is absent{time}"))
            })?)
        };
        if let Some(file) = file
            && let Some(found) = look_in(self, file)?
        {
            return Ok(found);
        }
        let place = file.map_or(format!("every library{time}"), |file| file.relative.clone());
        Err(absent(
            user,
            format!(
                "the {what} {reference:?} is absent from {place}. `show` prints what a library holds"
            ),
        ))
    }

    fn library(&mut self, file: &'a PodFile) -> Result<Rc<Document>, Error> {
        if let Some(document) = self.documents.get(file.relative.as_str()) {
            return Ok(document.clone());
        }
        let source = self.reader.source;
        if let (Some(time), None) = (&file.time_of_day, &source.options.time_of_day) {
            let all = Vec::from_iter(source.pods().times_of_day()).join(", ");
            self.reader.note(format!(
                "materials are those of the time of day {time:?}; --time-of-day chooses among {all}"
            ));
        }
        let document = Rc::new(self.reader.document(file)?);
        self.documents.insert(&file.relative, document.clone());
        Ok(document)
    }

    fn texture(&mut self, image: &str, user: &PodFile, ramp: Option<Ramp>) -> Result<usize, Error> {
        let source = self.reader.source;
        let file = self.reader.pod_file_for(user, PodKind::Image, image)?.ok_or_else(|| {
            let name = image.rsplit(['/', '\\']).next().unwrap_or(image).to_uppercase();
            let stem = name.trim_end_matches(".VTX");
            absent(
                user,
                format!("the image {image:?} is absent: expected a file {stem}.VTX in the tree"),
            )
        })?;
        let mut name = file.name.clone();
        if source.pods().is_ambiguous(file) {
            name += &format!("_{}", &crate::sha256(file.relative.to_lowercase().as_bytes())[..8]);
        }
        if let Some(Ramp { low, high, .. }) = &ramp {
            // Libraries give one ramp's name to different colours.
            name += &format!("_{}", &crate::sha256(format!("{low:?}{high:?}").as_bytes())[..8]);
        }
        if let Some(known) = self.scene.textures.iter().position(|texture| texture.name == name) {
            return Ok(known);
        }
        let mut pixels = self.reader.pod_image(file)?;
        if let Some(ramp) = ramp {
            pixels = pixels.ramped(ramp.low.map(f64::from), ramp.high.map(f64::from), 1.0);
        }
        self.scene.textures.push(Texture::new(name, pixels));
        Ok(self.scene.textures.len() - 1)
    }
}

fn absent(user: &PodFile, problem: String) -> Error {
    Error::NotFound { path: user.path.clone(), problem }
}

fn set_colors(material: &mut Material, stored: &division::Material, has_ramp: bool) {
    let (diffuse, emissive) =
        (stored.diffuse.unwrap_or([1.0; 3]), stored.emissive.unwrap_or_default());
    // A ramp already gives the colour. The diffuse one on top would tint twice.
    let [red, green, blue] = [0, 1, 2]
        .map(|channel| if has_ramp { 1.0 } else { diffuse[channel].max(emissive[channel]) });
    let alpha = stored.opacity.map_or(1.0, |opacity| opacity.iter().sum::<f32>() / 3.0);
    material.color = [red, green, blue, alpha].map(|channel| channel.clamp(0.0, 1.0));
    material.luminosity = emissive.into_iter().fold(0.0, f32::max).min(1.0);
    if alpha < 1.0 {
        material.blend = Blend::Alpha;
    }
}
