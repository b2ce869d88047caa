//! Models and their lights. These belong to `moai.model`, so they raise an error where other classes would warn.

pub(crate) mod anim;
mod choice;
pub(crate) mod instance;
pub(crate) mod light;
pub(crate) mod loading;
pub(crate) mod mesh;
pub(crate) mod model;
