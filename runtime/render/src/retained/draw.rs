//! Draws the runs of a layer's retained props.

use std::cell::RefCell;
use std::ops::Range;

use glam::{Affine3A, Vec4};
use moai_sim::scene::partition::Found;
use moai_sim::scene::{Partition, Prop, deck};
use moai_sim::{Id, World};

use super::props::RetainedProps;
use super::runs::{Run, RunKind};
use crate::draw_list::MeshInstance;
use crate::layer::{Culling, draw_props};
use crate::mesh::Mesh;
use crate::prop::Style;
use crate::{Graphics, RenderHost};

/// `retained` is borrowed only between the props that may run a script.
pub(crate) fn draw_retained(
    host: &mut dyn RenderHost,
    retained: &RefCell<RetainedProps>,
    partition: Id,
    culling: &Culling,
) {
    let (mut found, mut is_out_of_date) = (Vec::new(), false);
    for number in 0.. {
        let ((world, graphics), props) = (host.scene(), retained.borrow());
        let (Some(Run { kind, slots }), Some(members)) = (props.runs.get(number), world.get(partition)) else { break };
        let shown = shown(&props.props[slots.start as usize..slots.end as usize], members, culling);
        let is_drawn = match kind {
            _ if is_out_of_date => None,
            RunKind::Sprites(style, textures) => graphics.draw_sprite_run(world, &props, slots, style, textures),
            RunKind::Meshes(style, mesh) => graphics.draw_mesh_run(world, shown.clone(), style, *mesh),
            RunKind::General => None,
        };
        if is_drawn.is_none() {
            found.clear();
            found.extend(shown);
            drop(props);
            draw_props(host, &found, &[]);
            is_out_of_date = retained.borrow().is_out_of_date(host.scene().0, partition);
        }
    }
}

/// Returns the props that are still in the partition and in view.
#[inline]
fn shown(props: &[Found], partition: &Partition, culling: &Culling) -> impl Iterator<Item = Found> + Clone {
    props.iter().copied().filter(move |found| {
        // A script that runs while the layer is drawn may have given the members new positions.
        let member = partition.member(found.position as usize).filter(|(member, _)| member.prop == found.prop);
        member.map_or(partition.changes.borrow().is_renumbered, |(_, bounds)| culling.shows(bounds))
    })
}

impl Graphics {
    /// Returns `None` if the shader or the textures turn out not to allow one draw call.
    fn draw_sprite_run(
        &mut self,
        world: &World,
        props: &RetainedProps,
        slots: &Range<u32>,
        style: &Style,
        textures: &[Id],
    ) -> Option<()> {
        let state = self.state_for(world, style, &Affine3A::IDENTITY, Vec4::ONE);
        let is_alike = |other: &_| state.texture.as_ref().is_some_and(|first| first.is_sampled_like(other));
        let more = textures.iter().map(|&id| self.bind(world, Some(id)).filter(is_alike)).collect::<Option<_>>()?;
        state.shading.as_ref().is_none_or(|shading| shading.is_shared()).then(|| {
            self.painter.set_state(state);
            self.painter.retained(&props.tables, slots.clone(), &Affine3A::IDENTITY, self.painter.pass().tint, more);
        })
    }

    /// Each mesh takes its own level of detail. Neighbours that take the same one share a draw call.
    fn draw_mesh_run(
        &mut self,
        world: &World,
        props: impl Iterator<Item = Found>,
        style: &Style,
        mesh: Id,
    ) -> Option<()> {
        let (mesh, pass) = (world.get::<Mesh>(mesh)?, *self.painter.pass());
        self.painter.set_state(self.state_for(world, style, &Affine3A::IDENTITY, Vec4::ONE));
        let (mut unused, mut last_level) = (Vec::new(), None);
        let mut instances = &mut unused;
        for Found { prop: id, .. } in props {
            let is_shown = |prop: &Prop| prop.is_drawn() && deck::is_shown(prop.index()) && prop.deck().is_some();
            let Some(model) = world.props.get(id).filter(|prop| is_shown(prop)).map(|_| &world.transforms[id].world)
            else {
                continue;
            };
            let Some(level) = mesh.level_for_view(world, &pass.view, model) else { continue };
            if last_level.replace(std::ptr::from_ref(level)) != Some(level) {
                if self.painter.is_full() {
                    break;
                }
                instances = level.bind(world).map_or(&mut unused, |draw| self.painter.instances_of(draw));
            }
            instances.push(MeshInstance::new(model, pass.tint * world.colors[id].combined));
        }
        Some(())
    }
}
