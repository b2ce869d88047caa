//! A table of saved settings. In one that is read, any field may be missing or of the wrong type.

use std::path::Path;

use moai_assets::Vfs;

use crate::classes::prelude::*;

#[derive(Clone, Copy)]
pub(crate) struct Fields(pub(crate) Local);

impl Fields {
    pub(super) fn new(cx: &mut Cx) -> Self {
        Self(cx.new_table())
    }

    pub(super) fn set_floats<const N: usize>(self, cx: &mut Cx, names: [&str; N], values: [f32; N]) {
        names.into_iter().zip(values).for_each(|(name, value)| cx.set(self.0, name, value));
    }

    pub(super) fn text(self, cx: &mut Cx, name: &str) -> Option<String> {
        cx.with_field(self.0, name, |cx, value| cx.text(value)).filter(|text| !text.is_empty())
    }

    /// The low 32 bits, since Moai may have written the number as signed, or as a 64-bit address.
    pub(super) fn whole(self, cx: &mut Cx, name: &str) -> Option<u32> {
        cx.with_field(self.0, name, |cx, value| cx.number(value)).map(|number| number as i64 as u32)
    }

    pub(super) fn floats<const N: usize>(self, cx: &mut Cx, names: [&str; N], defaults: [f32; N]) -> [f32; N] {
        std::array::from_fn(|index| {
            cx.with_field(self.0, names[index], |cx, value| cx.number(value))
                .map_or(defaults[index], |number| number as f32)
        })
    }

    /// Reads each table that a field has under a number, in the order of those numbers.
    pub(super) fn each<T>(
        self,
        cx: &mut Cx,
        name: &str,
        mut read: impl FnMut(&mut Cx, f64, Self) -> Option<T>,
    ) -> Vec<T> {
        let mut items = Vec::new();
        cx.with_field(self.0, name, |cx, table| {
            cx.for_each_pair(table, |cx, key, value| {
                items.extend(cx.number(key).and_then(|key| Some((key, read(cx, key, Self(value))?))));
            });
        });
        items.sort_by(|a, b| a.0.total_cmp(&b.0));
        items.into_iter().map(|(_, item)| item).collect()
    }
}

/// Returns a path that still leads to the file when the game's folder has moved.
pub(super) fn portable_path(vfs: &Vfs, path: &Path) -> String {
    moai_assets::path_text(&vfs.relative(path))
}
