//! Collects the results of a batch, within the limit on their size.

use std::collections::HashSet;

use moai_online::describe_size;
use moai_online::sql::{MAX_RESULT_BYTES, Rows, Value};

#[derive(Default)]
pub(super) struct Results {
    pub(super) rows: Rows,
    size: usize,
}

impl Results {
    /// A row becomes a table, in which one of two columns with the same name would be lost.
    pub(super) fn set_columns<'a>(&mut self, names: impl Iterator<Item = &'a str>) -> Result<(), String> {
        self.rows.columns = names.map(String::from).collect();
        let mut seen = HashSet::new();
        let repeated = self.rows.columns.iter().find(|name| !seen.insert(*name));
        repeated.map_or(Ok(()), |name| Err(format!("two columns are called '{name}'; rename one with 'as'")))
    }

    pub(super) fn push(&mut self, value: Value) -> Result<(), String> {
        self.size += value.size();
        self.rows.values.push(value);
        if self.is_too_large() {
            return Err(format!("the rows take over {}; ask for fewer", describe_size(MAX_RESULT_BYTES as u64)));
        }
        Ok(())
    }

    pub(super) fn is_too_large(&self) -> bool {
        self.size > MAX_RESULT_BYTES
    }
}

pub(super) fn check_parameter_count(wanted: usize, given: usize) -> Result<(), String> {
    if wanted == given { Ok(()) } else { Err(format!("the statement has {wanted} parameters, but got {given} values")) }
}

pub(super) fn timed_out(limit: std::time::Duration) -> String {
    format!("the statement has timed out after {} s", limit.as_secs_f64())
}
