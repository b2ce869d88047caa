//! What `moai.model` needs from Rust.

use moai_model::data::{Light, LightKind};
use moai_model::scene::Asset;

use crate::bind::prelude::*;
use crate::classes::models::light::{MOAILight, check_range, set_casts_shadows};
use crate::classes::models::loading::{self, ModelFile};
use crate::classes::models::model::MOAIModel;

const KINDS: [(&str, LightKind, &[&str]); 4] = [
    ("sun", LightKind::Sun, &["color", "intensity", "range", "shadows"]),
    ("point", LightKind::Point, &["color", "intensity", "range"]),
    ("spot", LightKind::Spot, &["color", "intensity", "range", "innerAngle", "outerAngle"]),
    ("ambient", LightKind::Ambient, &["color", "intensity"]),
];

fn read_color(cx: &mut Cx, list: Local) -> Option<Vec3> {
    if cx.kind(list) != Kind::Table {
        return None;
    }
    let [r, g, b] = [1, 2, 3].map(|index: usize| cx.with_field(list, index, |cx, item| cx.number(item)));
    Some(vec3(r? as f32, g? as f32, b? as f32)).filter(|color| color.is_finite())
}

fn read_light(cx: &mut Cx, kind: LightKind, options: &OptionTable) -> Fallible<Light> {
    let mut light = Light::new(kind);
    light.intensity = options.float(cx, "intensity")?.unwrap_or(light.intensity);
    light.range = check_range(options.float(cx, "range")?.unwrap_or(light.range))?;
    set_casts_shadows(&mut light, options.boolean(cx, "shadows")?.unwrap_or(false))?;
    let inner = options.float(cx, "innerAngle")?.unwrap_or(0.0);
    let outer = options.float(cx, "outerAngle")?.unwrap_or(light.cone[1].to_degrees());
    if !(0.0..=90.0).contains(&outer) || !(0.0..=outer).contains(&inner) {
        return Err(Fault::Error("the angles should be from 0 to 90, with 'innerAngle' at most 'outerAngle'".into()));
    }
    Ok(Light { cone: [inner, outer].map(f32::to_radians), ..light })
}

/// The class is named [`moai_vm::NATIVE_CLASS`], so that warnings do not name it.
#[class(hidden, singleton)]
impl Native {
    /// Returns the same text for all the names of a file.
    fn identify(cx: &mut Cx, path: String) -> String {
        let vfs = &cx.outside.vfs;
        moai_assets::path_text(&vfs.absolute(&vfs.spell(&path).path))
    }

    /// Returns whether a model's file and its buffers are unchanged, or it has only a cooked form.
    fn isCurrent(cx: &mut Cx, model: Obj<Asset>, path: String) -> bool {
        let name = loading::name_in_game(cx, &path);
        let is_cooked = cx.world.get::<ModelFile>(model.id).is_some_and(|file| file.is_cooked);
        (is_cooked && cx.outside.vfs.locate(&name).is_none())
            || loading::is_current(cx, &name, &cx[model].model.sources)
    }

    /// Returns a new model.
    fn load(cx: &mut Cx, path: String) -> Fallible<New<MOAIModel>> {
        let model = create_bare::<MOAIModel>(cx);
        let file = ModelFile { name: loading::name_in_game(cx, &path), ..ModelFile::default() };
        match loading::load(cx, model.id, file) {
            Ok(loaded) => loaded.give_to(&mut cx.world, model.id),
            Err(cause) => {
                // Mending a file must restart the game, even after the object has been collected.
                note_copy(cx, model.id, loading::HAD_FAILED);
                return Err(Fault::Error(format!("cannot load the model '{path}': {cause}")));
            }
        }
        Ok(model)
    }

    /// Returns a new light.
    fn light(cx: &mut Cx, kind: String, options: Local) -> Fallible<New<MOAILight>> {
        let unknown = || Fault::Error(format!("there is no light '{kind}'; there are: sun, point, spot, ambient"));
        let (_, kind, names) = KINDS.into_iter().find(|(name, ..)| *name == kind).ok_or_else(unknown)?;
        let options = OptionTable::new(cx, options, names)?;
        let color = options.get(cx, "color", "a list of red, green and blue", read_color)?;
        let (light, object) = (read_light(cx, kind, &options)?, create_bare::<MOAILight>(cx));
        light.add_to(&mut cx.world, object.id, color.unwrap_or(Vec3::ONE));
        Ok(object)
    }
}
