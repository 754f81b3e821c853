//! Writes the binary buffer, its views and its accessors.

use gltf_json::accessor::{ComponentType, GenericComponentType, Type};
use gltf_json::buffer::{Target, View};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Buffer, Index};
use serde_json::json;

use super::{Document, index, uri};

impl Document<'_> {
    pub(super) fn view(
        &mut self,
        bytes: impl IntoIterator<Item = u8>,
        target: Option<Target>,
    ) -> Index<View> {
        let start = self.buffer.len().next_multiple_of(4);
        self.buffer.resize(start, 0);
        self.buffer.extend(bytes);
        self.root.push(View {
            buffer: index(0),
            byte_offset: Some(start.into()),
            byte_length: (self.buffer.len() - start).into(),
            byte_stride: None,
            target: target.map(Valid),
            name: None,
            extensions: None,
            extras: None,
        })
    }

    pub(super) fn floats<const N: usize>(
        &mut self,
        values: &[[f32; N]],
        target: Option<Target>,
    ) -> Index<Accessor> {
        let view =
            self.view(values.as_flattened().iter().flat_map(|value| value.to_le_bytes()), target);
        let shape = [Type::Scalar, Type::Vec2, Type::Vec3, Type::Vec4][N - 1];
        self.accessor(view, values.len(), ComponentType::F32, shape)
    }

    /// Like `floats`, but adds the minimum and maximum, which glTF requires for positions and times.
    pub(super) fn bounded_floats<const N: usize>(
        &mut self,
        values: &[[f32; N]],
        target: Option<Target>,
    ) -> Index<Accessor> {
        let accessor = self.floats(values, target);
        let extreme = |pick: fn(f32, f32) -> f32| {
            // Adding 0 turns -0 into 0: which of the two `min` picks is left to the processor.
            let of_axis = |axis: usize| values.iter().map(|value| value[axis] + 0.0).reduce(pick);
            Some(json!((0..N).map(of_axis).collect::<Vec<_>>()))
        };
        let added = &mut self.root.accessors[accessor.value()];
        (added.min, added.max) = (extreme(f32::min), extreme(f32::max));
        accessor
    }

    pub(super) fn indices(&mut self, indices: &[u32], vertex_count: usize) -> Index<Accessor> {
        // 65,535 itself is reserved for restarting a strip.
        let (component, size) =
            if vertex_count < 0xFFFF { (ComponentType::U16, 2) } else { (ComponentType::U32, 4) };
        let bytes = indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(size));
        let view = self.view(bytes, Some(Target::ElementArrayBuffer));
        self.accessor(view, indices.len(), component, Type::Scalar)
    }

    fn accessor(
        &mut self,
        view: Index<View>,
        count: usize,
        component: ComponentType,
        shape: Type,
    ) -> Index<Accessor> {
        self.root.push(Accessor {
            buffer_view: Some(view),
            byte_offset: None,
            count: count.into(),
            component_type: Valid(GenericComponentType(component)),
            type_: Valid(shape),
            min: None,
            max: None,
            normalized: false,
            sparse: None,
            name: None,
            extensions: None,
            extras: None,
        })
    }

    pub(super) fn add_buffer(&mut self) {
        if !self.buffer.is_empty() {
            self.root.push(Buffer {
                byte_length: self.buffer.len().into(),
                uri: self.paths.map(|paths| uri(paths.buffer_file)),
                name: None,
                extensions: None,
                extras: None,
            });
        }
    }
}
