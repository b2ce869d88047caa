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
pub struct Material {
    pub blend: Blend,
    pub cull: Cull,
    pub depth_test: DepthTest,
    pub writes_depth: bool,
}

impl Material {
    pub const DEFAULT: Self =
        Self { blend: Blend::NORMAL, cull: Cull::None, depth_test: DepthTest::Disabled, writes_depth: true };
}
