//! Checks all that the users of a model take for granted. Both readers end here.

use std::ops::Range;

use crate::data::{Clip, Content, Interpolation, Mesh, Model, Node, Primitive, Property};
use crate::limits::{
    MAX_ANIMATED_NUMBERS, MAX_FILES, MAX_JOINTS, MAX_LEVELS, MAX_NODES, MAX_PICTURES, MAX_PRIMITIVES_AND_JOINTS,
    MAX_TARGETS, MAX_TRIANGLES, MAX_VERTICES,
};

pub(crate) fn at_most(count: usize, limit: usize, what: &str) -> Result<(), String> {
    ensure!(count <= limit, "it has {count} {what}, and the limit is {limit}");
    Ok(())
}

/// Returns an item of a list, or an error that names it.
pub(crate) fn item<'a, T>(items: &'a [T], index: usize, what: &str) -> Result<&'a T, String> {
    items.get(index).ok_or_else(|| format!("{what} {index} is out of range: there are {}", items.len()))
}

fn run<'a, T>(items: &'a [T], range: &Range<usize>, what: &str) -> Result<&'a [T], String> {
    items.get(range.clone()).ok_or_else(|| format!("its {what} are out of range"))
}

/// Returns a function that puts an item's place before an error.
pub(crate) fn within(list: &str, index: usize) -> impl FnOnce(String) -> String {
    move |cause| format!("{list}[{index}]: {cause}")
}

impl Model {
    pub(crate) fn check(&self) -> Result<(), String> {
        at_most(self.nodes.len(), MAX_NODES, "nodes")?;
        at_most(self.sources.len(), MAX_FILES, "files")?;
        at_most(self.pictures.len(), MAX_PICTURES, "images")?;
        for (index, material) in self.materials.iter().enumerate() {
            for map in material.maps.iter().flatten() {
                item(&self.pictures, map.picture, "image").map_err(within("materials", index))?;
            }
        }
        for (index, skin) in self.skins.iter().enumerate() {
            at_most(skin.joints.len(), MAX_JOINTS, "joints").map_err(within("skins", index))?;
            for joint in &skin.joints {
                item(&self.nodes, joint.node, "node").map_err(within("skins", index))?;
            }
        }
        let mut next = 0;
        for (index, mesh) in self.meshes.iter().enumerate() {
            ensure!(mesh.primitives.start == next, "meshes[{index}]: its primitives are out of order");
            self.check_mesh(mesh).map_err(within("meshes", index))?;
            next = mesh.primitives.end;
        }
        ensure!(next == self.primitives.len(), "a primitive belongs to no mesh");
        let mut work = 0;
        for (index, node) in self.nodes.iter().enumerate() {
            work += self.check_node(index, node).map_err(|cause| format!("the node '{}': {cause}", node.name))?;
            ensure!(
                work <= MAX_PRIMITIVES_AND_JOINTS,
                "its nodes have more than {MAX_PRIMITIVES_AND_JOINTS} primitives and joints"
            );
        }
        at_most(self.triangle_count(), MAX_TRIANGLES, "triangles over all its nodes")?;
        let mut clips = self.clips.iter().enumerate();
        clips.try_for_each(|(index, clip)| self.check_clip(clip).map_err(within("animations", index)))
    }

    fn check_mesh(&self, mesh: &Mesh) -> Result<(), String> {
        at_most(mesh.targets.len(), MAX_TARGETS, "morph targets")?;
        for (index, primitive) in run(&self.primitives, &mesh.primitives, "primitives")?.iter().enumerate() {
            self.check_primitive(mesh, primitive).map_err(within("primitives", index))?;
        }
        Ok(())
    }

    fn check_primitive(&self, mesh: &Mesh, primitive: &Primitive) -> Result<(), String> {
        let Primitive { material, levels, vertices, extras, influences, displacements, .. } = primitive;
        let count = vertices.len();
        item(&self.materials, *material, "material")?;
        at_most(count, MAX_VERTICES, "vertices")?;
        at_most(displacements.len(), MAX_VERTICES, "vertices over all its morph targets")?;
        let influenced = if mesh.joint_extents.is_empty() { 0 } else { count };
        ensure!(influences.len() == influenced, "it has no joints, though another primitive of its mesh has");
        let is_whole = [0, count].contains(&extras.len()) && displacements.len() == count * mesh.targets.len();
        ensure!(is_whole, "its attributes differ in length");
        if let Some(joint) = influences.iter().flat_map(|influences| influences.joints).max() {
            item(&mesh.joint_extents, joint.into(), "joint")?;
        }
        ensure!((1..=MAX_LEVELS + 1).contains(&levels.len()), "it has {} levels of detail", levels.len());
        for level in levels {
            ensure!(!level.indices.is_empty() && level.indices.len().is_multiple_of(3), "it has no whole triangle");
            item(vertices, level.indices.iter().copied().fold(0, u32::max) as usize, "vertex")?;
        }
        Ok(())
    }

    /// Returns the number of its primitives and joints.
    fn check_node(&self, index: usize, node: &Node) -> Result<usize, String> {
        ensure!(node.parent.is_none_or(|parent| parent < index), "it comes before its parent");
        let Content::Mesh { mesh, skin, weights } = &node.content else { return Ok(0) };
        let mesh = item(&self.meshes, *mesh, "mesh")?;
        ensure!(weights.len() == mesh.targets.len(), "it needs a weight for each morph target");
        let Some(skin) = skin else { return Ok(mesh.primitives.len()) };
        let joints = &item(&self.skins, *skin, "skin")?.joints;
        let last = mesh.joint_extents.len().checked_sub(1).ok_or("it has a skin, and its mesh has no joints")?;
        item(joints, last, "joint")?;
        Ok(mesh.primitives.len() + joints.len())
    }

    fn check_clip(&self, clip: &Clip) -> Result<(), String> {
        ensure!(clip.seconds.is_finite() && clip.seconds >= 0.0, "its length is {}", clip.seconds);
        let mut numbers = 0;
        for track in &clip.tracks {
            let width = match (track.property, &item(&self.nodes, track.node, "node")?.content) {
                (Property::Translation | Property::Scale, _) => 3,
                (Property::Rotation, _) => 4,
                (Property::Weights, Content::Mesh { weights, .. }) => weights.len(),
                (Property::Weights, _) => 0,
            };
            numbers += width;
            ensure!(numbers <= MAX_ANIMATED_NUMBERS, "it animates more than {MAX_ANIMATED_NUMBERS} numbers");
            let each = if track.interpolation == Interpolation::Cubic { 3 * width } else { width };
            let (times, values) = (run(&self.keys, &track.times, "times")?, run(&self.keys, &track.values, "values")?);
            ensure!(
                !values.is_empty() && times.len().checked_mul(each) == Some(values.len()),
                "a channel has {} numbers for {} keys, and needs {each} for each",
                values.len(),
                times.len()
            );
        }
        Ok(())
    }
}
