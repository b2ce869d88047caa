//! Writes the reference and the annotations. `scripts/docs` runs it in the root of the repository.

use moai_script::reference;

fn main() -> std::io::Result<()> {
    std::fs::write("docs/lua-api.md", reference::markdown())?;
    std::fs::write("lua/annotations/moai.lua", reference::annotations())
}
