//! The shaders that a game can ask for by name.

use super::{Input, Shader, Source, Uniform};

/// The vertex stage for a fragment stage that is loaded alone. Its varyings have the names that Moai's own shaders use.
pub const SPRITE_VERTEX_STAGE: &str = "attribute vec4 position; attribute vec2 uv; attribute vec4 color;
    varying vec2 uvVarying; varying vec4 colorVarying;
    void main() { gl_Position = position; uvVarying = uv; colorVarying = color; }";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Preset {
    Sprite,
    UntintedSprite,
    Font,
    Line,
    Mesh,
}

impl From<Preset> for Shader {
    fn from(preset: Preset) -> Self {
        let (position, tint) = match preset {
            Preset::Mesh => ("position * to_clip", "color * pen"),
            _ => ("position", "color"),
        };
        let pixel = match preset {
            Preset::Sprite | Preset::Mesh => "texture2D(picture, texel) * tint",
            Preset::UntintedSprite => "texture2D(picture, texel)",
            Preset::Font => "vec4(tint.rgb, tint.a * texture2D(picture, texel).a)",
            Preset::Line => "tint",
        };
        let attributes: &[&str] =
            if preset == Preset::Line { &["position", "color"] } else { &["position", "uv", "color"] };

        const VARYINGS: &str = "varying vec2 texel; varying vec4 tint;";
        let mut shader = Self::default();
        shader.edit_source(|source| {
            *source = Source {
                vertex: format!(
                    "attribute vec4 position; attribute vec2 uv; attribute vec4 color; {VARYINGS}
                    uniform mat4 to_clip; uniform vec4 pen;
                    void main() {{ gl_Position = {position}; texel = uv; tint = {tint}; }}"
                ),
                fragment: format!("uniform sampler2D picture; {VARYINGS} void main() {{ gl_FragColor = {pixel}; }}"),
                attributes: attributes.iter().map(|&name| name.into()).zip(0..).collect(),
                origin: String::new(),
            };
        });
        if preset == Preset::Mesh {
            let uniforms = [("to_clip", Input::WorldViewProjection), ("pen", Input::PenColor)];
            shader.slots_mut().extend(uniforms.map(|(name, input)| Some(Uniform { name: name.into(), input })));
        }
        shader
    }
}
