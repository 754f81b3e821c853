//! The list of changes to a Setup, and the rules by which a later change displaces an earlier one.

use warpkit_dat::Id;
use warpkit_dat::records::ObjDesc;

/// The number of colours in a whole palette.
pub(super) const WHOLE_PALETTE: u32 = 2048;
/// The client's lists hold this many changes each.
pub(super) const MOST_CHANGES: usize = 255;

/// Another mesh for a part. In each kind of change, `origin` is the record that asked for it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct MeshChange {
    pub part: u32,
    pub gfx_obj: Id,
    pub origin: Id,
}

/// Another texture on a part.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct TextureChange {
    pub part: u32,
    pub old: Id,
    pub new: Id,
    pub origin: Id,
}

/// A range of colours that is taken from another Palette.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct ColourChange {
    pub palette: Id,
    pub first: u32,
    pub count: u32,
    pub origin: Id,
}

impl ColourChange {
    fn is_whole(&self) -> bool {
        (self.first, self.count) == (0, WHOLE_PALETTE)
    }
}

/// What is to change about a Setup, in order.
#[derive(Debug, Default)]
pub(in crate::dat) struct Changes {
    /// Without a base palette, each indexed image is dyed over its own.
    pub(super) base_palette: Option<Id>,
    pub(super) meshes: Vec<MeshChange>,
    pub(super) textures: Vec<TextureChange>,
    pub(super) colours: Vec<ColourChange>,
    /// Whether a change was left out because its list was full.
    pub(super) has_overflowed: bool,
}

/// Returns whether there was room.
fn append<T>(list: &mut Vec<T>, change: T) -> bool {
    let has_room = list.len() < MOST_CHANGES;
    if has_room {
        list.push(change);
    }
    has_room
}

impl Changes {
    pub(super) fn add_mesh(&mut self, change: MeshChange) {
        self.meshes.retain(|earlier| earlier.part != change.part);
        self.has_overflowed |= !append(&mut self.meshes, change);
    }

    pub(super) fn add_texture(&mut self, change: TextureChange) {
        self.textures.retain(|earlier| (earlier.part, earlier.old) != (change.part, change.old));
        self.has_overflowed |= !append(&mut self.textures, change);
    }

    /// The client ignores a partial range once the whole palette has been replaced.
    pub(super) fn add_colours(&mut self, change: ColourChange) {
        if change.is_whole() {
            self.colours.clear();
        } else if self.colours.iter().any(ColourChange::is_whole) {
            return;
        }
        self.colours
            .retain(|earlier| (earlier.first, earlier.count) != (change.first, change.count));
        self.has_overflowed |= !append(&mut self.colours, change);
    }

    /// Adds all that a stored description asks for, apart from its base palette.
    pub(super) fn add_stored(&mut self, stored: &ObjDesc, origin: Id) {
        for swap in &stored.parts {
            self.add_mesh(MeshChange { part: swap.part.into(), gfx_obj: swap.gfx_obj, origin });
        }
        for swap in &stored.textures {
            let (part, old, new) = (swap.part.into(), swap.old, swap.new);
            self.add_texture(TextureChange { part, old, new, origin });
        }
        for swap in &stored.palettes {
            let (first, count) = (swap.first_colour.into(), swap.colour_count.into());
            self.add_colours(ColourChange { palette: swap.palette, first, count, origin });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn colours_after(added: &[(u32, u32, u32)]) -> Vec<u32> {
        let mut changes = Changes::default();
        for &(palette, first, count) in added {
            changes.add_colours(ColourChange { palette: Id(palette), first, count, origin: Id(0) });
        }
        changes.colours.iter().map(|change| change.palette.0).collect()
    }

    #[test]
    fn a_range_displaces_only_its_equal_and_a_whole_palette_displaces_all() {
        assert_eq!(colours_after(&[(1, 0, 8), (2, 0, 16), (3, 0, 8)]), [2, 3]);
        assert_eq!(colours_after(&[(1, 0, 8), (2, 0, 2048), (3, 8, 8)]), [2]);
        assert_eq!(colours_after(&[(1, 0, 2048), (2, 0, 2048)]), [2]);
    }

    #[test]
    fn a_full_list_takes_a_replacement_but_nothing_new() {
        let mut changes = Changes::default();
        let change = |part, id| MeshChange { part, gfx_obj: Id(id), origin: Id(0) };
        for part in (0..255).chain([7]) {
            changes.add_mesh(change(part, 1));
        }
        assert!(!changes.has_overflowed);
        changes.add_mesh(change(300, 2));
        assert!(changes.has_overflowed);
        assert_eq!((changes.meshes.len(), changes.meshes[254]), (255, change(7, 1)));
    }
}
