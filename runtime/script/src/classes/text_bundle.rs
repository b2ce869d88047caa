use moai_text::Bundle;

use super::image::cannot_load;
use super::object::MOAILuaObject;
use crate::bind::prelude::*;

/// Translations from a gettext `.mo` file.
#[class(extends(MOAILuaObject), part = Bundle)]
impl MOAITextBundle {
    fn new(world: &mut World, id: Id) {
        world.add(id, Bundle::default());
    }

    /// Takes the translations of a file in place of any before. If that fails, the bundle is left empty.
    #[returns(loaded)]
    fn load(cx: &mut Cx, this: Obj<Bundle>, path: String) -> Fallible<bool> {
        let bundle = cx.read_file(&path).and_then(|bytes| Bundle::parse(bytes).map_err(|cause| cannot_load(&path, &cause)));
        let bundle = cx.tolerate(bundle)?;
        let loaded = bundle.is_some();
        cx[this] = bundle.unwrap_or_default();
        Ok(loaded)
    }

    /// Returns the translation, or the key itself if there is none.
    #[returns(text, found)]
    fn lookup(world: &mut World, this: Obj<Bundle>, key: Bytes) -> (Bytes, bool) {
        world[this].translation(&key.0).map_or((key, false), |text| (Bytes(text.to_vec()), true))
    }
}
