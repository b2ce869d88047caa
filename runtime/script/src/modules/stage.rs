//! What `moai.stage` needs from Rust: atlases and maps. It has checked the arguments.

use moai_assets::Image;
use moai_assets::image::LoadOptions;
use moai_import::atlas::{Atlas, Picture};
use moai_import::tiled::tiles::{FLIP_DIAGONAL, FLIP_X, FLIP_Y, ID_MASK, TileDeck};
use moai_import::tiled::{self, Chain, Loaded};
use moai_sim::scene::deck::{Quads, Shape, select};
use serde_json::Value;

use crate::bind::prelude::*;
use crate::classes::data::json_parser::push_value;
use crate::classes::decks::deck::MOAIDeck;
use crate::classes::graphics::texture::{MOAITexture, load_texture};
use crate::classes::grids::grid::MOAIGrid;
use crate::watch::assets::{AssetKind, Origin};

/// Part of the deck of a map's tile layers.
struct Map(tiled::Map);

impl Part for Map {}

impl Named for Map {
    const CLASS_NAME: &str = "MOAIDeck";
}

impl Named for TileDeck {
    const CLASS_NAME: &str = "MOAIDeck";
}

/// A description for scripts and its text, by which Lua sees whether a reload has changed it. Or else nil and the
/// cause of a failure.
type Description = (OrNil<Table>, String);

/// Reads a file for an object that is loaded again when the file changes.
fn read_for(cx: &mut Cx, owner: Id, kind: AssetKind, name: &str) -> Result<Vec<u8>, String> {
    let bytes = read_file(cx, name).map_err(Fault::into_text);
    note_origin(cx, owner, name, Origin::Module { kind, name: name.into() });
    bytes
}

fn new_texture(cx: &mut Cx, image: Image) -> New<MOAITexture> {
    let texture = create::<MOAITexture>(cx);
    cx.world.get_or_add::<Texture>(texture.id).load_image(Rc::new(image));
    texture
}

fn texture_of_file(cx: &mut Cx, path: &str) -> Result<Id, String> {
    let (id, options) = (create::<MOAITexture>(cx).id, LoadOptions { premultiply: true, ..LoadOptions::default() });
    let loaded = Obj::of(&cx.world, id).map_or(Ok(()), |texture| load_texture(cx, texture, path, options));
    loaded.map(|()| id).map_err(Fault::into_text)
}

fn new_deck(cx: &mut Cx, shape: impl Shape, texture: Id) -> Id {
    let id = create_bare::<MOAIDeck>(cx).id;
    cx.world.add(id, shape);
    cx.world.set_held(id, Some(texture), |deck: &mut Deck| &mut deck.texture);
    id
}

/// Returns an atlas with its quads and its texture.
fn read_atlas(
    cx: &mut Cx,
    owner: Id,
    path: &str,
    cells: UVec2,
    anchor: Option<Vec2>,
) -> Result<(Atlas, Quads, Id), String> {
    let in_file = |cause| format!("{path}: {cause}");
    let size_of = |cx: &Cx, texture| cx.world.get(texture).map_or(UVec2::ONE, Texture::size);
    let (mut atlas, texture) = if Atlas::has_name(path) {
        match Atlas::parse(path, &read_for(cx, owner, AssetKind::Atlas, path)?)? {
            (atlas, Picture::Pixels(image)) => (atlas, new_texture(cx, image).id),
            (atlas, Picture::File(name)) => {
                (atlas, texture_of_file(cx, &name).map_err(|cause| in_file(format!("meta.image: {cause}")))?)
            }
        }
    } else {
        let texture = texture_of_file(cx, path)?;
        (Atlas::of_grid(size_of(cx, texture), cells).map_err(in_file)?, texture)
    };
    anchor.into_iter().for_each(|anchor| atlas.set_anchor(anchor));
    let sprites = atlas.sprites(size_of(cx, texture)).map_err(in_file)?;
    Ok((atlas, Quads(sprites), texture))
}

fn describe(cx: &mut Cx, description: &Value) -> (Local, String) {
    (push_value(cx, description), description.to_string())
}

/// The class is named [`moai_vm::NATIVE_CLASS`], so that warnings do not name it.
#[class(hidden, singleton)]
impl Native {
    /// Sets the function that loads an object again when one of its files has changed.
    fn setReloader(cx: &mut Cx, owner: AnyObject, reload: Callback) {
        hold(cx, owner.id, Event::CALLBACK, reload);
    }

    /// Loads an atlas, or a picture that is cut into `cells`. The description has a new `deck` and its `texture`.
    fn loadAtlas(
        cx: &mut Cx,
        owner: AnyObject,
        path: String,
        cells: IVec2,
        #[or(Vec2::NAN)] anchor: Vec2,
    ) -> Description {
        let anchor = Some(anchor).filter(|anchor| anchor.is_finite());
        let (atlas, quads, texture) = match read_atlas(cx, owner.id, &path, cells.max(IVec2::ZERO).as_uvec2(), anchor) {
            Ok(loaded) => loaded,
            Err(cause) => return (OrNil(None), cause),
        };
        let ((table, text), deck) =
            (describe(cx, &serde_json::to_value(atlas).unwrap_or_default()), new_deck(cx, quads, texture));
        cx.set(table, "texture", texture);
        cx.set(table, "deck", deck);
        (OrNil(Some(Table(table))), text)
    }

    /// Moves the quads of one deck to another.
    fn moveQuads(world: &mut World, from: Obj<Quads>, to: Obj<Quads>) {
        world[to] = std::mem::take(&mut world[from]);
    }

    /// Returns the UVs at the upper left and the lower right of a frame.
    fn frameUvs(this: &Quads, number: u32) -> Option<(Vec2, Vec2)> {
        select(&this.0, number).map(|sprite| (sprite.uvs.0[3], sprite.uvs.0[1]))
    }

    /// Loads a map. The description has the `textures`, a deck for each of those in `objectDecks`, the `layerDeck`,
    /// and the `grids` by the numbers of their layers.
    fn loadMap(cx: &mut Cx, owner: AnyObject, path: String) -> Description {
        let read = &mut |name: &str| read_for(cx, owner.id, AssetKind::Map, name);
        let Loaded { map, pictures, grids } = match tiled::load(read, &path) {
            Ok(loaded) => loaded,
            Err(cause) => return (OrNil(None), cause),
        };
        let (table, text) = describe(cx, &map.describe());
        let mut ids = Vec::new();
        let textures = cx.list_of(pictures, |cx, picture| {
            let texture = new_texture(cx, picture);
            ids.push(texture.id);
            cx.push(texture.id)
        });
        let object_decks = cx.list_of(&ids, |cx, &texture| {
            let deck = new_deck(cx, map.object_deck(), texture);
            cx.push(deck)
        });
        let grids = (1..).zip(grids).filter(|(_, tiles): &(u32, _)| !tiles.is_empty());
        let grids = cx.table_of(grids, |cx, tiles| {
            let grid = create::<MOAIGrid>(cx);
            cx.world.get_or_add::<Grid>(grid.id).replace(map.geometry.space(), tiles);
            cx.push(grid.id)
        });
        let layer_deck = new_deck(cx, map.layer_deck(), ids[0]);
        cx.world.add(layer_deck, Map(map));
        cx.set(table, "layerDeck", layer_deck);
        for (name, value) in [("textures", textures), ("objectDecks", object_decks), ("grids", grids)] {
            cx.set(table, name, value);
        }
        (OrNil(Some(Table(table))), text)
    }

    /// Shows the frames that a deck's animated tiles have at a time.
    fn animate(world: &mut World, deck: Obj<TileDeck>, seconds: f64) {
        if let Some(frames) = world[deck].frames_at(seconds) {
            world[deck].show(frames);
        }
    }

    /// Returns the cell at a point of a map.
    fn cellAt(this: &Map, point: Vec2) -> (i32, i32) {
        this.0.geometry.cell_at(point).into()
    }

    /// Returns the centre of a cell.
    fn cellCenter(this: &Map, cell: IVec2) -> Vec2 {
        this.0.geometry.center(cell.clamp(IVec2::splat(-1 << 24), IVec2::splat(1 << 24)))
    }

    /// Returns the number of a cell's tile, and whether it is flipped in x, in y and diagonally.
    fn getTile(world: &mut World, map: Obj<Map>, grid: Obj<Grid>, cell: IVec2) -> (u32, bool, bool, bool) {
        let index = world[map].0.geometry.address(cell).and_then(|address| world[grid].tiles().get(address).copied());
        let has = |bits| index.unwrap_or(0) & bits;
        (has(ID_MASK), has(FLIP_X) != 0, has(FLIP_Y) != 0, has(FLIP_DIAGONAL) != 0)
    }

    /// Sets a cell's tile. `flips` has a bit each for the diagonal, y and x, from the lowest.
    fn setTile(world: &mut World, map: Obj<Map>, grid: Obj<Grid>, cell: IVec2, tile: u32, flips: u32) -> Fallible {
        if tile != 0 && !world[map].0.has_tile(tile) {
            return Err(Fault::Error(format!("the map's tile layers have no tile {tile}")));
        }
        let address = world[map].0.geometry.address(cell);
        let old = address.and_then(|address| world[grid].tiles_mut().get_mut(address));
        let outside = || Fault::Error(format!("the cell {}, {} is outside the map", cell.x, cell.y));
        *old.ok_or_else(outside)? = if tile == 0 { 0 } else { tile | ((flips & 7) * FLIP_DIAGONAL) };
        Ok(())
    }

    /// Returns a list of the chains of layers, each with its `class`, `points`, `isClosed`, and any `layer` and
    /// `object`. `layers` has each layer's grid, or else true, by the layer's number.
    fn chains(cx: &mut Cx, map: Obj<Map>, layers: Table, is_solid: bool) -> Table {
        let mut chosen = Vec::new();
        cx.for_each_pair(layers.0, |cx, number, grid| {
            chosen.extend(cx.number(number).map(|at| (at as usize, cx.id(grid))))
        });
        chosen.sort_by_key(|&(number, _)| number);
        let tiles = |grid: Option<Id>| grid.and_then(|grid| cx.world.get(grid)).map_or(&[][..], Grid::tiles);
        let chains = cx[map].0.chains(chosen.into_iter().map(|(number, grid)| (number - 1, tiles(grid))), is_solid);
        Table(cx.list_of(chains, |cx, Chain { class, points, is_closed, object }| {
            let table = cx.table_of([("class", class)], Cx::push);
            let points = cx.list_of(points.iter().flat_map(Vec2::to_array), Cx::push);
            cx.set(table, "points", points);
            cx.set(table, "isClosed", is_closed);
            cx.set(table, "layer", object.map(|(layer, _)| layer + 1));
            cx.set(table, "object", object.map(|(_, object)| object + 1));
            table
        }))
    }
}
