//! Reads and checks the arguments of `MOAIShader:set`.

use glam::Mat4;
use moai_render::shader::{Declaration, Setting};
use moai_sim::scene::Color;

use crate::classes::prelude::*;

/// More than any GPU has room for.
const MAX_VALUES: usize = 1 << 16;
/// An array of matrices that are lists of columns.
const MAX_DEPTH: usize = 3;

/// Returns what the arguments from `position` on set a uniform to, or the reason why they cannot.
pub(super) fn read_setting(cx: &mut Cx, shader: Obj<Shader>, name: &str, position: i32) -> Result<Setting, String> {
    let (root, member) = name.split_at(name.find(['[', '.']).unwrap_or(name.len()));
    let declarations = cx[shader].program().declarations();
    let Some(declaration) = declarations.iter().find(|declaration| declaration.name == root).cloned() else {
        let names: Vec<_> = declarations.iter().map(|declaration| &*declaration.name).collect();
        return Err(match names[..] {
            _ if !cx[shader].is_loaded() => format!("cannot set '{name}': the shader has not been loaded"),
            [] => format!("the shader has no uniform called '{root}', nor any other"),
            _ => format!("the shader has no uniform called '{root}'; it has: {}", names.join(", ")),
        });
    };
    let mut setting = Setting::default();
    for position in position..=cx.argument_count() {
        add_value(cx, &mut setting, &declaration, Local::argument(position), 0)
            .map_err(|what| format!("cannot set '{name}' to {what}"))?;
    }
    check(&declaration, member, &setting).map(|()| setting).map_err(|rule| format!("'{name}' {rule}"))
}

/// The error describes the value.
fn add_value(
    cx: &mut Cx,
    setting: &mut Setting,
    uniform: &Declaration,
    value: Local,
    depth: usize,
) -> Result<(), &'static str> {
    if setting.numbers.len() + setting.textures.len() > MAX_VALUES {
        return Err("so many values");
    }
    match (cx.kind(value), cx.id(value)) {
        (Kind::Number, _) => setting.numbers.extend(cx.number(value).map(|number| number as f32)),
        (Kind::Boolean, _) => setting.numbers.extend(cx.boolean(value).map(f32::from)),
        (Kind::Table, _) if depth == MAX_DEPTH => return Err("tables that are nested so deeply"),
        (Kind::Table, _) if cx.length(value) == 0 && uniform.length.is_none() => {
            return Err("a table that is not a list");
        }
        (Kind::Table, _) => {
            for number in 1..=cx.length(value) {
                cx.with_field(value, number, |cx, item| add_value(cx, setting, uniform, item, depth + 1))?;
            }
        }
        (_, Some(id)) if cx.world.get::<Texture>(id).is_some() => setting.textures.push(id),
        (_, Some(id)) if uniform.kind == "mat4" && cx.world.get::<Transform>(id).is_some() => {
            moai_sim::force_update(&mut Callbacks(cx), id);
            setting.numbers.extend(Mat4::from(cx.world.transforms[id].world).to_cols_array());
        }
        (_, Some(id)) if uniform.kind == "vec4" && cx.world.get::<Color>(id).is_some() => {
            moai_sim::force_update(&mut Callbacks(cx), id);
            setting.numbers.extend(cx.world.colors[id].combined.to_array());
        }
        (Kind::Nil, _) => return Err("nil"),
        _ => return Err("that: it takes numbers, booleans, textures and lists of those"),
    }
    Ok(())
}

/// `member` is what follows the uniform's name, such as `[2]`. Only the GPU knows the members of a struct.
fn check(uniform: &Declaration, member: &str, Setting { numbers, textures }: &Setting) -> Result<(), String> {
    let (count, others, each) = match uniform.components() {
        Some(components) => (numbers.len(), textures.len(), components),
        None if uniform.is_sampler() => (textures.len(), numbers.len(), 1),
        None if numbers.is_empty() && textures.is_empty() => return Err("needs a value".into()),
        None => return Ok(()),
    };
    let most = uniform.length.map_or(1, |length| length.unwrap_or(usize::MAX));
    let index = member.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')?.parse::<usize>().ok());
    let is_element = |index| uniform.length.is_some() && index < most && member == format!("[{index}]");
    if !member.is_empty() && !index.is_some_and(is_element) {
        return Err("is not an element of the uniform; elements count from 0".into());
    }
    let most = if member.is_empty() { most } else { 1 };
    if others == 0 && (count > 0 || most > 1) && count.is_multiple_of(each) && count / each <= most {
        return Ok(());
    }
    let takes = match each {
        _ if uniform.is_sampler() => "a texture".into(),
        1 => "a number".into(),
        _ => format!("{each} numbers"),
    };
    Err(match (most, &uniform.kind) {
        (1, kind) => format!("is a {kind}, which takes {takes}"),
        (usize::MAX, kind) => format!("is an array of {kind}, which takes {takes} for each element"),
        (_, kind) => format!("is an array of {most} {kind}, which takes {takes} for each element"),
    })
}
