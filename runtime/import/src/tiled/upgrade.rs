//! Converts the JSON of Tiled 1.1 and earlier, which has tiles and properties by name where later versions have lists.

use serde_json::{Map, Value, json};

pub(super) fn upgrade(value: &mut Value) {
    let Some(object) = value.as_object_mut() else { return };
    upgrade_tiles(object);
    if let Some(Value::Object(properties)) = object.get("properties") {
        let kinds = object.get("propertytypes").unwrap_or(&Value::Null);
        let entry = |(name, value): (&String, _)| json!({ "name": name, "type": kinds[name].as_str().unwrap_or(""), "value": value });
        object.insert("properties".into(), properties.iter().map(entry).collect());
    }
    for name in ["layers", "objects", "tiles", "tilesets"] {
        object.get_mut(name).and_then(Value::as_array_mut).into_iter().flatten().for_each(upgrade);
    }
    object.get_mut("objectgroup").into_iter().for_each(upgrade);
}

fn upgrade_tiles(tileset: &mut Map<String, Value>) {
    let mut tiles = Map::new();
    for (name, field) in
        [("tiles", None), ("tileproperties", Some("properties")), ("tilepropertytypes", Some("propertytypes"))]
    {
        for (id, value) in tileset.get(name).and_then(Value::as_object).into_iter().flatten() {
            let tile = tiles.entry(id).or_insert_with(|| json!({ "id": id.parse::<u32>().ok() }));
            let fields = field.map_or_else(
                || value.as_object().cloned().unwrap_or_default(),
                |field| Map::from_iter([(field.into(), value.clone())]),
            );
            tile.as_object_mut().into_iter().for_each(|tile| tile.extend(fields.clone()));
        }
    }
    if !tiles.is_empty() || tileset.get("tiles").is_some_and(Value::is_object) {
        tileset.insert("tiles".into(), tiles.into_values().collect());
    }
}
