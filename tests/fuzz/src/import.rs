//! Tiled's maps with their collisions, and the atlases of Aseprite and TexturePacker.

use glam::UVec2;
use moai_import::atlas::Atlas;
use moai_import::tiled;

use crate::fixture;

const ART: &str = "../examples/lantern/art";

/// The first byte chooses the format. Every picture that a map names is the same one.
pub fn check(input: &[u8]) -> bool {
    let Some((format, file)) = input.split_first() else { return false };
    let name = ["map.tmx", "map.tmj", "atlas.json"][usize::from(format % 3)];
    if name == "atlas.json" {
        return Atlas::parse(name, file).is_ok_and(|(atlas, _)| atlas.sprites(UVec2::splat(1024)).is_ok());
    }
    let mut read = |path: &str| Ok(if path == name { file.to_vec() } else { fixture(&format!("{ART}/firefly.png")) });
    let Ok(tiled::Loaded { map, grids, .. }) = tiled::load(&mut read, name) else { return false };
    map.chains(grids.iter().map(Vec::as_slice).enumerate(), true);
    map.describe().is_object()
}

pub fn seeds() -> Vec<Vec<u8>> {
    let tmx = r#"<map version="1.10" orientation="orthogonal" width="2" height="2" tilewidth="2" tileheight="2">
        <tileset firstgid="1" name="t" tilewidth="2" tileheight="2" tilecount="2" columns="2"><image source="t.png"/>
          <tile id="0"><animation><frame tileid="1" duration="9"/></animation>
            <objectgroup><object id="1" x="0" y="0"><polygon points="0,0 2,0 0,2"/></object></objectgroup></tile>
        </tileset>
        <group name="g" opacity="0.5"><layer name="l" width="2" height="2"><data encoding="csv">1,2,0,2147483649</data>
        </layer></group>
        <imagelayer name="i" repeatx="1" parallaxx="0.5"><image source="i.png"/></imagelayer>
        <objectgroup name="o"><object id="2" gid="1" x="1" y="1" width="2" height="2" rotation="30">
          <properties><property name="p" type="int" value="3"/></properties></object></objectgroup></map>"#;
    let json = r#"{"version": "1.10", "orientation": "hexagonal", "width": 1, "height": 1, "tilewidth": 2,
        "tileheight": 2, "hexsidelength": 1, "staggeraxis": "x", "staggerindex": "odd", "infinite": true,
        "tilesets": [{"firstgid": 1, "name": "t", "image": "t.png", "tilewidth": 2, "tileheight": 2, "tilecount": 1,
          "columns": 1}],
        "layers": [{"type": "tilelayer", "name": "l", "encoding": "base64",
          "chunks": [{"x": -1, "y": 0, "width": 1, "height": 1, "data": "AQAAAA=="}]}]}"#;
    let atlases = ["hero", "ui"].map(|name| (2, fixture(&format!("{ART}/{name}.json"))));
    let files = [(0, tmx.into()), (1, json.into())].into_iter().chain(atlases);
    files.map(|(format, file): (u8, Vec<u8>)| [vec![format], file].concat()).collect()
}
