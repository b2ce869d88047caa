//! Something that is drawn, culled and picked.

use std::mem::replace;

use glam::{Affine3A, Vec3, Vec4};
use slotmap::Key;

use super::deck::{Deck, Remapper, flag};
use super::{Color, Partition, Transform, to_bytes};
use crate::geometry::Bounds;
use crate::graph::{Attr, Inherited, Node, Value, attr};
use crate::material::Material;
use crate::{Event, Held, Host, Id, Packed, Part, World};

/// What every prop has. It also has a [`Transform`] and a [`Color`].
#[derive(Debug, Default)]
pub struct Prop {
    pub(super) deck: Held,
    /// The prop's index in its deck's list of users.
    pub(super) user_position: u32,
    /// The deck's item, from 1, with the tile flags in its high bits.
    pub(crate) index: u32,
    /// The slot of the animation that has set the index, or 0 if something else has.
    animator: u32,
    /// As of the last update, the bounds are the same for every item.
    has_fixed_bounds: bool,
    pub(super) partition: Option<Id>,
    /// The prop's index among its partition's members.
    pub(super) member_position: u32,
    pub(super) priority: i32,
    pub(super) has_priority: bool,
    /// The colour to draw with, as of the last update.
    pub color: [u8; 4],
    /// A channel of the colour is above 1, so `color` is not all of it.
    pub is_overbright: bool,
    pub locally_visible: bool,
    hidden_by_parent: bool,
    /// The runtime keeps the prop from being drawn. Scripts and attributes still have it as visible.
    pub is_concealed: bool,
    /// The prop has a script deck, which may give different bounds at each update.
    pub(crate) has_script_deck: bool,
    /// In model space, as of the last update.
    bounds: Bounds,
    options: Option<Box<Options>>,
}

/// The settings that most props never change. They are allocated on first use.
#[derive(Debug)]
pub struct Options {
    pub material: Material,
    /// The texture, shader and bounds each override the deck's.
    pub texture: Held,
    pub shader: Held,
    pub bounds: Option<Bounds>,
    pub remapper: Held,
    pub uv_transform: Held,
    pub scissor: Held,
    /// It turns to face the camera.
    pub billboard: bool,
    /// For a prop that shows something other than one item of a deck: the model-space bounds of that.
    pub content_bounds: Option<fn(&World, Id) -> Bounds>,
}

impl Options {
    const DEFAULT: Self = Self {
        material: Material::DEFAULT,
        texture: Held::NONE,
        shader: Held::NONE,
        bounds: None,
        remapper: Held::NONE,
        uv_transform: Held::NONE,
        scissor: Held::NONE,
        billboard: false,
        content_bounds: None,
    };
}

/// Borrowing a prop mutably tells the renderer that it may look different.
impl Part for Prop {
    #[inline]
    fn get(world: &World, id: Id) -> Option<&Self> {
        world.props.get(id)
    }

    #[inline]
    fn get_mut(world: &mut World, id: Id) -> Option<&mut Self> {
        let prop = world.props.get_mut(id)?;
        prop.note_alteration(&mut world.partitions);
        Some(prop)
    }

    fn add(self, world: &mut World, id: Id) {
        world.props.insert(id, self);
    }
}

impl Prop {
    #[inline]
    pub fn index(&self) -> u32 {
        self.index
    }

    /// Returns the prop's partition, and its position among the members.
    pub fn membership(&self) -> Option<(Id, usize)> {
        Some((self.partition?, self.member_position as usize))
    }

    #[inline]
    fn note_alteration(&self, partitions: &mut Packed<Partition>) {
        if let Some(partition) = self.partition {
            partitions[partition].changes.get_mut().note_alteration(self.member_position as usize);
        }
    }

    #[inline]
    pub fn deck(&self) -> Option<Id> {
        self.deck.get()
    }

    pub fn partition(&self) -> Option<Id> {
        self.partition
    }

    /// In model space, as of the last update.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    pub fn priority(&self) -> Option<i32> {
        self.has_priority.then_some(self.priority)
    }

    #[inline]
    pub fn is_visible(&self) -> bool {
        self.locally_visible && !self.hidden_by_parent
    }

    #[inline]
    pub fn is_drawn(&self) -> bool {
        self.is_visible() && !self.is_concealed
    }

    /// Whether no option has ever been set.
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.options.is_none()
    }

    pub fn options(&self) -> &Options {
        self.options.as_deref().unwrap_or(&Options::DEFAULT)
    }

    pub fn options_mut(&mut self) -> &mut Options {
        self.options.get_or_insert_with(|| Box::new(Options::DEFAULT))
    }

    /// Tells the prop's partition where the prop now is.
    #[inline(always)]
    pub(crate) fn place(&self, partitions: &mut Packed<Partition>, world: &Affine3A) {
        if let Some(partition) = self.partition {
            partitions[partition].place(self.member_position, self.bounds.transformed(world));
        }
    }

    /// Tells the renderer that the prop's matrix has changed, and leaves its bounds as they are.
    pub(super) fn note_redraw(&self, partitions: &mut Packed<Partition>) {
        if let Some(partition) = self.partition {
            partitions[partition].changes.get_mut().note_move(self.member_position as usize);
        }
    }

    pub(crate) fn attr(&self, attr: Attr) -> Option<Value> {
        Some(match attr {
            attr::INDEX => Value::Number(self.index as f32),
            attr::PARTITION => Value::Partition(self.partition),
            attr::SHADER => Value::Shader(self.options().shader.get()),
            attr::BLEND_MODE => Value::Blend(self.options().material.blend),
            attr::LOCAL_VISIBLE => Value::Number(self.locally_visible.into()),
            attr::VISIBLE => Value::Number(self.is_visible().into()),
            attr::FRAME_TRAIT => Value::Bounds(self.bounds),
            _ => return None,
        })
    }
}

impl World {
    /// Makes `id` a prop.
    pub fn add_prop(&mut self, id: Id) {
        let prop = Prop { index: 1, color: [u8::MAX; 4], locally_visible: true, ..Prop::default() };
        self.add(id, prop);
        self.add(id, Transform::default());
        self.add(id, Color::default());
        self.add(id, Node);
    }

    #[inline]
    pub fn set_index(&mut self, id: Id, index: u32) {
        self.set_index_for(id, index, 0);
    }

    /// Like [`set_index`](Self::set_index), for an animation.
    #[inline]
    pub(crate) fn animate_index(&mut self, id: Id, index: u32, anim: Id) {
        self.set_index_for(id, index, anim.data().as_ffi() as u32);
    }

    #[inline]
    fn set_index_for(&mut self, id: Id, index: u32, animator: u32) {
        let written = self.write_index(id, index, animator);
        if written.is_some_and(|keeps_bounds| !keeps_bounds || self.objects[id].is_observed())
            || self.has_dependants(id)
        {
            self.mark(id);
        }
    }

    /// Returns whether the prop keeps its bounds, or `None` if it has that index already.
    #[inline]
    fn write_index(&mut self, id: Id, index: u32, animator: u32) -> Option<bool> {
        let prop = self.props.get_mut(id)?;
        let (old, old_animator) = (replace(&mut prop.index, index), replace(&mut prop.animator, animator));
        let keeps_bounds = (old != index).then(|| {
            prop.note_alteration(&mut self.partitions);
            prop.has_fixed_bounds && (old ^ index) & flag::ALL == 0
        });
        if old_animator != 0 && old_animator != animator {
            self.end_steady_spans();
        }
        keeps_bounds
    }

    /// Call it when something begins to watch an object. An animation that skips the object must write to it again.
    pub(crate) fn note_new_dependant(&mut self, id: Id) {
        if self.props.get(id).is_some_and(|prop| prop.animator != 0) && !self.has_dependants(id) {
            self.end_steady_spans();
        }
    }

    pub fn set_remapper(&mut self, id: Id, remapper: Option<Id>) {
        self.set_held(id, remapper, |prop: &mut Prop| &mut prop.options_mut().remapper);
        self.inherit(id, attr::REMAPPER, remapper, attr::NONE);
    }

    /// What a prop shows for `index`, after its remapper.
    pub fn remapped(&self, prop: &Prop, index: u32) -> u32 {
        self.follow::<Remapper>(&prop.options().remapper).map_or(index, |remapper| remapper.map(index))
    }

    /// A prop's bounds in model space, without asking any script.
    fn unscripted_bounds(&self, id: Id) -> Bounds {
        let prop = &self.props[id];
        let options = prop.options();
        if let Some(bounds) = options.bounds {
            return bounds;
        }
        if let Some(content_bounds) = options.content_bounds {
            return content_bounds(self, id);
        }
        self.follow::<Deck>(&prop.deck).map_or(Bounds::EMPTY, |deck| deck.bounds(self, self.remapped(prop, prop.index)))
    }

    #[inline]
    pub(crate) fn has_scripted_bounds(&self, id: Id) -> bool {
        self.props.get(id).is_some_and(|prop| {
            prop.has_script_deck
                && prop.deck().is_some_and(|deck| self.listens(deck, Event::DECK_RECT))
                && prop.options().bounds.is_none()
                && prop.options().content_bounds.is_none()
        })
    }

    pub(crate) fn update_prop(&mut self, id: Id, inherited: &Inherited, scripted_bounds: Option<Bounds>) {
        if self.props.get(id).is_none() {
            return;
        }
        let bounds = inherited.frame.or(scripted_bounds).unwrap_or_else(|| self.unscripted_bounds(id));
        let prop = &mut self.props[id];
        let (bounds, color) =
            (if bounds.min == bounds.max { Bounds::EMPTY } else { bounds }, to_bytes(self.colors[id].combined));
        let looks = (bounds, inherited.hidden, self.colors[id].combined.cmpgt(Vec4::ONE).any());
        if (prop.bounds, prop.hidden_by_parent, prop.is_overbright) != looks {
            (prop.bounds, prop.hidden_by_parent, prop.is_overbright) = looks;
            prop.note_alteration(&mut self.partitions);
        }
        if let Some(partition) = prop.partition.filter(|_| prop.color != color) {
            self.partitions[partition].changes.get_mut().note_color(prop.member_position as usize);
        }
        prop.color = color;
        prop.has_fixed_bounds = prop.options().content_bounds.is_none()
            && prop.deck().and_then(|deck| self.decks.get(deck)).is_some_and(Deck::has_fixed_bounds);
        prop.place(&mut self.partitions, &self.transforms[id].world);
    }

    pub(crate) fn set_prop_attr(&mut self, id: Id, attr: Attr, value: Value) {
        if let (attr::INDEX, Value::Number(index)) = (attr, value) {
            self.write_index(id, index as u32, 0);
            return;
        }
        let Some(prop) = self.get_mut::<Prop>(id).filter(|prop| prop.attr(attr) != Some(value)) else { return };
        match (attr, value) {
            (attr::LOCAL_VISIBLE, Value::Number(visible)) => prop.locally_visible = visible != 0.0,
            (attr::BLEND_MODE, Value::Blend(blend)) => prop.options_mut().material.blend = blend,
            (attr::PARTITION, Value::Partition(partition)) => self.set_partition(id, partition),
            (attr::SHADER, Value::Shader(shader)) => {
                self.set_held(id, shader, |prop: &mut Prop| &mut prop.options_mut().shader);
            }
            _ => {}
        }
    }

    pub(crate) fn destroy_prop(&mut self, id: Id) {
        if self.props.get(id).is_some() {
            self.leave_partition(id);
            self.leave_deck(id);
            self.props.remove(id);
        }
    }
}

/// The bounds that a script deck's callback gives, if the prop's come from one.
pub(crate) fn scripted_bounds(host: &mut dyn Host, id: Id) -> Option<Bounds> {
    let world = host.world();
    let prop = world.props.get(id).filter(|_| world.has_scripted_bounds(id))?;
    let (deck, index) = (prop.deck()?, world.remapped(prop, prop.index));
    let rect = host.deck_rect(deck, super::deck::item_number(index))?;
    Some(super::deck::flipped(rect.into(), index))
}

/// A prop's bounds in model space as they are now, which may be ahead of its last update.
pub fn model_bounds(host: &mut dyn Host, id: Id) -> Bounds {
    if let Some(bounds) = scripted_bounds(host, id) {
        return bounds;
    }
    let world = host.world();
    match world.attr_link(id, attr::INHERIT_FRAME).and_then(|(source, from)| world.attr(source, from)) {
        Some(Value::Bounds(frame)) => frame,
        _ if world.props.get(id).is_none() => Bounds::EMPTY,
        _ => world.unscripted_bounds(id),
    }
}

/// Whether a point in the world lies within a prop's bounds, grown by `pad` in model space.
pub fn contains(host: &mut dyn Host, id: Id, point: Vec3, pad: f32) -> bool {
    let bounds = model_bounds(host, id);
    if !bounds.is_finite() {
        return bounds == Bounds::EVERYWHERE;
    }
    let local = host.world().transforms.get(id).map(|transform| transform.world_inverse().transform_point3(point));
    local.is_some_and(|local| Bounds::between(bounds.min - pad, bounds.max + pad).contains(local))
}
