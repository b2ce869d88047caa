//! The names of models, and of the files that they refer to.

pub fn is_model_name(name: &str) -> bool {
    let extension = name.rsplit_once('.').unwrap_or_default().1;
    ["glb", "gltf"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// Returns the path of a file that a model names. It must lie in the game's folder, to which `model` is relative. A
/// model that is itself outside that folder can reach only what is in or below its own.
pub fn path_beside(model: &str, reference: &str) -> Result<String, String> {
    let is_absolute = |path: &str| path.starts_with('/') || path.contains(':');
    let outside = || format!("it refers to '{reference}', which is outside the game's folder");
    let (model, wanted) = (model.replace('\\', "/"), reference.replace('\\', "/"));
    if is_absolute(&wanted) || wanted.contains('\0') {
        return Err(outside());
    }
    let mut parts: Vec<_> = model.split('/').collect();
    parts.pop();
    let is_outside = is_absolute(&model) || parts.contains(&"..");
    parts.retain(|&part| is_outside || !matches!(part, "" | "."));
    let floor = if is_outside { parts.len() } else { 0 };
    for part in wanted.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.len() > floor => _ = parts.pop(),
            // Windows drops the dots and spaces at the end of a name.
            _ if part.trim_end_matches(['.', ' ']).is_empty() => return Err(outside()),
            _ => parts.push(part),
        }
    }
    Ok(parts.join("/"))
}

#[cfg(test)]
mod tests {
    use super::path_beside;

    #[test]
    fn a_reference_is_relative_to_its_model() {
        assert_eq!(path_beside("a.gltf", "./a.bin").unwrap(), "a.bin");
        assert_eq!(path_beside("./models/a.gltf", "..\\art/a.png").unwrap(), "art/a.png");
        assert_eq!(path_beside("/mods/a.gltf", "b/../a.bin").unwrap(), "/mods/a.bin");
    }

    #[test]
    fn no_reference_leaves_the_folder() {
        for reference in ["../../a", "b/../../../a", "/a", "\\\\host\\a", "C:a", "file:///a", ".. /a", "a\0"] {
            assert!(path_beside("./models//a.gltf", reference).is_err(), "{reference}");
        }
        for model in ["a.gltf", "/mods/a.gltf", "../mods/a.gltf", "C:\\mods\\a.gltf"] {
            assert!(path_beside(model, "../a.bin").is_err(), "{model}");
        }
    }
}
