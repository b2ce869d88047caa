//! Tables of named options, such as `{ volume = 0.5, loop = true }`. A bad option raises an error.

use super::*;

pub(crate) struct OptionTable(Option<Local>);

impl OptionTable {
    /// Fails for a value that is neither nil nor a table, and for a key that is not one of `names`.
    pub(crate) fn new(cx: &mut Cx, value: Local, names: &[&str]) -> Fallible<Self> {
        match cx.kind(value) {
            Kind::Nil => return Ok(Self(None)),
            Kind::Table => {}
            _ => return Err(Fault::Error("the options should be a table".into())),
        }
        let mut unknown = None;
        cx.for_each_pair(value, |cx, key, _| {
            let name = match cx.kind(key) {
                Kind::String => cx.text(key),
                _ => cx.number(key).map(|number| number.to_string()),
            };
            let name = name.unwrap_or_else(|| "?".into());
            unknown = unknown.take().or((!names.contains(&name.as_str())).then_some(name));
        });
        let complain = |name| Fault::Error(format!("there is no option '{name}'; there are: {}", names.join(", ")));
        unknown.map_or(Ok(Self(Some(value))), |name| Err(complain(name)))
    }

    /// Returns an option, or `None` if it is nil. `read` returns `None` for a value that is not what is `expected`.
    pub(crate) fn get<T>(
        &self,
        cx: &mut Cx,
        name: &str,
        expected: &str,
        read: impl FnOnce(&mut Cx, Local) -> Option<T>,
    ) -> Fallible<Option<T>> {
        let Some(value) = self.0.map(|table| cx.get(table, name)).filter(|&value| cx.kind(value) != Kind::Nil) else {
            return Ok(None);
        };
        read(cx, value).map(Some).ok_or_else(|| Fault::Error(format!("the option '{name}' should be {expected}")))
    }

    pub(crate) fn number(&self, cx: &mut Cx, name: &str) -> Fallible<Option<f64>> {
        self.get(cx, name, "a number", |cx, value| cx.number(value).filter(|number| number.is_finite()))
    }

    pub(crate) fn float(&self, cx: &mut Cx, name: &str) -> Fallible<Option<f32>> {
        Ok(self.number(cx, name)?.map(|number| number as f32))
    }

    pub(crate) fn boolean(&self, cx: &mut Cx, name: &str) -> Fallible<Option<bool>> {
        self.get(cx, name, "a boolean", |cx, value| cx.boolean(value))
    }
}
