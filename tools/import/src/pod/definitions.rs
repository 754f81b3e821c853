//! Finds where a material, a texture or a ramp is defined.

use std::rc::Rc;

use warpkit_division::Document;

use super::builder::Builder;
use super::{PodFile, PodKind};
use crate::Error;

/// A definition, and the file that holds it.
type Defined<'a, T> = (T, &'a PodFile);

/// A name without a library is looked for in the file that uses it, then in the model's own
/// file, then in every library.
pub(super) fn definition<'a, T: Clone>(
    builder: &mut Builder<'_, 'a>,
    what: &'static str,
    reference: &str,
    referrer: &'a PodFile,
    items: fn(&Document) -> &Vec<T>,
    name_of: fn(&T) -> &String,
) -> Result<Defined<'a, T>, Error> {
    let source = builder.reader.source;
    let time = (source.pods().time_of_day())
        .map_or(String::new(), |time| format!(" for the time of day {time:?}"));
    let (library, name) = reference.split_once(':').unwrap_or(("", reference));
    let look_in = |builder: &mut Builder<'_, 'a>,
                   file: &'a PodFile|
     -> Result<Option<Defined<'a, T>>, Error> {
        let document = load_library(builder, file)?;
        let item = items(&document).iter().find(|item| name_of(item).eq_ignore_ascii_case(name));
        Ok(item.map(|item| (item.clone(), file)))
    };
    let file = if library.is_empty() {
        for file in [referrer, builder.file] {
            if let Some(found) = look_in(builder, file)? {
                return Ok(found);
            }
        }
        builder.reader.library_defining(referrer, what, name)?
    } else {
        let file = builder.reader.pod_file_for(referrer, PodKind::Materials, library)?;
        Some(file.ok_or_else(|| {
            let file = library.to_uppercase();
            absent(
                referrer,
                format!(
                    "the {what} {reference:?} needs the library {file}.BMF, which is absent{time}"
                ),
            )
        })?)
    };
    if let Some(file) = file
        && let Some(found) = look_in(builder, file)?
    {
        return Ok(found);
    }
    let place = file.map_or(format!("every library{time}"), |file| file.relative.clone());
    Err(absent(
        referrer,
        format!(
            "the {what} {reference:?} is absent from {place}. `show` prints what a library holds"
        ),
    ))
}

fn load_library<'a>(
    builder: &mut Builder<'_, 'a>,
    file: &'a PodFile,
) -> Result<Rc<Document>, Error> {
    if let Some(document) = builder.documents.get(file.relative.as_str()) {
        return Ok(document.clone());
    }
    let source = builder.reader.source;
    if let (Some(time), None) = (&file.time_of_day, &source.options.time_of_day) {
        let all = Vec::from_iter(source.pods().times_of_day()).join(", ");
        builder.reader.note(format!(
            "the materials are taken from the time of day {time:?}; --time-of-day chooses among {all}"
        ));
    }
    let document = Rc::new(builder.reader.document(file)?);
    builder.documents.insert(&file.relative, document.clone());
    Ok(document)
}

pub(super) fn absent(referrer: &PodFile, problem: String) -> Error {
    Error::NotFound { path: referrer.path.clone(), problem }
}
