//! BSP trees. They are kept in a flat list and walked without recursion, so that a deep tree
//! cannot overflow the call stack.

use std::io::{Read, Seek, Write};

use binrw::{BinRead, BinResult, BinWrite, Endian};
use serde::{Serialize, Serializer};

use super::collections::counted;
use super::decode::{fail, take};
use super::geometry::floats;
use super::{List, Plane, Sphere};

/// Where a tree sits in its record, which decides what its nodes store.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BspKind {
    /// A tree for collisions.
    Physics,
    /// A tree for the order of drawing.
    Drawing,
    /// A tree that says whether a point lies inside a room.
    Cell,
}

/// A tree's nodes, depth first, the root at index 0.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(transparent)]
pub struct BspTree {
    /// The nodes, which refer to each other by their indices in this list.
    pub nodes: Vec<BspNode>,
}

/// One node. Fields that its tag and its tree do not store are zero or empty.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct BspNode {
    /// The node's type in reading order, like `*b"LEAF"`. The file has the letters reversed.
    #[serde(serialize_with = "letters")]
    pub tag: [u8; 4],
    /// The plane that divides the node's space.
    pub plane: Plane,
    /// The index of the child on the plane's positive side.
    pub positive: Option<u32>,
    /// The index of the child on the plane's negative side.
    pub negative: Option<u32>,
    /// The number of a leaf.
    pub leaf_index: i32,
    /// Nonzero if a leaf of a physics tree is solid.
    pub solid: i32,
    /// A sphere that encloses everything below the node.
    pub sphere: Sphere,
    /// The ids of the node's polygons.
    pub polygons: Vec<u16>,
    /// Pairs of polygon id and portal index.
    pub portals: Vec<[u16; 2]>,
}

fn letters<S: Serializer>(tag: &[u8; 4], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&tag.escape_ascii())
}

impl BspNode {
    fn is_leaf(&self) -> bool {
        &self.tag == b"LEAF"
    }

    /// Whether a positive and a negative child are stored. The case of the letters does not tell:
    /// BPOL has neither.
    fn stored_children(&self) -> [bool; 2] {
        match &self.tag {
            b"PORT" | b"BPIN" | b"BPnN" => [true, true],
            b"BPIn" | b"BPnn" => [true, false],
            b"BpIN" | b"BpnN" => [false, true],
            _ => [false, false],
        }
    }

    /// What follows the children.
    fn tail(&self, kind: BspKind) -> Tail {
        match (kind, &self.tag) {
            (BspKind::Physics, b"LEAF") => Tail::Polygons,
            (BspKind::Cell, _) | (_, b"LEAF") | (BspKind::Physics, b"PORT") => Tail::Nothing,
            (BspKind::Physics, _) => Tail::Sphere,
            (BspKind::Drawing, b"PORT") => Tail::Portals,
            (BspKind::Drawing, _) => Tail::Polygons,
        }
    }

    fn read_head(reader: &mut (impl Read + Seek), kind: BspKind) -> BinResult<Self> {
        let mut node = BspNode { tag: take(reader)?, ..BspNode::default() };
        node.tag.reverse();
        if !node.is_leaf() {
            node.plane = floats(reader)?;
            return Ok(node);
        }
        node.leaf_index = i32::read_le(reader)?;
        if kind == BspKind::Physics {
            node.solid = i32::read_le(reader)?;
        }
        Ok(node)
    }

    fn read_tail(&mut self, reader: &mut (impl Read + Seek), kind: BspKind) -> BinResult<()> {
        let tail = self.tail(kind);
        if tail >= Tail::Sphere {
            let [centre @ .., radius] = floats::<4>(reader)?;
            self.sphere = Sphere { centre, radius };
        }
        if tail >= Tail::Polygons {
            let polygons = u32::read_le(reader)?;
            let portals = if tail == Tail::Portals { u32::read_le(reader)? } else { 0 };
            self.polygons = counted(reader, Endian::Little, (polygons as usize,))?;
            self.portals = counted(reader, Endian::Little, (portals as usize,))?;
        }
        Ok(())
    }

    fn write_head(&self, writer: &mut (impl Write + Seek), kind: BspKind) -> BinResult<()> {
        u32::from_be_bytes(self.tag).write_le(writer)?;
        match (self.is_leaf(), kind) {
            (false, _) => self.plane.write_le(writer),
            (true, BspKind::Physics) => [self.leaf_index, self.solid].write_le(writer),
            (true, _) => self.leaf_index.write_le(writer),
        }
    }

    fn write_tail(&self, writer: &mut (impl Write + Seek), kind: BspKind) -> BinResult<()> {
        match self.tail(kind) {
            Tail::Nothing => Ok(()),
            Tail::Sphere => self.sphere.write_le(writer),
            Tail::Polygons => {
                (self.sphere, List::<u16>::from(self.polygons.clone())).write_le(writer)
            }
            Tail::Portals => {
                let counts = [self.polygons.len() as u32, self.portals.len() as u32];
                (self.sphere, counts, &self.polygons, &self.portals).write_le(writer)
            }
        }
    }
}

/// What a node stores after its children. Each variant includes the ones before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Tail {
    Nothing,
    Sphere,
    Polygons,
    Portals,
}

/// What is left to do for the node with this index.
enum Step {
    Positive(usize),
    Negative(usize),
    Tail(usize),
}

fn push_steps(steps: &mut Vec<Step>, index: usize, node: &BspNode) {
    let [positive, negative] = node.stored_children();
    steps.push(Step::Tail(index));
    if negative {
        steps.push(Step::Negative(index));
    }
    if positive {
        steps.push(Step::Positive(index));
    }
}

impl BinRead for BspTree {
    type Args<'a> = (BspKind,);

    fn read_options<R: Read + Seek>(
        reader: &mut R,
        _: Endian,
        (kind,): (BspKind,),
    ) -> BinResult<Self> {
        let mut nodes = vec![BspNode::read_head(reader, kind)?];
        let mut steps = Vec::new();
        push_steps(&mut steps, 0, &nodes[0]);
        while let Some(step) = steps.pop() {
            let next = nodes.len();
            match step {
                Step::Positive(parent) => nodes[parent].positive = Some(next as u32),
                Step::Negative(parent) => nodes[parent].negative = Some(next as u32),
                Step::Tail(index) => {
                    nodes[index].read_tail(reader, kind)?;
                    continue;
                }
            }
            nodes.push(BspNode::read_head(reader, kind)?);
            push_steps(&mut steps, next, &nodes[next]);
        }
        Ok(BspTree { nodes })
    }
}

impl BinWrite for BspTree {
    type Args<'a> = (BspKind,);

    fn write_options<W: Write + Seek>(
        &self,
        writer: &mut W,
        _: Endian,
        (kind,): (BspKind,),
    ) -> BinResult<()> {
        let mut steps = Vec::new();
        let mut wanted = Some(0);
        for (index, node) in self.nodes.iter().enumerate() {
            if wanted != Some(index as u32) {
                break;
            }
            node.write_head(writer, kind)?;
            push_steps(&mut steps, index, node);
            wanted = loop {
                match steps.pop() {
                    Some(Step::Positive(parent)) => break self.nodes[parent].positive,
                    Some(Step::Negative(parent)) => break self.nodes[parent].negative,
                    Some(Step::Tail(done)) => self.nodes[done].write_tail(writer, kind)?,
                    None if index + 1 == self.nodes.len() => return Ok(()),
                    None => break None,
                }
            };
        }
        let problem =
            "a BSP tree's nodes must be depth first, with the children that their tags name";
        fail(writer.stream_position()?, problem.into())
    }
}
