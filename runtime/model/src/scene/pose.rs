//! Blends an instance's clips, and writes the result to its nodes.

use std::collections::BTreeMap;

use glam::{EulerRot, Quat, Vec3, Vec4};
use moai_sim::action::Timer;
use moai_sim::graph::attr;
use moai_sim::{Id, World};

use super::{Instance, MeshNode, Playback};
use crate::data::{Content, Model, Placement, Property};

/// The weighted sum of what the clips give for a translation, a rotation or a scale.
#[derive(Clone, Copy, Default)]
struct Sum {
    value: Vec4,
    weight: f32,
}

impl Sum {
    fn add(&mut self, value: Vec4, weight: f32, is_rotation: bool) {
        // A quaternion and its negative are the same rotation, and would cancel out.
        let sign = if is_rotation && self.value.dot(value) < 0.0 { -1.0 } else { 1.0 };
        self.value += sign * weight * value;
        self.weight += weight;
    }

    /// The rest pose makes up for any weight that is short of 1.
    fn mean(mut self, rest: Vec4, is_rotation: bool) -> Vec4 {
        self.add(rest, (1.0 - self.weight).max(0.0), is_rotation);
        self.value / self.weight
    }
}

/// What no clip has a track for is absent, and is left to scripts.
struct Pose {
    /// For each node, its translation, rotation and scale.
    placements: Vec<[Option<Sum>; 3]>,
    /// By node, the sums of its morph weights, and the weight of the clips that gave them.
    morphs: BTreeMap<usize, (Vec<f32>, f32)>,
}

/// Poses an instance, unless its clips are as they were. So a script can move the nodes of one that stands still.
pub(super) fn apply_playbacks(world: &mut World, id: Id) -> Option<()> {
    let (mut layers, mut has_changed) = (Vec::new(), false);
    for position in 0..world.get::<Instance>(id)?.playbacks.len() {
        let own = world.get::<Instance>(id)?.playbacks[position];
        let time = world.get::<Timer>(own)?.time();
        let playback = world.get_mut::<Playback>(own)?;
        let now = (time, playback.share());
        let before = std::mem::replace(&mut playback.applied, now);
        // A clip that has just lost its weight takes its nodes back to rest.
        if now.1 > 0.0 || before.1 > 0.0 {
            layers.push((playback.clip, now));
            has_changed |= now != before;
        }
    }
    let model = Instance::model(world, id).filter(|_| has_changed)?.clone();
    let mut pose = Pose { placements: vec![[None; 3]; model.nodes.len()], morphs: BTreeMap::new() };
    layers.into_iter().for_each(|(clip, (time, weight))| pose.add(&model, clip, time, weight));
    let nodes = world.get::<Instance>(id)?.nodes.clone();
    pose.write(world, &model, &nodes);
    Some(())
}

impl Pose {
    fn add(&mut self, model: &Model, clip: usize, time: f32, weight: f32) {
        for track in &model.clips[clip].tracks {
            let (slot, width) = match (track.property, &model.nodes[track.node].content) {
                (Property::Translation, _) => (0, 3),
                (Property::Rotation, _) => (1, 4),
                (Property::Scale, _) => (2, 3),
                (Property::Weights, Content::Mesh { weights, .. }) => {
                    let mut values = vec![0.0; weights.len()];
                    let (sums, total) = self.morphs.entry(track.node).or_insert_with(|| (values.clone(), 0.0));
                    track.sample(&model.keys, time, &mut values);
                    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += weight * value);
                    *total += weight;
                    continue;
                }
                (Property::Weights, _) => continue,
            };
            let mut value = [0.0; 4];
            track.sample(&model.keys, time, &mut value[..width]);
            self.placements[track.node][slot].get_or_insert_default().add(value.into(), weight, width == 4);
        }
    }

    fn write(self, world: &mut World, model: &Model, nodes: &[Id]) {
        for ((sums, node), &id) in self.placements.into_iter().zip(&model.nodes).zip(nodes) {
            let Some(transform) = world.transforms.get_mut(id).filter(|_| sums.iter().any(Option::is_some)) else {
                continue;
            };
            let ([translation, rotation, scale], rest) = (sums, &node.rest);
            for (sum, first, rest) in [(translation, attr::X_LOC, rest.translation), (scale, attr::X_SCL, rest.scale)] {
                if let Some(sum) = sum {
                    transform.set(first, sum.mean(Vec3::from(rest).extend(0.0), false).truncate());
                }
            }
            if let Some(sum) = rotation {
                transform.set(attr::X_ROT, to_degrees(sum.mean(rest.rotation.into(), true)));
            }
            world.mark_moved(id);
        }
        for (node, (sums, total)) in self.morphs {
            let (Content::Mesh { weights: rest, .. }, Some(mesh)) =
                (&model.nodes[node].content, world.get_mut::<MeshNode>(nodes[node]))
            else {
                continue;
            };
            for ((weight, sum), rest) in mesh.weights.iter_mut().zip(sums).zip(rest) {
                *weight = (sum + rest * (1.0 - total).max(0.0)) / total.max(1.0);
            }
            world.mark(nodes[node]);
        }
    }
}

/// Sets a node's location, rotation and scale. The caller marks the node.
pub(super) fn place(world: &mut World, id: Id, placement: &Placement) {
    if let Some(transform) = world.transforms.get_mut(id) {
        transform.set(attr::X_LOC, placement.translation.into());
        transform.set(attr::X_ROT, to_degrees(placement.rotation.into()));
        transform.set(attr::X_SCL, placement.scale.into());
    }
}

/// Returns the angles of a Moai transform for a quaternion of any length. Near a quarter turn about y, single precision
/// would give angles for x and z whose errors do not cancel.
fn to_degrees(rotation: Vec4) -> Vec3 {
    let rotation = Quat::from_vec4(rotation.normalize_or(Vec4::W)).as_dquat().normalize();
    let (z, y, x) = rotation.to_euler(EulerRot::ZYX);
    Vec3::from([x, y, z].map(|radians| radians.to_degrees() as f32))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn angles_give_the_rotation_back_even_at_a_quarter_turn_about_y() {
        for y in [0.3, 90.0, -90.0, 89.9999, 90.001, 179.0f32] {
            let rotation = Quat::from_euler(EulerRot::ZYX, 0.7, y.to_radians(), -1.9);
            let [x, y, z] = to_degrees(rotation.into()).to_array().map(f32::to_radians);
            let again = Quat::from_euler(EulerRot::ZYX, z, y, x);
            assert!(Vec3::AXES.iter().all(|&axis| (again * axis).abs_diff_eq(rotation * axis, 1e-5)), "{y}");
        }
    }
}
