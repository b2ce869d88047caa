//! Objects as parameters and results.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use moai_sim::{Id, Part, World};
use moai_vm::expectation;

use super::*;
use crate::context::collector::{construct, create_object, id_in_use};

/// A part that marks a Lua class.
pub(crate) trait Named: Part {
    const CLASS_NAME: &'static str;
}

/// An object that has the part `P`, which `cx[object]` and `world[object]` reach.
pub(crate) struct Obj<P> {
    pub(crate) id: Id,
    part: PhantomData<P>,
}

impl<P> Clone for Obj<P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P> Copy for Obj<P> {}

impl<P: Part> Obj<P> {
    #[inline]
    pub(crate) fn of(world: &World, id: Id) -> Option<Self> {
        world.get::<P>(id).map(|_| Self { id, part: PhantomData })
    }

    /// Like [`of`](Self::of), for an ID that may be missing.
    pub(crate) fn find(world: &World, id: Option<Id>) -> Option<Self> {
        Self::of(world, id?)
    }
}

impl<P> From<Obj<P>> for Id {
    fn from(object: Obj<P>) -> Self {
        object.id
    }
}

const GONE: &str = "an object that is in use keeps its parts";

impl<P: Part> Index<Obj<P>> for World {
    type Output = P;

    #[inline]
    fn index(&self, object: Obj<P>) -> &P {
        self.get(object.id).expect(GONE)
    }
}

impl<P: Part> IndexMut<Obj<P>> for World {
    #[inline]
    fn index_mut(&mut self, object: Obj<P>) -> &mut P {
        self.get_mut(object.id).expect(GONE)
    }
}

impl<P: Part> Index<Obj<P>> for Cx {
    type Output = P;

    fn index(&self, object: Obj<P>) -> &P {
        &self.world[object]
    }
}

impl<P: Part> IndexMut<Obj<P>> for Cx {
    fn index_mut(&mut self, object: Obj<P>) -> &mut P {
        &mut self.world[object]
    }
}

impl<P: Named> Described<State> for Obj<P> {
    const TYPE: Type = Type::Value(P::CLASS_NAME);
}

impl<P: Named> Arg<State> for Obj<P> {
    const IS_FAST_RECEIVER: bool = true;

    #[inline]
    fn of_receiver(state: &State, id: Id) -> Option<Self> {
        Self::of(&state.world, id)
    }

    #[inline]
    fn read(cx: &mut Cx, position: i32) -> Result<Self, Mismatch> {
        let object = id_in_use(cx, Local::argument(position)).and_then(|id| Self::of(&cx.world, id));
        object.ok_or_else(|| Mismatch::new(position, expectation(Self::TYPE)))
    }
}

impl<P: Named> Results<State> for Obj<P> {
    fn push(self, cx: &mut Cx) -> Fallible<Outcome> {
        cx.push(self.id);
        Ok(Outcome::Return(1))
    }
}

/// An object of any class.
#[derive(Clone, Copy)]
pub(crate) struct AnyObject {
    pub(crate) id: Id,
    pub(crate) value: Local,
}

lua_type!(AnyObject = "MOAILuaObject");

impl Arg<State> for AnyObject {
    fn read(cx: &mut Cx, position: i32) -> Result<Self, Mismatch> {
        let value = Local::argument(position);
        let id = id_in_use(cx, value).filter(|&id| cx.world.contains(id));
        id.map(|id| Self { id, value }).ok_or_else(|| Mismatch::new(position, "a Moai object"))
    }
}

/// An object of the class `C` that this call has made. The stack keeps it alive until the call ends.
pub(crate) struct New<C> {
    pub(crate) id: Id,
    value: Local,
    class: PhantomData<C>,
}

impl<C: Declared<State>> Described<State> for New<C> {
    const TYPE: Type = Type::Value(C::NAME);
}

impl<C: Declared<State>> Results<State> for New<C> {
    fn push(self, cx: &mut Cx) -> Fallible<Outcome> {
        self.value.push(cx)
    }
}

/// Makes an object with no parts.
pub(crate) fn create_bare<C: Declared<State>>(cx: &mut Cx) -> New<C> {
    let (id, value) = create_object(cx, C::class());
    New { id, value, class: PhantomData }
}

/// Makes an object as `C.new()` does.
pub(crate) fn create<C: Declared<State>>(cx: &mut Cx) -> New<C> {
    let (id, value) = construct(cx, C::class());
    New { id, value, class: PhantomData }
}

/// Makes an object that lives as long as the runtime.
pub(crate) fn create_permanent<C: Declared<State>>(cx: &mut Cx) -> Id {
    let (id, anchor) = (create::<C>(cx).id, cx.singletons.anchor);
    cx.world.retain(anchor, [id]);
    id
}

/// Pushes the table of a class's methods.
pub(crate) fn interface_of<C: Declared<State>>(cx: &mut Cx) -> Option<Local> {
    let class = cx.private(Private::named(C::NAME));
    let getter = cx.get(class, "getInterfaceTable");
    cx.call(getter, |_| {}).map(|[interface]| interface)
}

/// Makes a class's functions methods of its instances too.
pub(crate) fn add_functions_as_methods<C: Declared<State>>(cx: &mut Cx) {
    let Some(interface) = interface_of::<C>(cx) else { return };
    let class = cx.private(Private::named(C::NAME));
    for function in C::class().functions.iter().filter(|function| !function.is_method) {
        cx.with_field(class, function.name, |cx, closure| cx.set(interface, function.name, closure));
    }
}
