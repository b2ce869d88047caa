//! The props of one layer that are in or near its view, in the order in which they are drawn.
//!
//! Each has a *slot*: its place in that order, and in the table of sprites on the GPU. A change to a prop rewrites its
//! slot. The list is made again only if the order has changed, or the view has left the region that was searched.

use std::rc::Rc;

use bytemuck::Zeroable;
use glam::Mat4;
use moai_sim::geometry::Bounds;
use moai_sim::scene::deck::{self, Deck};
use moai_sim::scene::partition::{Changes, Found, Sort, SortKey};
use moai_sim::scene::{Partition, Prop};
use moai_sim::{Id, World};

use super::decks::{BLANK_SHAPE, DeckCache};
use super::runs::{self, Method, Methods, Run};
use crate::draw_list::{SpriteInstance, SpriteShape, SpriteTables};
use crate::layer::Culling;
use crate::mesh::Mesh;
use crate::prop::Style;

/// The region that is searched reaches this fraction of the view's size beyond each of its sides.
const MARGIN: f32 = 1.0 / 16.0;
/// Props that leave the view stay in the list. It is made again after this many moves for each slot, which drops them.
const MOVES_BETWEEN_SEARCHES: usize = 32;
/// A prop that has left the partition counts as this many moves, so that at most a quarter of the slots are unused.
const MOVES_FOR_EACH_REMOVAL: usize = 4 * MOVES_BETWEEN_SEARCHES;
const NO_SLOT: u32 = u32::MAX;

/// Which props are in the list.
#[derive(Clone, Copy, PartialEq)]
struct Query {
    region: Bounds,
    sort: Sort,
    /// The view's matrix, if the list must have exactly the props in view.
    exact: Option<Mat4>,
}

impl Query {
    fn new(sort: Sort, &Culling { ref view, bounds: in_view, is_by_box }: &Culling) -> Self {
        // An isometric order depends on all the props that are sorted, and the box around a 3D view has too much in it.
        let is_exact = sort.key == SortKey::Isometric || !is_by_box;
        let margin = (in_view.max - in_view.min) * MARGIN;
        let region = if is_exact { in_view } else { Bounds { min: in_view.min - margin, max: in_view.max + margin } };
        Self { region, sort, exact: is_exact.then_some(view.world_to_clip) }
    }

    /// Whether its list serves for another query.
    fn covers(&self, other: &Self, in_view: &Bounds) -> bool {
        let is_too_large = (self.region.rect().size()).cmpgt(1.25 * other.region.rect().size()).any();
        (self.sort, self.exact) == (other.sort, other.exact) && encloses(&self.region, in_view) && !is_too_large
    }
}

#[inline]
fn encloses(outer: &Bounds, inner: &Bounds) -> bool {
    outer.min.cmple(inner.min).all() && inner.max.cmple(outer.max).all()
}

#[derive(Default)]
pub(crate) struct RetainedProps {
    /// What has changed since the last update.
    pub(super) changes: Changes,
    query: Option<Query>,
    /// By slot.
    pub(crate) props: Vec<Found>,
    method_numbers: Vec<u32>,
    /// By position in the partition.
    slots: Vec<u32>,
    pub(crate) tables: SpriteTables,
    pub(crate) runs: Vec<Run>,
    methods: Methods,
    decks: DeckCache,
    moves_since_search: usize,
    /// The last list, whose memory the next one uses.
    spare: (Vec<Found>, Vec<u32>, Vec<SpriteInstance>),
}

/// What an update has to do beyond rewriting slots, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Work {
    Nothing,
    Divide,
    Search,
}

impl RetainedProps {
    /// Whether a script has changed something since the last update, which it can do while a frame is drawn.
    pub(crate) fn is_out_of_date(&self, world: &World, partition: Id) -> bool {
        let has_changes =
            world.get::<Partition>(partition).is_none_or(|partition| !partition.changes.borrow().is_empty());
        has_changes || !self.changes.is_empty() || self.decks.has_changes(world)
    }

    pub(crate) fn update(&mut self, world: &World, id: Id, sort: Sort, culling: &Culling) {
        let Some(partition) = world.get::<Partition>(id) else { return };
        // The caches only grow, as props come and go. Starting again bounds them.
        let is_bloated = self.decks.len() + self.methods.len() > 4096 + 4 * self.props.len();
        if self.changes.is_renumbered || is_bloated || self.query.is_none() {
            self.forget_all();
        }
        self.slots.resize(partition.position_count(), NO_SLOT);
        let mut changes = std::mem::take(&mut self.changes);
        self.decks.for_each_changed(world, |deck| {
            let members = deck.users().iter().filter_map(|&user| world.props[user].membership());
            members.filter(|member| member.0 == id).for_each(|(_, position)| changes.note_alteration(position));
        });

        let query = Query::new(sort, culling);
        let mut work = if self.query.is_some_and(|old| old.covers(&query, &culling.bounds)) {
            Work::Nothing
        } else {
            Work::Search
        };
        if !changes.is_empty() {
            work = work.max(self.apply_alterations(world, partition, &changes));
            work = self.apply_moves(world, partition, &changes, work);
            changes.clear();
        }
        self.changes = changes;
        if work == Work::Search || self.moves_since_search > MOVES_BETWEEN_SEARCHES * self.props.len() {
            self.search(world, partition, query, |bounds| culling.passes_view_test(bounds));
            work = Work::Search;
        }
        if work >= Work::Divide {
            runs::divide(&self.method_numbers, &self.methods, Rc::make_mut(&mut self.tables.sprites), &mut self.runs);
        }
    }

    /// Keeps only the memory.
    fn forget_all(&mut self) {
        self.props.clear();
        self.method_numbers.clear();
        self.slots.clear();
        self.changes.clear();
        (self.query, self.methods, self.decks) = Default::default();
        Rc::make_mut(&mut self.tables.shapes).swap(&mut vec![SpriteShape::zeroed()]);
    }

    fn apply_alterations(&mut self, world: &World, partition: &Partition, changes: &Changes) -> Work {
        let mut work = if changes.is_reordered { Work::Search } else { Work::Nothing };
        let SpriteTables { sprites, shapes } = &mut self.tables;
        let (sprites, mut reader) =
            (Rc::make_mut(sprites), Reader { world, decks: &mut self.decks, methods: &mut self.methods, shapes });
        for position in changes.recolored.ones() {
            if let Some(&slot) = self.slots.get(position).filter(|&&slot| slot != NO_SLOT)
                && let Some(prop) = world.props.get(self.props[slot as usize].prop)
            {
                sprites.get_mut(slot as usize).color = prop.color;
            }
        }
        for position in changes.altered.ones() {
            let Some(slot) = self.slots.get(position).filter(|&&slot| slot != NO_SLOT).map(|&slot| slot as usize)
            else {
                continue;
            };
            let (sprite, number) = (sprites.get_mut(slot), &mut self.method_numbers[slot]);
            match world.props.get(self.props[slot].prop).filter(|_| partition.member(position).is_some()) {
                Some(prop) => {
                    let method;
                    (method, sprite.shape) = reader.appearance(prop, *number);
                    sprite.color = prop.color;
                    if method != Methods::NONE && std::mem::replace(number, method) != method {
                        work = work.max(Work::Divide);
                    }
                }
                None => {
                    sprite.shape = BLANK_SHAPE;
                    self.moves_since_search += MOVES_FOR_EACH_REMOVAL;
                    if self.query.is_some_and(|query| query.sort.key == SortKey::Isometric) {
                        work = Work::Search;
                    }
                }
            }
        }
        work
    }

    fn apply_moves(&mut self, world: &World, partition: &Partition, changes: &Changes, mut work: Work) -> Work {
        let Some(Query { region, sort, exact }) = self.query else { return Work::Search };
        let (sprites, mut arrivals, mut moves) = (Rc::make_mut(&mut self.tables.sprites), Vec::new(), 0);
        for position in changes.moved.ones() {
            match self.slots.get(position) {
                Some(&slot) if slot != NO_SLOT => {
                    if let Some(transform) = world.transforms.get(self.props[slot as usize].prop) {
                        sprites.get_mut(slot as usize).place(&transform.world);
                    }
                    moves += 1;
                }
                _ if work == Work::Search => {}
                _ => {
                    let Some((found, _)) = partition.member(position).filter(|(_, bounds)| bounds.overlaps(&region))
                    else {
                        continue;
                    };
                    // A new prop usually has the highest priority, so it goes at the end.
                    let is_last = arrivals.last().or(self.props.last()).is_none_or(|last| sort.is_before(last, &found));
                    if is_last && !sort.depends_on_place() && exact.is_none() {
                        arrivals.push(found)
                    } else {
                        work = Work::Search
                    }
                }
            }
        }
        self.moves_since_search += moves;
        if work == Work::Search || (moves > 0 && sort.depends_on_place()) {
            return Work::Search;
        }
        let mut reader =
            Reader { world, decks: &mut self.decks, methods: &mut self.methods, shapes: &mut self.tables.shapes };
        for &found in &arrivals {
            let last = self.method_numbers.last().copied();
            let (method, mut sprite) = reader.instance(found.prop, last.unwrap_or(0));
            // A prop like the last one extends the last run.
            match self.runs.last_mut().zip(sprites.items().last()).filter(|_| last == Some(method)) {
                Some((run, last)) if !run.is_general() => {
                    (run.slots.end, sprite.texture) = (run.slots.end + 1, last.texture)
                }
                _ => work = work.max(Work::Divide),
            }
            self.slots[found.position as usize] = sprites.push(sprite);
            self.props.push(found);
            self.method_numbers.push(method);
        }
        work
    }

    /// Makes the list again. The props that were in it keep their instances, which are up to date.
    fn search(&mut self, world: &World, partition: &Partition, query: Query, is_wanted: impl Fn(&Bounds) -> bool) {
        (self.query, self.moves_since_search) = (Some(query), 0);
        let (props, numbers, instances) = &mut self.spare;
        props.clear();
        partition.search(&query.region, |found, bounds| props.extend(is_wanted(bounds).then_some(found)));
        query.sort.apply(world, props);
        if *props == self.props && self.tables.sprites.items().len() == props.len() {
            return;
        }
        numbers.clear();
        instances.clear();
        let SpriteTables { sprites, shapes } = &mut self.tables;
        let mut reader = Reader { world, decks: &mut self.decks, methods: &mut self.methods, shapes };
        for found in props.iter() {
            let (method, sprite) = match self.slots[found.position as usize] {
                NO_SLOT => reader.instance(found.prop, numbers.last().copied().unwrap_or(0)),
                slot => (self.method_numbers[slot as usize], sprites.items()[slot as usize]),
            };
            numbers.push(method);
            instances.push(sprite);
        }
        self.props.iter().for_each(|found| self.slots[found.position as usize] = NO_SLOT);
        props.iter().zip(0..).for_each(|(found, slot)| self.slots[found.position as usize] = slot);
        std::mem::swap(&mut self.props, props);
        std::mem::swap(&mut self.method_numbers, numbers);
        Rc::make_mut(sprites).swap(instances);
    }
}

/// Reads from the world how props look.
struct Reader<'a> {
    world: &'a World,
    decks: &'a mut DeckCache,
    methods: &'a mut Methods,
    shapes: &'a mut Rc<crate::Table<SpriteShape>>,
}

impl Reader<'_> {
    /// Returns the number of a prop's method, and its instance. `likely` is a number to try first.
    fn instance(&mut self, id: Id, likely: u32) -> (u32, SpriteInstance) {
        let prop = &self.world.props[id];
        let (method, shape) = self.appearance(prop, likely);
        (method, SpriteInstance::new(shape, &self.world.transforms[id].world, prop.color))
    }

    /// Returns the number of a prop's method, and its shape.
    #[inline]
    fn appearance(&mut self, prop: &Prop, likely: u32) -> (u32, u32) {
        let (world, options) = (self.world, prop.options());
        let has_own_drawing = options.content_bounds.is_some()
            || options.billboard
            || prop.is_overbright
            || options.remapper.get().or(options.uv_transform.get()).is_some();
        let (method, shape) = match prop.deck().and_then(|id| Some((id, world.get::<Deck>(id)?))) {
            _ if has_own_drawing => (Method::General, BLANK_SHAPE),
            None => return (Methods::NONE, BLANK_SHAPE),
            Some((id, deck)) => {
                self.decks.watch(id, deck);
                let style = Style::with_own_deck(prop, deck);
                if deck.shape().is_only_sprites() {
                    let item = self.decks.item(world, (id, deck), prop.index(), self.shapes);
                    // Props near the view are drawn too, so a quad that reaches beyond its prop's bounds would show early.
                    let fits = item.bounds.is_some_and(|bounds| encloses(&prop.bounds(), &bounds));
                    (if fits { Method::Sprite(style) } else { Method::General }, item.shape)
                } else if deck.shape_as::<Mesh>().is_some() && deck::flip_scale(prop.index()) == glam::Vec2::ONE {
                    (Method::Mesh(style, id), BLANK_SHAPE)
                } else {
                    (Method::General, BLANK_SHAPE)
                }
            }
        };
        (self.methods.number(method, likely), if prop.is_drawn() { shape } else { BLANK_SHAPE })
    }
}
