//! The cooked form of a model, which `package` puts beside its source. Its arrays are ready for the GPU, so reading it
//! parses no text and converts no vertex.
//!
//! | Bytes | Meaning |
//! |---|---|
//! | 8 | [`MAGIC`] |
//! | 4 | [`VERSION`], little-endian |
//! | 4 | The CRC-32 of all that follows, little-endian |
//! | | Blocks, each a count and a string of bytes in postcard's encoding |
//!
//! The first block is the [`Model`] without its arrays, in postcard's encoding. Then come the keys, and for each
//! primitive its vertices, extras, influences, displacements and each level's indices, in meshoptimizer's encodings.

use bytemuck::Pod;
use moai_assets::compressed::checksum;

use crate::data::{Model, Opacity};
use crate::limits::Budget;

/// What is added to the whole of a model's name to give that of its cooked form.
pub const SUFFIX: &str = ".cooked";
pub const MAGIC: &[u8; 8] = b"MOAIMODL";
pub const VERSION: u32 = 1;

/// No byte of the first block becomes more than about this many in memory.
const DESCRIPTION_GROWTH: usize = 64;
const DAMAGED: &str = "it is damaged";

/// The files that cooking a model gives.
pub struct Cooked {
    pub bytes: Vec<u8>,
    /// Every picture of the model.
    pub pictures: Vec<CookedPicture>,
}

pub struct CookedPicture {
    /// Relative to the model.
    pub reference: String,
    pub is_normal_map: bool,
    /// The contents of a picture that was embedded, and must now be stored as a file.
    pub extracted: Option<Vec<u8>>,
}

/// Cooks a model that has been read from a file called `file_name`, without any folder.
pub fn cook(mut model: Model, file_name: &str) -> Result<Cooked, String> {
    for primitive in &mut model.primitives {
        primitive.optimize(model.materials[primitive.material].opacity == Opacity::Blend);
    }
    let pictures = model.pictures.iter_mut().enumerate().map(|(number, picture)| {
        let extracted = picture.reference.is_none().then(|| std::mem::take(&mut picture.embedded));
        let extension =
            if extracted.as_ref().is_some_and(|file| file.starts_with(b"\xff\xd8")) { "jpg" } else { "png" };
        let reference = picture.reference.get_or_insert_with(|| format!("{file_name}.{number}.{extension}")).clone();
        CookedPicture { reference, is_normal_map: picture.is_normal_map, extracted }
    });
    let pictures = pictures.collect();
    let bytes = write(&model)?;
    // On the web there is no source to fall back on.
    read(&bytes, Budget::default())?;
    Ok(Cooked { bytes, pictures })
}

fn write(model: &Model) -> Result<Vec<u8>, String> {
    let mut writer = Writer(Vec::new());
    writer.block(1, postcard::to_stdvec(model))?;
    writer.array(&model.keys)?;
    for primitive in &model.primitives {
        writer.array(&primitive.vertices)?;
        writer.array(&primitive.extras)?;
        writer.array(&primitive.influences)?;
        writer.array(&primitive.displacements)?;
        for level in &primitive.levels {
            writer
                .block(level.indices.len(), meshopt::encode_index_buffer(&level.indices, primitive.vertices.len()))?;
        }
    }
    Ok([&MAGIC[..], &VERSION.to_le_bytes(), &checksum([&writer.0[..]]).to_le_bytes(), &writer.0].concat())
}

struct Writer(Vec<u8>);

impl Writer {
    fn block(&mut self, count: usize, bytes: Result<Vec<u8>, impl ToString>) -> Result<(), String> {
        let bytes = bytes.map_err(|cause| cause.to_string())?;
        self.0.extend(postcard::to_stdvec(&(count, bytes)).map_err(|cause| cause.to_string())?);
        Ok(())
    }

    fn array<T: Pod>(&mut self, items: &[T]) -> Result<(), String> {
        self.block(items.len(), if items.is_empty() { Ok(Vec::new()) } else { meshopt::encode_vertex_buffer(items) })
    }
}

pub fn read(file: &[u8], mut budget: Budget) -> Result<Model, String> {
    let rest = file.strip_prefix(MAGIC).ok_or("it is not a cooked model")?;
    let (version, rest) = rest.split_first_chunk().ok_or(DAMAGED)?;
    let version = u32::from_le_bytes(*version);
    ensure!(version == VERSION, "it has format {version}, and this runtime reads format {VERSION}");
    let (sum, rest) = rest.split_first_chunk().ok_or(DAMAGED)?;
    ensure!(u32::from_le_bytes(*sum) == checksum([rest]), "{DAMAGED}: its checksum is wrong");

    let (description, rest) = postcard::take_from_bytes::<(usize, &[u8])>(rest).map_err(|_| DAMAGED)?;
    budget.spend::<[u8; DESCRIPTION_GROWTH]>(description.1.len())?;
    let mut model: Model = postcard::from_bytes(description.1).map_err(|_| DAMAGED)?;
    let mut reader = Reader { rest, budget };
    model.keys = reader.array()?;
    for primitive in &mut model.primitives {
        primitive.vertices = reader.array()?;
        primitive.extras = reader.array()?;
        primitive.influences = reader.array()?;
        primitive.displacements = reader.array()?;
        for level in &mut primitive.levels {
            level.indices = reader.indices()?;
        }
    }
    model.check()?;
    Ok(model)
}

struct Reader<'a> {
    rest: &'a [u8],
    budget: Budget,
}

impl<'a> Reader<'a> {
    fn block<T>(&mut self) -> Result<(usize, &'a [u8]), String> {
        let ((count, bytes), rest) = postcard::take_from_bytes(self.rest).map_err(|_| DAMAGED)?;
        self.rest = rest;
        self.budget.spend::<T>(count).map(|()| (count, bytes))
    }

    fn array<T: Pod + Default>(&mut self) -> Result<Vec<T>, String> {
        match self.block::<T>()? {
            (0, _) => Ok(Vec::new()),
            (count, bytes) => meshopt::decode_vertex_buffer(bytes, count).map_err(|_| DAMAGED.into()),
        }
    }

    fn indices(&mut self) -> Result<Vec<u32>, String> {
        let (count, bytes) = self.block::<u32>()?;
        // The decoder writes whole triangles.
        ensure!(count.is_multiple_of(3), "{DAMAGED}");
        meshopt::decode_index_buffer(bytes, count).map_err(|_| DAMAGED.into())
    }
}
