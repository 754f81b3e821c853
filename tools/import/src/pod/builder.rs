//! Holds a scene while it is assembled.

use std::collections::BTreeMap;
use std::rc::Rc;

use warpkit_division::{Document, Ramp};
use warpkit_scene::Scene;

use super::PodFile;
use crate::Reader;

/// A scene that is being assembled from one geometry file.
pub(super) struct Builder<'r, 'a> {
    pub reader: &'r mut Reader<'a>,
    pub file: &'a PodFile,
    pub bakes_ramps: bool,
    pub scene: Scene,
    pub documents: BTreeMap<&'a str, Rc<Document>>,
    pub materials: BTreeMap<Usage, (usize, Option<Ramp>)>,
}

/// A material's name and the way a patch uses it. Each distinct usage becomes one material.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Usage {
    pub name: Option<String>,
    pub double_sided: bool,
    pub has_vertex_alpha: bool,
}
