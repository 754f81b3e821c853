//! The layouts of the user interface.

use std::io::{Read, Seek};

use binrw::{BinRead, BinResult, BinWrite, Endian, binrw};
use serde::Serialize;

use super::check::{CheckContext, Flaw};
use super::decode::fail;
use super::property_values::PropertyScope;
use super::references::References;
use super::rules::Rules;
use super::{Bool8, Cuint, List, PropertyBag, Text, TypedMap};
use crate::{Id, Kind};

/// The layout of a part of the user interface. [`Record::decode_with`](super::Record::decode_with)
/// decodes it.
#[binrw]
#[br(import(scope: PropertyScope<'_>))]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LayoutDesc {
    /// The record's own id.
    pub id: Id,
    /// The width in pixels of the screen that the layout was made for.
    pub width: i32,
    /// The height in pixels of that screen.
    pub height: i32,
    /// The outermost elements, by their ids.
    #[br(args(scope))]
    pub elements: TypedMap<LayoutElement>,
}

impl Rules for LayoutDesc {
    fn list_references(&self, references: &mut References) {
        for element in self.elements.pairs.iter() {
            element.value.list_references(references);
        }
    }

    fn check(&self, _: &CheckContext) -> Result<(), Flaw> {
        Ok(())
    }
}

/// A window, a button or another part of a layout.
#[binrw]
#[br(import(scope: PropertyScope<'_>))]
#[bw(assert(self.fits_its_flags(), "an element's place and size contradict its flags"))]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LayoutElement {
    /// What holds for the element in all of its states.
    #[br(args(scope))]
    pub state: LayoutState,
    /// The element's place in the order in which the client reads the elements.
    pub read_order: u32,
    /// The element's id, which is not the id of a record.
    pub id: u32,
    /// The kind of control that the element is.
    pub element_type: u32,
    /// The element of `base_layout` that this one inherits from, or 0.
    pub base_element: u32,
    /// The LayoutDesc that has `base_element`, or 0.
    pub base_layout: Id,
    /// The id of the state in which the element starts.
    pub default_state: u32,
    /// The left edge. It is present if `state` has the flag [`LayoutState::X`].
    #[br(if(state.flags & LayoutState::X != 0))]
    pub x: Option<i32>,
    /// The top edge. It is present if `state` has the flag [`LayoutState::Y`].
    #[br(if(state.flags & LayoutState::Y != 0))]
    pub y: Option<i32>,
    /// The width. It is present if `state` has the flag [`LayoutState::WIDTH`].
    #[br(if(state.flags & LayoutState::WIDTH != 0))]
    pub width: Option<i32>,
    /// The height. It is present if `state` has the flag [`LayoutState::HEIGHT`].
    #[br(if(state.flags & LayoutState::HEIGHT != 0))]
    pub height: Option<i32>,
    /// The place in the stacking order. It is present if `state` has the flag
    /// [`LayoutState::Z_LEVEL`].
    #[br(if(state.flags & LayoutState::Z_LEVEL != 0))]
    pub z_level: Option<i32>,
    /// How the left, top, right and bottom edges follow the parent when it is resized.
    pub edge_modes: [u32; 4],
    /// The element's states, by their ids.
    #[br(args(scope))]
    pub states: TypedMap<LayoutState>,
    /// The elements inside this one, by their ids.
    #[br(parse_with = child_elements, args(scope))]
    pub children: TypedMap<LayoutElement>,
}

#[binrw::parser(reader)]
fn child_elements(scope: PropertyScope<'_>) -> BinResult<TypedMap<LayoutElement>> {
    let inner = scope.deeper(reader.stream_position()?)?;
    TypedMap::read_le_args(reader, (inner,))
}

impl LayoutElement {
    fn fits_its_flags(&self) -> bool {
        let fields = [
            (LayoutState::X, self.x),
            (LayoutState::Y, self.y),
            (LayoutState::WIDTH, self.width),
            (LayoutState::HEIGHT, self.height),
            (LayoutState::Z_LEVEL, self.z_level),
        ];
        fields.iter().all(|(flag, field)| (self.state.flags & flag != 0) == field.is_some())
    }

    fn list_references(&self, references: &mut References) {
        references.add(self.base_layout, &[Kind::LayoutDesc]);
        self.state.list_references(references);
        for state in self.states.pairs.iter() {
            state.value.list_references(references);
        }
        for child in self.children.pairs.iter() {
            child.value.list_references(references);
        }
    }
}

/// How an element looks and behaves in one state, such as pressed or disabled.
#[binrw]
#[br(import(scope: PropertyScope<'_>))]
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LayoutState {
    /// The state's id.
    pub id: u32,
    /// Whether the element's children enter the state too.
    pub pass_to_children: Bool8,
    /// A combination of the constants below, such as [`LayoutState::X`]. They only add fields in an
    /// element's own [`LayoutElement::state`].
    pub flags: u32,
    /// The properties that the element has in this state.
    #[br(args(scope))]
    pub properties: PropertyBag,
    /// What is shown or played in this state, in order.
    pub media: List<LayoutMedia, Cuint>,
}

impl LayoutState {
    /// The element stores its `x`.
    pub const X: u32 = 0x2;
    /// The element stores its `y`.
    pub const Y: u32 = 0x4;
    /// The element stores its `width`.
    pub const WIDTH: u32 = 0x8;
    /// The element stores its `height`.
    pub const HEIGHT: u32 = 0x10;
    /// The element stores its `z_level`.
    pub const Z_LEVEL: u32 = 0x20;

    fn list_references(&self, references: &mut References) {
        self.properties.list_references(references);
        for media in self.media.iter() {
            for &id in media.ids() {
                references.add_if_record(id);
            }
        }
    }
}

/// One step of what an element shows or plays.
// The type is stored twice, which each variant writes as one 64-bit number.
#[derive(Debug, Clone, PartialEq, Serialize, BinWrite)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum LayoutMedia {
    /// Plays a film.
    #[bw(magic = 0x1_0000_0001_u64)]
    Movie {
        /// The name of the film's file.
        file: Text,
        /// Whether the film fills the screen.
        stretch: Bool8,
    },
    /// Sets the image that gives the element its transparency.
    #[bw(magic = 0x2_0000_0002_u64)]
    Alpha {
        /// The image.
        image: Id,
    },
    /// Shows several images in turn.
    #[bw(magic = 0x3_0000_0003_u64)]
    Animation {
        /// The duration.
        seconds: f32,
        /// As for [`LayoutMedia::Image`].
        draw_mode: u32,
        /// The images.
        images: List<Id>,
    },
    /// Sets the mouse pointer.
    #[bw(magic = 0x4_0000_0004_u64)]
    Cursor {
        /// The pointer's image.
        image: Id,
        /// The pixel that points, as x and y.
        hotspot: [i32; 2],
    },
    /// Shows an image.
    #[bw(magic = 0x5_0000_0005_u64)]
    Image {
        /// The image.
        image: Id,
        /// 1 draws it plainly, 2 as an overlay, and 3 blended by its alpha.
        draw_mode: u32,
    },
    /// Continues at another item of the list.
    #[bw(magic = 0x6_0000_0006_u64)]
    Jump {
        /// That item's index.
        index: u32,
        /// The chance that this happens.
        probability: f32,
    },
    /// Sends a message to the interface.
    #[bw(magic = 0x7_0000_0007_u64)]
    Message {
        /// The message's number.
        message: u32,
        /// The chance that this happens.
        probability: f32,
    },
    /// Waits for a random time.
    #[bw(magic = 0x8_0000_0008_u64)]
    Pause {
        /// The shortest wait.
        least_seconds: f32,
        /// The longest wait.
        most_seconds: f32,
    },
    /// Plays a sound.
    #[bw(magic = 0x9_0000_0009_u64)]
    Sound {
        /// The record that has the sound.
        sound: Id,
        /// The type of sound to choose from a SoundTable.
        sound_type: u32,
    },
    /// Puts the element into another state.
    #[bw(magic = 0xA_0000_000A_u64)]
    State {
        /// That state's id.
        state: u32,
        /// The chance that this happens.
        probability: f32,
    },
    /// Changes the element's opacity gradually.
    #[bw(magic = 0xB_0000_000B_u64)]
    Fade {
        /// The opacity at the start.
        start_alpha: f32,
        /// The opacity at the end.
        end_alpha: f32,
        /// The duration.
        seconds: f32,
    },
}

impl LayoutMedia {
    fn ids(&self) -> &[Id] {
        match self {
            Self::Alpha { image: id }
            | Self::Cursor { image: id, .. }
            | Self::Image { image: id, .. }
            | Self::Sound { sound: id, .. } => std::slice::from_ref(id),
            Self::Animation { images, .. } => images,
            _ => &[],
        }
    }
}

impl BinRead for LayoutMedia {
    type Args<'a> = ();

    fn read_options<R: Read + Seek>(reader: &mut R, _: Endian, (): ()) -> BinResult<Self> {
        fn next<T: for<'a> BinRead<Args<'a> = ()>>(from: &mut (impl Read + Seek)) -> BinResult<T> {
            T::read_le(from)
        }
        let offset = reader.stream_position()?;
        let [number, copy]: [u32; 2] = next(reader)?;
        if copy != number {
            return fail(
                offset + 4,
                format!("found the media type {copy}, expected {number} again"),
            );
        }
        Ok(match number {
            1 => Self::Movie { file: next(reader)?, stretch: next(reader)? },
            2 => Self::Alpha { image: next(reader)? },
            3 => Self::Animation {
                seconds: next(reader)?,
                draw_mode: next(reader)?,
                images: next(reader)?,
            },
            4 => Self::Cursor { image: next(reader)?, hotspot: next(reader)? },
            5 => Self::Image { image: next(reader)?, draw_mode: next(reader)? },
            6 => Self::Jump { index: next(reader)?, probability: next(reader)? },
            7 => Self::Message { message: next(reader)?, probability: next(reader)? },
            8 => Self::Pause { least_seconds: next(reader)?, most_seconds: next(reader)? },
            9 => Self::Sound { sound: next(reader)?, sound_type: next(reader)? },
            10 => Self::State { state: next(reader)?, probability: next(reader)? },
            11 => Self::Fade {
                start_alpha: next(reader)?,
                end_alpha: next(reader)?,
                seconds: next(reader)?,
            },
            _ => return fail(offset, format!("found the media type {number}, expected 1 to 11")),
        })
    }
}
