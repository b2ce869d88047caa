//! The README and the pages under `docs` tell the truth: their code runs, and what they name exists.

mod code;
mod markdown;
mod names;
mod reference;
#[path = "../support/mod.rs"]
mod support;
