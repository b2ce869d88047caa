use glam::{Vec2, Vec4};
use moai_sim::{Held, Id, Part, World};

/// How a stretch of text looks. Text boxes are linked to their styles, and styles to their fonts.
#[derive(Debug)]
pub struct Style {
    font: Held,
    /// In pixels; 0 stands for the font's default.
    pub size: f32,
    /// Stretches the glyphs of that size.
    pub scale: f32,
    pub color: Vec4,
    /// For a variable font; 0 stands for the font's own.
    pub weight: u16,
    /// In pixels of the size; 0 for none.
    pub outline_width: f32,
    pub outline_color: Vec4,
    /// In pixels of the size, with y towards the next line; zero for none.
    pub shadow_offset: Vec2,
    pub shadow_color: Vec4,
}

impl Part for Style {}

impl Default for Style {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl Style {
    pub(crate) const DEFAULT: Self = Self {
        font: Held::NONE,
        size: 0.0,
        scale: 1.0,
        color: Vec4::ONE,
        weight: 0,
        outline_width: 0.0,
        outline_color: Vec4::W,
        shadow_offset: Vec2::ZERO,
        shadow_color: Vec4::W,
    };

    pub fn font(&self) -> Option<Id> {
        self.font.get()
    }

    pub fn set_font(world: &mut World, id: Id, font: Option<Id>) {
        let old = world.get::<Self>(id).and_then(Self::font);
        if old == font {
            return;
        }
        world.set_held(id, font, |style: &mut Self| &mut style.font);
        if let Some(old) = old {
            world.unlink_node(id, old);
        }
        if let Some(font) = font {
            world.link_node(id, font);
        }
    }
}
