//! Culls, sorts and draws a layer's props.

use glam::IVec2;
use moai_sim::Id;
use moai_sim::geometry::{Bounds, Rect};
use moai_sim::scene::partition::Found;
use moai_sim::scene::{Layer, Partition, View};

use crate::RenderHost;
use crate::model::finish_layer;
use crate::painter::Pass;
use crate::prop::draw_prop;
use crate::retained::draw_retained;
use crate::tile_map::draw_map;
use crate::tile_order::splits_maps;

/// A layer is a prop, so layers can contain one another, even in a cycle.
const MAX_LAYER_DEPTH: usize = 16;
/// A smaller partition is drawn anew in each frame, which costs less than tables of its own on the GPU.
const MIN_PROPS_TO_RETAIN: usize = 64;
/// In window units. A corner that is this close to a whole unit counts as lying on it.
const ROUNDING_ERROR: f32 = 1.0 / 256.0;

/// Decides which props a layer shows.
pub(crate) struct Culling {
    pub(crate) view: View,
    pub(crate) bounds: Bounds,
    pub(crate) is_by_box: bool,
}

impl Culling {
    #[inline]
    pub(crate) fn shows(&self, bounds: &Bounds) -> bool {
        bounds.overlaps(&self.bounds) && self.passes_view_test(bounds)
    }

    /// The test that follows the one against the box around the view.
    #[inline]
    pub(crate) fn passes_view_test(&self, bounds: &Bounds) -> bool {
        self.is_by_box || self.view.may_show(bounds)
    }
}

pub(crate) fn draw_layer(host: &mut dyn RenderHost, id: Id) {
    let (world, graphics) = host.scene();
    let (Some(layer), Some(view)) = (world.get::<Layer>(id), world.view(id)) else { return };
    if graphics.open_layers.len() >= MAX_LAYER_DEPTH || graphics.open_layers.contains(&id) {
        host.complain_once(format!("a layer is not drawn: it contains itself, or nests over {MAX_LAYER_DEPTH} deep"));
        return;
    }
    let view = View { rect: to_whole_pixels(view.rect), ..view };
    graphics.last_view = Some(view);
    graphics.clear(world, id, view.rect);

    let culling = Culling { view, bounds: view.bounds(), is_by_box: layer.culls_by_box };
    let partition = layer.partition.get().filter(|&id| world.get::<Partition>(id).is_some());
    let is_large =
        |&id: &Id| world.partitions[id].position_count() >= MIN_PROPS_TO_RETAIN && !graphics.draws_from_scratch;
    let retained = partition.filter(is_large).and_then(|partition| {
        let retained = graphics.retained.props_of(world, partition, id, graphics.frame);
        retained.borrow_mut().update(world, partition, layer.sort, &culling);
        let is_usable = !splits_maps(world, &layer.sort, &retained.borrow().props);
        is_usable.then_some((retained, partition))
    });

    let mut found = std::mem::take(&mut graphics.found);
    found.clear();
    if let Some(partition) = partition.filter(|_| retained.is_none() || graphics.debug_lines.is_any_shown()) {
        world.partitions[partition].search(&culling.bounds, |prop, bounds| {
            found.extend(culling.shows(bounds).then_some(prop));
        });
    }
    graphics.painter.count_pass(retained.as_ref().map_or(found.len(), |(retained, _)| retained.borrow().props.len()));
    let stencil = world.props[id].options().material.stencil.or(graphics.painter.pass().stencil);
    let pass = Pass::new(view, world.colors[id].combined, graphics.painter.target_size);
    let outer_pass = graphics.painter.set_pass(Pass { stencil, ..pass });
    let cells = graphics.sort_with_tiles(world, &layer.sort, &mut found);
    graphics.open_layers.push(id);
    graphics.draw_debug_backdrop(world, id);
    match retained {
        Some((retained, partition)) => draw_retained(host, &retained, partition, &culling),
        None => draw_props(host, &found, &cells),
    }
    let (world, graphics) = host.scene();
    finish_layer(world, graphics, id);
    graphics.draw_debug_lines(world, id, &found);
    graphics.painter.set_pass(outer_pass);
    graphics.open_layers.pop();
    graphics.found = found;
    if graphics.open_layers.is_empty() {
        graphics.use_last_view();
    }
}

/// Puts props in the draw list. `cells` has the cell, if any, for each that stands for one tile of a map.
pub(crate) fn draw_props(host: &mut dyn RenderHost, props: &[Found], cells: &[Option<IVec2>]) {
    let mut remaining = props.iter();
    loop {
        let (world, graphics) = host.scene();
        let Some(prop) = graphics.draw_plain_props(world, &mut remaining) else { break };
        match cells.get(props.len() - remaining.len() - 1) {
            Some(&Some(cell)) => draw_map(host, prop, Some(cell)),
            _ => draw_prop(host, prop),
        }
    }
}

/// Rounds a viewport or a scissor as Moai does: the lower left corner moves left and down to a whole window unit, and
/// the size goes to the nearest.
pub(crate) fn to_whole_pixels(rect: Rect) -> Rect {
    // The y axis points down. A rounding error in a transform must not cost a whole pixel.
    let (left, bottom) = ((rect.min.x + ROUNDING_ERROR).floor(), (rect.max.y - ROUNDING_ERROR).ceil());
    let size = rect.size().round();
    Rect::new(left, bottom - size.y, left + size.x, bottom)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_viewport_is_rounded_from_its_lower_left_corner() {
        assert_eq!(to_whole_pixels(Rect::new(1.7, 1.9, 12.1, 7.2)), Rect::new(1.0, 3.0, 11.0, 8.0));
        assert_eq!(to_whole_pixels(Rect::new(1.9999, 0.0, 12.0, 7.0001)), Rect::new(2.0, 0.0, 12.0, 7.0));
    }
}
