//! Reads accessors, of any type of component.

use gltf::accessor::sparse::IndexType;
use gltf::accessor::{DataType, Item, Iter};
use gltf::json::Index;
use gltf::{Accessor, Document, buffer};

use super::buffers::Buffers;
use crate::check::within;
use crate::limits::Budget;

pub(super) type AccessorIndex = Index<gltf::json::Accessor>;

/// An element of any length. The crate reads only arrays of two, three and four.
struct Element<T, const N: usize>([T; N]);

impl<T: Item + Copy, const N: usize> Item for Element<T, N> {
    fn from_slice(bytes: &[u8]) -> Self {
        Self(std::array::from_fn(|axis| T::from_slice(&bytes[axis * size_of::<T>()..])))
    }

    fn zero() -> Self {
        Self([T::zero(); N])
    }
}

pub(super) struct Accessors<'a> {
    pub(super) document: &'a Document,
    pub(super) buffers: &'a Buffers<'a>,
    pub(super) budget: Budget,
}

impl<'a> Accessors<'a> {
    fn get(&self, index: AccessorIndex) -> Accessor<'a> {
        self.document.accessors().nth(index.value()).expect("the document has been validated")
    }

    /// Returns how many numbers each element has.
    pub(super) fn width(&self, index: AccessorIndex) -> usize {
        self.get(index).dimensions().multiplicity()
    }

    /// Any number that is not finite is an error.
    pub(super) fn finite<const N: usize>(&mut self, index: AccessorIndex) -> Result<Vec<[f32; N]>, String> {
        let elements = self.floats(index)?;
        let is_finite = elements.as_flattened().iter().all(|number| number.is_finite());
        ensure!(is_finite, "accessors[{index}] has a number that is not finite");
        Ok(elements)
    }

    pub(super) fn floats<const N: usize>(&mut self, index: AccessorIndex) -> Result<Vec<[f32; N]>, String> {
        let accessor = self.get(index);
        let scaled = |largest: f32| {
            let is_normalized = accessor.normalized();
            move |number: f32| if is_normalized { (number / largest).max(-1.0) } else { number }
        };
        let [i8s, u8s, i16s, u16s] = [127.0, 255.0, 32767.0, 65535.0].map(scaled);
        let elements = match accessor.data_type() {
            DataType::F32 => self.read(accessor, |number: f32| number),
            DataType::I8 => self.read(accessor, |number: i8| i8s(number.into())),
            DataType::U8 => self.read(accessor, |number: u8| u8s(number.into())),
            DataType::I16 => self.read(accessor, |number: i16| i16s(number.into())),
            DataType::U16 => self.read(accessor, |number: u16| u16s(number.into())),
            DataType::U32 => Err("only indices may be integers of 32 bits".into()),
        };
        elements.map_err(within("accessors", index.value()))
    }

    pub(super) fn integers<const N: usize>(&mut self, index: AccessorIndex) -> Result<Vec<[u32; N]>, String> {
        let accessor = self.get(index);
        let elements = match accessor.data_type() {
            DataType::U8 => self.read(accessor, |number: u8| u32::from(number)),
            DataType::U16 => self.read(accessor, |number: u16| u32::from(number)),
            DataType::U32 => self.read(accessor, |number: u32| number),
            _ => Err("it should have unsigned integers".into()),
        };
        elements.map_err(within("accessors", index.value()))
    }

    fn read<T: Item + Copy, U: Copy + Default, const N: usize>(
        &mut self,
        accessor: Accessor,
        convert: impl Fn(T) -> U,
    ) -> Result<Vec<[U; N]>, String> {
        self.check(&accessor, N)?;
        self.budget.spend::<[U; N]>(accessor.count())?;
        if accessor.view().is_none() && accessor.sparse().is_none() {
            return Ok(vec![[U::default(); N]; accessor.count()]);
        }
        let buffers = self.buffers;
        let elements = Iter::<Element<T, N>>::new(accessor, |buffer: gltf::Buffer| buffers.get(buffer.index()));
        Ok(elements.ok_or("it has no data")?.map(|element| element.0.map(&convert)).collect())
    }

    fn check(&self, accessor: &Accessor, width: usize) -> Result<(), String> {
        let actual = accessor.dimensions().multiplicity();
        ensure!(actual == width, "its elements have {actual} numbers, and should have {width}");
        ensure!(accessor.count() > 0, "it is empty");
        if let Some(view) = accessor.view() {
            self.check_run(&view, accessor.offset(), accessor.count(), accessor.size())?;
        }
        let Some(sparse) = accessor.sparse() else { return Ok(()) };
        let (indices, values) = (sparse.indices(), sparse.values());
        self.check_run(&indices.view(), indices.offset(), sparse.count(), indices.index_type().size())?;
        self.check_run(&values.view(), values.offset(), sparse.count(), accessor.size())?;

        // The crate passes over a sparse index that is out of range or out of order.
        let (view, size) = (indices.view(), indices.index_type().size());
        let bytes = &self.buffers.view(self.document.as_json(), view.index())?[indices.offset()..];
        let mut least = 0;
        for element in bytes.chunks(view.stride().unwrap_or(size)).take(sparse.count()) {
            let index = match indices.index_type() {
                IndexType::U8 => usize::from(u8::from_slice(element)),
                IndexType::U16 => usize::from(u16::from_slice(element)),
                IndexType::U32 => u32::from_slice(element) as usize,
            };
            ensure!((least..accessor.count()).contains(&index), "its sparse index {index} is out of range or order");
            least = index + 1;
        }
        Ok(())
    }

    /// Checks that a view has `count` elements of `size` bytes, from `offset` on.
    fn check_run(&self, view: &buffer::View, offset: usize, count: usize, size: usize) -> Result<(), String> {
        let (length, stride) = (self.buffers.view(self.document.as_json(), view.index())?.len(), view.stride());
        let stride = stride.unwrap_or(size);
        ensure!(stride >= size, "its elements of {size} bytes are only {stride} apart");
        let last = count.checked_sub(1).ok_or("its sparse part is empty")?;
        let end = last.saturating_mul(stride).saturating_add(offset).saturating_add(size);
        ensure!(end <= length, "it reaches beyond bufferViews[{}]", view.index());
        Ok(())
    }
}
