//! Reads animations.

use std::collections::BTreeMap;
use std::ops::Range;

use gltf::json::validation::Checked::Valid;
use gltf::json::{Animation, Root, animation};

use super::accessors::{AccessorIndex, Accessors};
use super::nodes::Place;
use crate::check::{item, within};
use crate::data::{Clip, Content, Interpolation, Model, Property, Track};

struct Reader<'a, 'b> {
    accessors: &'a mut Accessors<'b>,
    model: &'a mut Model,
    /// The keys that have been read, by their accessor and its width. Channels often share their times.
    runs: BTreeMap<(usize, usize), Range<usize>>,
}

pub(super) fn read(root: &Root, accessors: &mut Accessors, places: &[Place], model: &mut Model) -> Result<(), String> {
    let mut reader = Reader { accessors, model, runs: BTreeMap::new() };
    for (index, animation) in root.animations.iter().enumerate() {
        let clip = reader.clip(animation, places).map_err(within("animations", index))?;
        reader.model.clips.push(clip);
    }
    Ok(())
}

impl Reader<'_, '_> {
    fn clip(&mut self, source: &Animation, places: &[Place]) -> Result<Clip, String> {
        let mut tracks = Vec::new();
        for (index, channel) in source.channels.iter().enumerate() {
            tracks.extend(self.track(source, channel, places).map_err(within("channels", index))?);
        }
        let seconds = tracks.iter().map(|track| self.model.keys[track.times.end - 1]).fold(0.0, f32::max);
        Ok(Clip { name: source.name.clone().unwrap_or_default(), seconds, tracks })
    }

    /// Returns `None` for the morph weights of a node that shows no mesh.
    fn track(
        &mut self,
        clip: &Animation,
        channel: &animation::Channel,
        places: &[Place],
    ) -> Result<Option<Track>, String> {
        let sampler = item(&clip.samplers, channel.sampler.value(), "sampler")?;
        let (place, output) = (item(places, channel.target.node.value(), "node")?, sampler.output);
        let (node, property, values) = match channel.target.path {
            Valid(animation::Property::Translation) => (place.node, Property::Translation, self.keys::<3>(output)?),
            Valid(animation::Property::Rotation) => (place.node, Property::Rotation, self.keys::<4>(output)?),
            Valid(animation::Property::Scale) => (place.node, Property::Scale, self.keys::<3>(output)?),
            Valid(animation::Property::MorphTargetWeights) => match self.model.nodes[place.mesh].content {
                Content::Mesh { .. } => (place.mesh, Property::Weights, self.keys::<1>(output)?),
                _ => return Ok(None),
            },
            _ => return Err("its target has an unknown path".into()),
        };
        let interpolation = match sampler.interpolation.unwrap() {
            animation::Interpolation::Step => Interpolation::Step,
            animation::Interpolation::Linear => Interpolation::Linear,
            animation::Interpolation::CubicSpline => Interpolation::Cubic,
        };
        let is_new = !self.runs.contains_key(&(sampler.input.value(), 1));
        let times = self.keys::<1>(sampler.input)?;
        ensure!(!is_new || self.model.keys[times.clone()].is_sorted(), "its times are not in order");
        Ok(Some(Track { node, property, interpolation, times, values }))
    }

    fn keys<const N: usize>(&mut self, index: AccessorIndex) -> Result<Range<usize>, String> {
        if let Some(run) = self.runs.get(&(index.value(), N)) {
            return Ok(run.clone());
        }
        let start = self.model.keys.len();
        self.model.keys.extend(self.accessors.finite::<N>(index)?.as_flattened());
        self.runs.insert((index.value(), N), start..self.model.keys.len());
        Ok(start..self.model.keys.len())
    }
}
