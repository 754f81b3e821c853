//! What a list of changes means for each part of a Setup.

use std::collections::BTreeMap;
use std::sync::Arc;

use warpkit_dat::records::{Color, GfxObj, Palette, Setup, Surface};
use warpkit_dat::{Id, Key};

use super::changes::{
    Changes, ColourChange, MOST_CHANGES, MeshChange, TextureChange, WHOLE_PALETTE,
};
use crate::dat::images::palette_of;
use crate::dat::setups::is_placeholder;
use crate::{Error, Reader, Referrer};

/// The oldest palettes have 256 colours, each of which stands for this many in a row.
const WIDENING: usize = 8;

fn is_narrow(palette: &Palette) -> bool {
    palette.colors.len() * WIDENING == WHOLE_PALETTE as usize
}

fn widened(palette: &Palette) -> Vec<Color> {
    let times = if is_narrow(palette) { WIDENING } else { 1 };
    palette.colors.iter().flat_map(|&color| std::iter::repeat_n(color, times)).collect()
}

/// The colours that are painted over a palette.
pub(in crate::dat) struct Dye {
    base: Option<Arc<Palette>>,
    /// The new colours, by their indices.
    colours: BTreeMap<usize, Color>,
}

impl Dye {
    /// The colours of a dyed image, whose plain colours are those of `own`.
    pub(in crate::dat) fn colours_for(&self, own: &Palette) -> Vec<Color> {
        let mut colours = widened(self.base.as_deref().unwrap_or(own));
        for (&index, &colour) in self.colours.range(..colours.len()) {
            colours[index] = colour;
        }
        // The indices of an image with a narrow palette count in that palette's colours.
        if is_narrow(own) { colours.into_iter().step_by(WIDENING).collect() } else { colours }
    }
}

/// How one part's surfaces differ from the stored ones.
#[derive(Default)]
pub(in crate::dat) struct Look<'a> {
    /// For each Surface with another texture: that texture, and the record that asked for it.
    pub textures: BTreeMap<Id, (Id, Id)>,
    pub dye: Option<&'a Dye>,
}

/// The changes to one Setup, checked and ready to be applied.
#[derive(Default)]
pub(in crate::dat) struct Appearance {
    meshes: Vec<MeshChange>,
    textures: Vec<TextureChange>,
    dye: Option<Dye>,
}

impl Appearance {
    /// Leaves out, with a note, each change that the client would skip.
    pub(in crate::dat) fn new(
        reader: &mut Reader,
        setup: &Setup,
        changes: Changes,
    ) -> Result<Self, Error> {
        if changes.has_overflowed {
            reader.note_on_garments(format!(
                "{} is given more than {MOST_CHANGES} changes of one kind, so the last are left out",
                setup.id
            ));
        }
        let has_part = |reader: &Reader, part: u32, origin: Id| {
            let exists = (part as usize) < setup.parts.len();
            if !exists {
                reader.note_on_garments(format!(
                    "{} {origin} changes part {part}, which is skipped because the Setup {} has \
                     only {} parts, counted from 0",
                    Key::from(origin).kind(),
                    setup.id,
                    setup.parts.len()
                ));
            }
            exists
        };
        let mut meshes = Vec::new();
        for &change @ MeshChange { part, gfx_obj, origin } in &changes.meshes {
            if !has_part(reader, part, origin) {
                continue;
            }
            if is_placeholder(gfx_obj)
                || reader.source.dats().contains(gfx_obj.into(), origin.into())?
            {
                meshes.push(change);
            } else {
                reader.note_on_garments(format!(
                    "{} {origin} gives part {part} the GfxObj {gfx_obj}, which is absent, so the \
                     part keeps its own mesh",
                    Key::from(origin).kind()
                ));
            }
        }
        let dye = read_dye(reader, &changes)?;
        let mut textures = changes.textures;
        textures.retain(|change| has_part(reader, change.part, change.origin));
        Ok(Self { meshes, textures, dye })
    }

    /// The GfxObj that replaces a part's own, and the record that asked for it.
    pub(in crate::dat) fn mesh_of(&self, part: usize) -> Option<(Id, Id)> {
        let change = self.meshes.iter().find(|change| change.part as usize == part)?;
        Some((change.gfx_obj, change.origin))
    }

    /// Whether the part's surfaces may differ from the stored ones.
    pub(in crate::dat) fn may_recolour(&self, part: usize) -> bool {
        self.dye.is_some() || self.textures.iter().any(|change| change.part as usize == part)
    }

    /// The look of a part that shows this mesh.
    pub(in crate::dat) fn look_of(
        &self,
        reader: &mut Reader,
        part: usize,
        object: &GfxObj,
    ) -> Result<Look<'_>, Error> {
        let base = self.dye.as_ref().and_then(|dye| dye.base.as_ref()).map(|base| base.id);
        let (mut textures, mut own_palette) = (BTreeMap::new(), None);
        for &id in object.surfaces.iter() {
            let surface: Arc<Surface> = reader.get_shared(id, object.id)?;
            if surface.flags & Surface::TEXTURED == 0 {
                continue;
            }
            let applies = |change: &&TextureChange| {
                change.part as usize == part && change.old == surface.texture
            };
            if let Some(change) = self.textures.iter().find(applies) {
                textures.insert(id, (change.new, change.origin));
            }
            if base.is_some() && own_palette.is_none() {
                let image = reader.chosen_image(surface.texture, id.into())?;
                own_palette = palette_of(&image, Some((id, &surface))).map(|(palette, _)| palette);
            }
        }
        Ok(Look { textures, dye: self.dye.as_ref().filter(|_| own_palette == base) })
    }

    /// Leaves a note if there are dyes. It is for a model on which none of them showed.
    pub(in crate::dat) fn note_unused_dye(&self, reader: &Reader, setup: Id) {
        let Some(dye) = &self.dye else { return };
        let reason = match &dye.base {
            Some(base) => format!("none of its parts is on the base palette {}", base.id),
            None => "none of its images has a palette".into(),
        };
        reader.note_on_garments(format!("the dyes have no effect on {setup}, because {reason}"));
    }
}

fn read_dye(reader: &mut Reader, changes: &Changes) -> Result<Option<Dye>, Error> {
    let Some(last) = changes.colours.last() else { return Ok(None) };
    let base: Option<Arc<Palette>> = match changes.base_palette {
        Some(id) => Some(reader.get_shared(id, Referrer::from(last.origin))?),
        None => None,
    };
    let room = base.as_deref().map(|base| (base.id, widened(base).len()));
    let mut colours = BTreeMap::new();
    for &ColourChange { palette, first, count, origin } in &changes.colours {
        let source = widened(&*reader.get_shared(palette, origin)?);
        let end = u64::from(first) + u64::from(count);
        for (id, length) in [(palette, source.len())].into_iter().chain(room) {
            if end > length as u64 {
                let problem = format!(
                    "found a range of {count} colours from {first}, expected one within the \
                     {length} colours of the Palette {id}"
                );
                return Err(reader.inconsistent(origin, problem));
            }
        }
        colours.extend(source.into_iter().enumerate().take(end as usize).skip(first as usize));
    }
    Ok(Some(Dye { base, colours }))
}
