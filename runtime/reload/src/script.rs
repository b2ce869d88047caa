use crate::hooks::{Mark, Marks};
use crate::outline::{Outline, TOP_LEVEL};

/// One version of a Lua file.
pub struct Script {
    /// As messages give it.
    pub name: String,
    pub(crate) outline: Outline,
    /// One for each function of the outline.
    pub(crate) marks: Vec<Mark>,
}

impl Script {
    /// The source must be one that LuaJIT has compiled, which bounds its nesting. The error says what is not understood.
    pub fn parse(name: &str, source: &[u8], marks: &mut Marks) -> Result<Self, String> {
        let outline = Outline::of(source)?;
        Ok(Self { name: name.into(), marks: outline.functions.iter().map(|_| marks.fresh()).collect(), outline })
    }

    /// The mark of the top level, by which the file's runs are known.
    pub fn mark(&self) -> Mark {
        self.marks[TOP_LEVEL]
    }

    pub(crate) fn place(&self, line: usize) -> String {
        format!("{}:{line}", self.name)
    }

    pub(crate) fn describe_function(&self, index: usize) -> String {
        let function = &self.outline.functions[index];
        match &function.name {
            Some(name) => name.clone(),
            None if index == TOP_LEVEL => format!("the top level of {}", self.name),
            None => format!("the function at {}", self.place(function.line)),
        }
    }
}
