//! How a prop's pixels combine with those behind them.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Factor {
    Zero,
    One,
    SourceColor,
    OneMinusSourceColor,
    SourceAlpha,
    OneMinusSourceAlpha,
    SourceAlphaSaturate,
    DestColor,
    OneMinusDestColor,
    DestAlpha,
    OneMinusDestAlpha,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Equation {
    Add,
    Subtract,
    ReverseSubtract,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Blend {
    pub source: Factor,
    pub dest: Factor,
    pub equation: Equation,
}

impl Blend {
    /// For premultiplied alpha.
    pub const NORMAL: Self = Self::sum(Factor::One, Factor::OneMinusSourceAlpha);
    pub const ADD: Self = Self::sum(Factor::SourceAlpha, Factor::One);
    pub const MULTIPLY: Self = Self::sum(Factor::DestColor, Factor::Zero);

    const fn sum(source: Factor, dest: Factor) -> Self {
        Self { source, dest, equation: Equation::Add }
    }
}

/// Which faces are not drawn. The front is the side from which the corners go anticlockwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cull {
    None,
    Back,
    Front,
    All,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DepthTest {
    /// Neither tests nor writes depth.
    Disabled,
    Never,
    Less,
    LessOrEqual,
    Equal,
    NotEqual,
    GreaterOrEqual,
    Greater,
    Always,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StencilMode {
    Off,
    /// Sets the stencil buffer to the value, and draws no colour.
    Write,
    /// Draws where the stencil buffer has the value.
    Inside,
    Outside,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stencil {
    pub mode: StencilMode,
    pub value: u8,
}

impl Stencil {
    pub const OFF: Self = Self { mode: StencilMode::Off, value: 0 };

    /// Returns `other` if this is off.
    pub fn or(self, other: Self) -> Self {
        if self.mode == StencilMode::Off { other } else { self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Material {
    pub blend: Blend,
    pub cull: Cull,
    pub depth_test: DepthTest,
    pub writes_depth: bool,
    pub stencil: Stencil,
}

impl Material {
    pub const DEFAULT: Self = Self {
        blend: Blend::NORMAL,
        cull: Cull::None,
        depth_test: DepthTest::Disabled,
        writes_depth: true,
        stencil: Stencil::OFF,
    };
}
