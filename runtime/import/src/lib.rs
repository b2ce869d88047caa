//! Reads the files of Tiled, Aseprite and TexturePacker. Nothing here knows of Lua.
//!
//! All coordinates are in pixels, with y down. An error is a sentence that names the file and the place in it.

pub mod atlas;
mod sheet;
pub mod tiled;

/// Returns the bytes of a file, or the reason why there are none.
pub type ReadFile<'a> = &'a mut dyn FnMut(&str) -> Result<Vec<u8>, String>;

/// Returns the path of a file that another file names. Tools on Windows may write backslashes.
fn path_beside(file: &str, name: &str) -> String {
    let (file, name) = (file.replace('\\', "/"), name.replace('\\', "/"));
    let is_absolute = name.starts_with('/') || name.get(1..2) == Some(":");
    let mut parts: Vec<_> = file.split('/').filter(|_| !is_absolute).collect();
    parts.pop();
    for part in name.split('/') {
        match (part, parts.last()) {
            (".", _) => {}
            ("..", Some(&last)) if !matches!(last, "" | "." | "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// Whether a version such as `1.10` is one of the first major version, which is all that these tools have had.
fn is_known_version(version: &str) -> bool {
    matches!(version.split(['.', '-']).next(), Some("0" | "1"))
}

#[cfg(test)]
mod tests {
    use super::path_beside;

    #[test]
    fn a_name_is_relative_to_the_file_that_has_it() {
        assert_eq!(path_beside("cave.tmx", "tiles.png"), "tiles.png");
        assert_eq!(path_beside("maps/one/cave.tmx", "..\\..\\art\\.\\tiles.png"), "art/tiles.png");
        assert_eq!(path_beside("./cave.tmx", "../tiles.png"), "./../tiles.png");
        assert_eq!(path_beside("maps/cave.tmx", "/art/tiles.png"), "/art/tiles.png");
    }
}
