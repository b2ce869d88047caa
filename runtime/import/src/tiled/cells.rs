//! Decodes the tiles of a layer.

use std::ops::Range;

use glam::{IVec2, ivec2};
use moai_data::deflate::{self, Wrapping};
use moai_data::{encoding, read_up_to};
use serde_json::Value;

use super::schema::Layer;
use super::tiles::to_index;

/// Bounds the memory of a map's layers, at four bytes each.
pub(super) const MAX_CELLS: u64 = 1 << 26;
/// Tiled measures an infinite map in blocks of this many cells a side.
const BLOCK: i32 = 16;

/// A rectangle of cells.
pub(super) struct Chunk {
    corner: IVec2,
    width: usize,
    pub indices: Vec<u32>,
}

impl Chunk {
    /// Returns each cell that has a tile.
    pub fn cells(&self) -> impl Iterator<Item = (IVec2, u32)> {
        let rows = self.indices.chunks(self.width.max(1)).zip(self.corner.y..);
        let cells =
            rows.flat_map(|(row, y)| row.iter().zip(self.corner.x..).map(move |(&index, x)| (ivec2(x, y), index)));
        cells.filter(|&(_, index)| index != 0)
    }
}

/// Returns the cells of an infinite map, which reach as far as its tiles do.
pub(super) fn extent<'a>(chunks: impl Iterator<Item = &'a Chunk>) -> Range<IVec2> {
    let blocks = chunks.flat_map(Chunk::cells).map(|(cell, _)| cell & !(BLOCK - 1));
    let ends = blocks.map(|block| (block, block + BLOCK)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    ends.map_or(IVec2::ZERO..IVec2::ONE, |(start, end)| start..end)
}

/// `cells_left` is how many more cells the map may have.
pub(super) fn decode(layer: &Layer, is_infinite: bool, cells_left: &mut u64) -> Result<Vec<Chunk>, String> {
    let whole =
        layer.data.as_ref().filter(|data| !is_infinite || data.as_str().is_none_or(|text| !text.trim().is_empty()));
    let whole = whole.map(|data| (IVec2::ZERO, layer.width, layer.height, data));
    let chunks = layer.chunks.iter().map(|it| (ivec2(it.x.into(), it.y.into()), it.width, it.height, &it.data));
    let chunk = |(corner, width, height, data): (IVec2, u16, u16, &Value)| {
        let count = usize::from(width) * usize::from(height);
        *cells_left = cells_left
            .checked_sub(count as u64)
            .ok_or_else(|| format!("the map's layers have over {MAX_CELLS} cells"))?;
        let mut indices = numbers(layer, data, count)?;
        if indices.len() != count {
            let found = if indices.len() > count { "more".into() } else { indices.len().to_string() };
            return Err(format!("it should have {count} tiles, and has {found}"));
        }
        indices.iter_mut().for_each(|gid| *gid = to_index(*gid));
        Ok(Chunk { corner, width: width.into(), indices })
    };
    whole.into_iter().chain(chunks).map(chunk).collect()
}

fn numbers(layer: &Layer, data: &Value, count: usize) -> Result<Vec<u32>, String> {
    let not_a_tile =
        |text: &str| format!("'{}' is not the number of a tile", text.chars().take(20).collect::<String>());
    match (data, &*layer.encoding) {
        (Value::Array(list), _) => {
            let number = |item: &Value| item.as_u64().and_then(|number| number.try_into().ok());
            list.iter().map(|item| number(item).ok_or_else(|| not_a_tile(&item.to_string()))).collect()
        }
        (Value::String(text), "csv" | "") => {
            let fields = text.trim_ascii().split_terminator(',').map(str::trim_ascii);
            fields.map(|field| field.parse().map_err(|_| not_a_tile(field))).collect()
        }
        (Value::String(text), "base64") => {
            let bytes = unpack(text, &layer.compression, 4 * (count as u64 + 1));
            let bytes = bytes.map_err(|cause| format!("cannot decode its tiles: {cause}"))?;
            Ok(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
        }
        (Value::String(_), other) => Err(format!("the encoding '{other}' is unknown")),
        _ => Err("its data should be a list or a string".into()),
    }
}

/// Returns at most `limit` bytes of what is compressed.
fn unpack(text: &str, compression: &str, limit: u64) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let packed = encoding::from_base64(text.as_bytes())?;
    Ok(match compression {
        "" => packed,
        "zlib" => read_up_to(deflate::decoder(&packed[..], Wrapping::Zlib)?, limit)?,
        "gzip" => read_up_to(deflate::decoder(&packed[..], Wrapping::Gzip)?, limit)?,
        "zstd" => read_up_to(ruzstd::decoding::StreamingDecoder::new(&packed[..])?, limit)?,
        other => return Err(format!("the compression '{other}' is unknown").into()),
    })
}
