//! A game's own GPU programs, and the values that they are given.

mod declarations;
mod presets;

use std::any::Any;
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use glam::{Affine3A, Vec4};
use moai_sim::graph::attr::group;
use moai_sim::graph::{Attr, NodePart, Value};
use moai_sim::{Id, Part};

pub use self::declarations::{Declaration, tokens};
pub use self::presets::{Preset, SPRITE_VERTEX_STAGE};
use crate::texture::BoundTexture;

/// Two stages in GLSL ES 1.00.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Source {
    pub vertex: String,
    pub fragment: String,
    /// The name of each vertex attribute, and its place in a vertex format, from 0.
    pub attributes: Vec<(String, usize)>,
    /// The script's line that loaded it, for messages.
    pub origin: String,
}

/// A source and what a backend has made of it, which is freed with this.
#[derive(Debug, Default)]
pub struct Program {
    pub source: Source,
    pub on_gpu: OnceCell<Box<dyn Any>>,
    declarations: OnceCell<Vec<Declaration>>,
}

impl Program {
    fn new(source: Source) -> Rc<Self> {
        Rc::new(Self { source, ..Self::default() })
    }

    /// The uniforms of both stages.
    pub fn declarations(&self) -> &[Declaration] {
        let Source { vertex, fragment, .. } = &self.source;
        self.declarations
            .get_or_init(|| [vertex, fragment].into_iter().flat_map(|stage| declarations::uniforms(stage)).collect())
    }
}

/// Compiles a program at once, or says what is wrong with it.
pub type Compiler = Box<dyn Fn(&Program) -> Result<(), String>>;

/// What a uniform is set to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    /// It becomes whatever the program declares: a float, an int, a bool, or a sampler's texture unit, from 1.
    Number(f32),
    Color(Vec4),
    Transform(Affine3A),
    PenColor,
    World,
    WorldView,
    ViewProjection,
    WorldViewProjection,
}

impl Input {
    /// Whether each prop has its own value.
    pub fn is_per_prop(self) -> bool {
        matches!(self, Self::PenColor | Self::World | Self::WorldView | Self::WorldViewProjection)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Uniform {
    pub name: Rc<str>,
    pub input: Input,
}

/// What a script has set a uniform to, by its name. An array has the values of all its elements in a row.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Setting {
    pub numbers: Vec<f32>,
    /// The shader's object retains these.
    pub textures: Vec<Id>,
}

/// As a node, a shader has its uniforms as attributes, from 1. A clone is a cheap snapshot of their values.
#[derive(Clone, Debug, Default)]
pub struct Shader {
    program: Rc<Program>,
    uniforms: Rc<Vec<Option<Uniform>>>,
    settings: Rc<BTreeMap<Rc<str>, Rc<Setting>>>,
}

impl PartialEq for Shader {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.program, &other.program)
            && Rc::ptr_eq(&self.uniforms, &other.uniforms)
            && Rc::ptr_eq(&self.settings, &other.settings)
    }
}

impl Shader {
    pub fn program(&self) -> &Program {
        &self.program
    }

    pub fn is_loaded(&self) -> bool {
        !(self.program.source.vertex.is_empty() && self.program.source.fragment.is_empty())
    }

    /// The program is compiled again if `edit` changes anything.
    pub fn edit_source(&mut self, edit: impl FnOnce(&mut Source)) {
        let mut source = self.program.source.clone();
        edit(&mut source);
        if source != self.program.source {
            self.program = Program::new(source);
        }
    }

    pub fn uniforms(&self) -> impl Iterator<Item = &Uniform> {
        self.uniforms.iter().flatten()
    }

    /// What the uniform of this name is set to. If it was declared twice, the later slot counts.
    pub fn input(&self, name: &str) -> Option<Input> {
        self.uniforms.iter().flatten().rfind(|uniform| *uniform.name == *name).map(|uniform| uniform.input)
    }

    /// Sets a uniform, or an element of one such as `lights[2]`. Returns the textures that are no longer set.
    pub fn set(&mut self, name: &str, setting: Setting) -> Vec<Id> {
        let (settings, mut released) = (Rc::make_mut(&mut self.settings), Vec::new());
        settings.retain(|old, setting| {
            let is_replaced = old.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('['));
            released.extend(setting.textures.iter().filter(|_| is_replaced));
            !is_replaced
        });
        settings.insert(name.into(), Rc::new(setting));
        released
    }

    /// Returns the setting that has a uniform or an element of one, and which of the setting's elements that is.
    pub fn setting(&self, name: &str) -> Option<(&Setting, usize)> {
        let in_array = || {
            let (array, index) = name.strip_suffix(']')?.rsplit_once('[')?;
            Some((&**self.settings.get(array)?, index.parse().ok()?))
        };
        self.settings.get(name).map(|setting| (&**setting, 0)).or_else(in_array)
    }

    pub(crate) fn textures(&self) -> impl Iterator<Item = Id> {
        self.settings.values().flat_map(|setting| setting.textures.iter().copied())
    }

    /// Returns the reserved uniform slots, declared or not.
    pub fn slots_mut(&mut self) -> &mut Vec<Option<Uniform>> {
        Rc::make_mut(&mut self.uniforms)
    }

    pub(crate) fn evict(&mut self) {
        self.program = Program::new(self.program.source.clone());
    }

    fn slot_of(&self, attr: Attr) -> Option<usize> {
        attr.index().checked_sub(1).filter(|&slot| attr.group() == group::NUMBERED && slot < self.uniforms.len())
    }
}

impl Part for Shader {}

impl NodePart for Shader {
    fn attr(&self, attr: Attr) -> Option<Value> {
        Some(match self.uniforms[self.slot_of(attr)?].as_ref().map(|uniform| uniform.input) {
            Some(Input::Number(number)) => Value::Number(number),
            Some(Input::Color(color)) => Value::Color(color),
            Some(Input::Transform(matrix)) => Value::Matrix(matrix),
            _ => Value::Number(0.0),
        })
    }

    fn set_attr(&mut self, attr: Attr, value: Value) {
        let Some(uniform) = self.slot_of(attr).and_then(|slot| self.slots_mut()[slot].as_mut()) else { return };
        match (&mut uniform.input, value) {
            (Input::Number(old), Value::Number(new)) => *old = new,
            (Input::Color(old), Value::Color(new)) => *old = new,
            (Input::Transform(old), Value::Matrix(new)) => *old = new,
            _ => {}
        }
    }
}

/// A shader as one prop uses it. What the shader does not ask for is left neutral, so that props can share a
/// draw call.
#[derive(Clone, Debug, PartialEq)]
pub struct Shading {
    pub(crate) shader: Shader,
    pub(crate) model: Affine3A,
    pub(crate) color: Vec4,
    /// The textures that its uniforms are set to.
    pub textures: Vec<(Id, Option<BoundTexture>)>,
}

impl Shading {
    pub(crate) fn new(shader: &Shader, model: &Affine3A, color: Vec4) -> Self {
        let (model, color) = Self::asked_for(shader, model, color);
        Self { shader: shader.clone(), model, color, textures: Vec::new() }
    }

    /// Whether sprites with different transforms and colours can share it.
    pub(crate) fn is_shared(&self) -> bool {
        !self.shader.uniforms().any(|uniform| uniform.input.is_per_prop())
    }

    /// The same shader with another matrix and colour, unless it would see no difference.
    pub(crate) fn changed_by(&self, model: &Affine3A, color: Vec4) -> Option<Self> {
        let (model, color) = Self::asked_for(&self.shader, model, color);
        (model != self.model || color != self.color).then(|| Self { model, color, ..self.clone() })
    }

    fn asked_for(shader: &Shader, model: &Affine3A, color: Vec4) -> (Affine3A, Vec4) {
        let mut values = (Affine3A::IDENTITY, Vec4::ONE);
        for uniform in shader.uniforms() {
            match uniform.input {
                Input::World | Input::WorldView | Input::WorldViewProjection => values.0 = *model,
                Input::PenColor => values.1 = color,
                _ => {}
            }
        }
        values
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn props_can_share_a_shader_unless_it_reads_what_differs_between_them() {
        let differs = |preset: Preset| {
            Shading::new(&preset.into(), &Affine3A::IDENTITY, Vec4::ONE).changed_by(&Affine3A::ZERO, Vec4::W).is_some()
        };
        assert!(!differs(Preset::Sprite) && differs(Preset::Mesh));
    }
}
