//! The newer material system. Retail has only placeholders for it, and draws with Surfaces.

use std::io::{Read, Seek};

use binrw::{BinRead, BinResult, BinWrite, Endian, binrw};
use serde::Serialize;

use super::check::{CheckContext, Flaw};
use super::collections::counted;
use super::decode::fail;
use super::references::References;
use super::rules::Rules;
use super::{Bool8, Color, List, Text};
use crate::{Id, Key, Kind};

/// A RenderMaterial together with its modifiers.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MaterialInstance {
    /// The record's own id.
    pub id: Id,
    /// The RenderMaterial.
    pub material: Id,
    /// The type of the material.
    pub material_type: u32,
    /// The MaterialModifiers that are applied to the material.
    pub modifiers: List<Id>,
    /// Whether stencil shadows are allowed.
    pub stencil_shadows: Bool8,
    /// Whether the geometry that has this material is discarded.
    pub discard_geometry: Bool8,
}

impl Rules for MaterialInstance {
    fn list_references(&self, references: &mut References) {
        references.add(self.material, &[Kind::RenderMaterial]);
        references.add_all(self.modifiers.iter().copied(), &[Kind::MaterialModifier]);
    }

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        Ok(())
    }
}

/// Changes to a RenderMaterial's properties.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MaterialModifier {
    /// The record's own id. The modifier inside a RenderMaterial has this field too.
    pub id: Id,
    /// The values that the modifier sets.
    pub settings: List<MaterialSetting>,
}

impl Rules for MaterialModifier {
    fn list_references(&self, _: &mut References) {}

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        Ok(())
    }
}

/// A named value, and the fields of a material that take it.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MaterialSetting {
    /// The number that stands for the setting's name.
    pub name: u32,
    /// The type of the value.
    pub data_type: u16,
    /// The value's bytes.
    pub data: List<u8>,
    #[bw(try_calc = u32::try_from(fields.len()))]
    field_count: u32,
    /// Whether the value is passed to a shader.
    pub is_shader_constant: Bool8,
    /// The fields that take the value.
    #[br(parse_with = counted, args(field_count as usize))]
    pub fields: Vec<MaterialField>,
}

/// Names one field inside a material's layers.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MaterialField {
    /// The number of the field.
    pub field: u16,
    /// The type of the field's value.
    pub data_type: u16,
    /// The index of the layer.
    pub layer: u32,
    /// The index of the item within the layer.
    pub index: u32,
}

/// A material that is drawn in one or more layers.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RenderMaterial {
    /// The record's own id.
    pub id: Id,
    /// The material's own settings.
    pub modifier: MaterialModifier,
    /// The layers.
    pub layers: List<MaterialLayer>,
}

impl Rules for RenderMaterial {
    fn list_references(&self, references: &mut References) {
        for stage in self.layers.iter().flat_map(|layer| layer.stages.iter()) {
            // The layout is unconfirmed, so another number here does not make the record corrupt.
            if Key::from(stage.texture).kind() == Kind::RenderTexture {
                references.add(stage.texture, &[Kind::RenderTexture]);
            }
        }
    }

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        Ok(())
    }
}

/// One drawing pass of a material.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MaterialLayer {
    /// The layer's option flags.
    pub options: u32,
    /// The conditions that must hold for the layer to be drawn.
    pub true_flags: u32,
    /// The conditions that must not hold.
    pub false_flags: u32,
    /// The pass of the renderer that draws the layer.
    pub render_pass: u32,
    /// The layer's shaders, for each shader version.
    pub shaders: List<MaterialShader>,
    /// The texture stages.
    pub stages: List<MaterialStage>,
    /// The changes to the texture coordinates.
    pub uv_modifiers: List<UvModifier>,
    /// The blend factor of the layer's colour.
    pub source_blend: u8,
    /// The blend factor of the colour that is already there.
    pub target_blend: u8,
    /// How the two colours are combined.
    pub blend_operation: u8,
    /// The comparison that the depth test makes.
    pub depth_test: u8,
    /// Whether the layer writes to the depth buffer.
    pub depth_write: u8,
    /// Which faces are left out.
    pub cull: u8,
    /// The mode of the alpha test.
    pub alpha_test: u8,
    /// The value that the alpha test compares with.
    pub alpha_reference: Waveform,
    /// The diffuse colour.
    pub diffuse: Color,
    /// The colour of highlights.
    pub specular: Color,
    /// The sharpness of highlights.
    pub specular_power: Waveform,
    /// The colour of the dye.
    pub dye: Color,
}

/// A pair of shaders.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MaterialShader {
    /// The shader version that the pair is written for.
    pub version: u32,
    /// The vertex shader's bytes.
    pub vertex_shader: List<u8>,
    /// The pixel shader's bytes.
    pub pixel_shader: List<u8>,
}

/// One texture of a layer, and how it is sampled and combined.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MaterialStage {
    /// The name of the sampler in the shaders.
    pub sampler: Text,
    /// The RenderTexture, or 0.
    pub texture: Id,
    /// Chooses a texture that the renderer supplies.
    pub special_texture: u32,
    /// How coordinates outside the texture are treated, for u and for v.
    pub address_modes: [u8; 2],
    /// The filters for shrinking, for enlarging and between mip levels.
    pub filters: [u8; 3],
    /// How the stage combines colours.
    pub color_operation: u8,
    /// The inputs of `color_operation`.
    pub color_arguments: [u32; 2],
    /// How the stage combines alpha.
    pub alpha_operation: u8,
    /// The inputs of `alpha_operation`.
    pub alpha_arguments: [u32; 2],
    /// The index of the texture coordinates that are used.
    pub uv_set: u32,
    /// Whether the coordinates are projected.
    pub is_projected: Bool8,
}

/// A change to one set of texture coordinates.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct UvModifier {
    #[bw(calc = change.number())]
    change_type: u8,
    /// The index of the texture coordinates that are changed.
    pub uv_set: u32,
    /// The change itself.
    #[br(args(change_type))]
    pub change: UvChange,
}

/// What a [`UvModifier`] does.
#[derive(Debug, Clone, PartialEq, Serialize, BinWrite)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum UvChange {
    /// Shifts u and v.
    Move([Waveform; 2]),
    /// Rotates the coordinates.
    Turn(Waveform),
    /// Scales u and v.
    Scale([Waveform; 2]),
    /// Applies a 4 × 4 matrix.
    Matrix([f32; 16]),
}

impl UvChange {
    fn number(&self) -> u8 {
        match self {
            Self::Move(_) => 1,
            Self::Turn(_) => 2,
            Self::Scale(_) => 3,
            Self::Matrix(_) => 4,
        }
    }
}

impl Default for UvChange {
    fn default() -> Self {
        Self::Move(Default::default())
    }
}

impl BinRead for UvChange {
    type Args<'a> = (u8,);

    fn read_options<R: Read + Seek>(
        reader: &mut R,
        _: Endian,
        (number,): (u8,),
    ) -> BinResult<Self> {
        match number {
            1 => BinRead::read_le(reader).map(Self::Move),
            2 => BinRead::read_le(reader).map(Self::Turn),
            3 => BinRead::read_le(reader).map(Self::Scale),
            4 => BinRead::read_le(reader).map(Self::Matrix),
            _ => {
                // The type is stored before the four bytes of the UV set.
                let offset = reader.stream_position()?.saturating_sub(5);
                fail(offset, format!("found the modifier type {number}, expected 1 to 4"))
            }
        }
    }
}

/// A number that varies with time. Each pair is a starting value and its rate of change.
#[binrw]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Waveform {
    /// The type of the wave.
    pub shape: u32,
    /// The value around which the wave swings.
    pub base: [f32; 2],
    /// How far the wave swings.
    pub amplitude: [f32; 2],
    /// Where in its cycle the wave starts.
    pub phase: [f32; 2],
    /// How fast the wave swings.
    pub frequency: [f32; 2],
    /// How irregular the wave is.
    pub roughness: [f32; 2],
}
