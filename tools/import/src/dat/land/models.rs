//! Turns the GfxObjs and Setups that stand on the land into models with levels of detail.

use std::collections::BTreeMap;
use std::sync::Arc;

use warpkit_dat::records::Setup;
use warpkit_dat::{Id, Key, Kind};
use warpkit_scene::Transform;
use warpkit_scene::land::{Model, Part};

use super::or_leave_out;
use crate::dat::builder::Builder;
use crate::dat::levels::detail_levels;
use crate::dat::setups::{is_used_part, part_transform};
use crate::{Error, Referrer};

/// The models of an area. Each one is imported once, however often it is placed.
#[derive(Default)]
pub(super) struct Models {
    pub list: Vec<Model>,
    /// The index of each model, by its id and by whether only its textured polygons are drawn.
    indices: BTreeMap<(Id, bool), Option<usize>>,
}

impl Models {
    /// Returns the index of a GfxObj's or a Setup's model. A model that is missing or broken is left
    /// out with a note, and gives `None`.
    pub(super) fn add_model(
        &mut self,
        builder: &mut Builder,
        id: Id,
        referrer: Referrer,
    ) -> Result<Option<usize>, Error> {
        self.add(builder, id, referrer, false)
    }

    /// Like [`Models::add_model`], for the outside of a building, whose doorways are left open.
    pub(super) fn add_shell(
        &mut self,
        builder: &mut Builder,
        id: Id,
        referrer: Referrer,
    ) -> Result<Option<usize>, Error> {
        self.add(builder, id, referrer, Key::from(id).kind() != Kind::Setup)
    }

    fn add(
        &mut self,
        builder: &mut Builder,
        id: Id,
        referrer: Referrer,
        textured_only: bool,
    ) -> Result<Option<usize>, Error> {
        if let Some(&index) = self.indices.get(&(id, textured_only)) {
            return Ok(index);
        }
        let parts = builder.all_or_nothing(|it| Self::parts(it, id, referrer, textured_only));
        let what = format_args!("the object {id} ({referrer})");
        let index = or_leave_out(builder.reader, what, parts)?.map(|parts| {
            self.list.push(Model { name: format!("{:08X}", id.0), parts });
            self.list.len() - 1
        });
        self.indices.insert((id, textured_only), index);
        Ok(index)
    }

    fn parts(
        builder: &mut Builder,
        id: Id,
        referrer: Referrer,
        textured_only: bool,
    ) -> Result<Vec<Part>, Error> {
        let mut parts = Vec::new();
        if Key::from(id).kind() == Kind::Setup {
            let setup: Arc<Setup> = builder.reader.get_shared(id, referrer)?;
            for (index, &part) in setup.parts.iter().enumerate() {
                if is_used_part(part) {
                    let levels = detail_levels(builder, part, id.into(), false)?;
                    parts.push(Part { transform: part_transform(builder, &setup, index)?, levels });
                }
            }
        } else {
            let levels = detail_levels(builder, id, referrer, textured_only)?;
            parts.push(Part { transform: Transform::default(), levels });
        }
        parts.retain(|part| part.levels.iter().any(|level| level.mesh.is_some()));
        Ok(parts)
    }
}
