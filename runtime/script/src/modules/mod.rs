//! The `moai.*` modules, which are written in Lua and compiled when a script first requires them.
//!
//! To add `moai.NAME`, write `lua/moai/NAME.lua` and list it here. If it needs Rust, declare a hidden class in a file
//! here, which the Lua code finds as `private.NAMENative`.

mod audio;
mod desktop_services;
pub(crate) mod input;
mod lod;
mod model;
pub(crate) mod network;
mod online;
pub(crate) mod plain_data;
mod save;
mod save_folder;
mod stage;
mod test;
mod waiting;
pub(crate) mod window;

use moai_vm::BUILT_IN_PREFIX;

use crate::bind::prelude::*;

pub(crate) struct Module {
    /// Such as `moai.input`.
    pub(crate) name: &'static str,
    pub(crate) source: &'static str,
    /// The class of its Rust functions.
    pub(crate) native: Option<fn() -> &'static Class>,
    native_key: &'static str,
    /// Further files in `lua/NAME`, which the module runs with `private.runPart`.
    pub(crate) parts: &'static [BuiltIn],
}

impl Module {
    /// Returns the parts that declare classes for games to use.
    pub(crate) fn public_parts(&self) -> impl Iterator<Item = &BuiltIn> {
        self.parts.iter().filter(|part| part.source.contains("\n---@class moai."))
    }
}

macro_rules! modules {
    ($($name:literal $(=> $native:ty)? $(, parts [$($part:literal),*])?;)*) => {
        /// In the order of the reference, which is made from their annotations.
        pub(crate) const MODULES: &[Module] = &[$(Module {
            name: concat!("moai.", $name),
            source: include_str!(concat!("../../../../lua/moai/", $name, ".lua")),
            native: [$(<$native>::class as _)?].first().copied(),
            native_key: concat!($name, "Native"),
            parts: &built_in!($name: $($($part),*)?),
        }),*];
    };
}

modules! {
    "stage" => stage::Native, parts [
        "scenes.lua", "layers.lua", "props.lua", "sprites.lua", "shapes.lua", "labels.lua", "camera.lua", "maps.lua",
        "lights.lua", "display.lua", "transitions.lua", "options.lua", "map_props.lua", "collisions.lua"
    ];
    "ui", parts [
        "widget.lua", "menu.lua", "boxes.lua", "controls.lua", "rebind.lua", "field.lua", "list.lua", "theme.lua",
        "focus.lua", "router.lua"
    ];
    "input" => input::InputNative, parts ["actions.lua", "bindings.lua", "events.lua", "switches.lua"];
    "window" => window::WindowNative;
    "audio" => audio::Native;
    "net";
    "verbs";
    "rpc";
    "replication", parts ["entities.lua", "state.lua", "collections.lua", "types.lua", "replicas.lua", "rooms.lua"];
    "agones";
    "http" => online::http::HttpNative;
    "db" => online::db::DbNative, parts ["batches.lua"];
    "crypto" => online::crypto::CryptoNative;
    "ecs";
    "model" => model::Native;
    "lod" => lod::LodNative;
    "save" => save::SaveNative;
    "test" => test::TestNative;
    "graphviz";
}

pub(crate) fn install(cx: &mut Cx) -> Option<()> {
    MODULES.iter().try_for_each(|&Module { name, source, native, native_key, .. }| {
        cx.scope(|cx| {
            if let Some(class) = native {
                let functions = push_functions(cx, class());
                cx.set_private(Private::named(native_key), functions);
            }
            let chunk_name = format!("={BUILT_IN_PREFIX} {name}");
            let push_module = |cx: &mut Cx| _ = (cx.push(name), cx.push(source), cx.push(chunk_name));
            cx.call_private::<0>(Private::PRELOAD, push_module).map(drop)
        })
    })
}
