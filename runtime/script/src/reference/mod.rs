//! The reference and the LuaLS annotations, made from the declarations of the classes.

mod annotations;
mod markdown;
mod modules;
mod signature;

pub use annotations::annotations;
pub use markdown::markdown;

/// The files of a LuaLS library that describes all of the runtime, by name. A module's source is its description.
pub fn library() -> impl Iterator<Item = (String, String)> {
    let modules = crate::modules::MODULES.iter();
    let modules = modules.flat_map(|module| {
        let path = module.name.replace('.', "/");
        let own = (format!("{path}.lua"), module.source.to_owned());
        module.public_parts().map(move |part| (format!("{path}/{}", part.name), part.source.to_owned())).chain([own])
    });
    modules.chain([("classes.lua".into(), annotations())])
}
