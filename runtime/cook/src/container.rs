//! Lays the parts of a KTX2 file out.

use glam::UVec2;
use ktx2::dfd::{Basic, Block};
use ktx2::{Format, Header, Index, LevelIndex};
use moai_assets::compressed::{Alpha, Family, Label};

/// `levels` run from the largest.
pub(crate) fn write(family: Family, size: UVec2, levels: &[Vec<u8>], label: Label) -> Vec<u8> {
    let format = match family {
        Family::Bc7 => Format::BC7_UNORM_BLOCK,
        Family::Astc => Format::ASTC_4x4_UNORM_BLOCK,
        Family::Etc2 if label.alpha == Alpha::Opaque => Format::ETC2_R8G8B8_UNORM_BLOCK,
        Family::Etc2 => Format::ETC2_R8G8B8A8_UNORM_BLOCK,
    };
    let (descriptor, type_size) =
        Basic::from_format_with(format, label.alpha == Alpha::Premultiplied, None, None, None)
            .expect("each of these formats has a descriptor");
    let descriptor = Block::Basic(descriptor).to_vec();

    // The header and the index of levels are filled in last.
    let mut file = vec![0; Header::LENGTH + levels.len() * LevelIndex::LENGTH];
    let dfd_byte_offset = file.len() as u32;
    file.extend((descriptor.len() as u32 + 4).to_le_bytes());
    file.extend(descriptor);

    let kvd_byte_offset = file.len() as u32;
    // The format wants them in the order of their keys.
    for entry in ["KTXwriter\0moai-host\0".into(), format!("{}\0{label}\0", Label::KEY)] {
        file.extend((entry.len() as u32).to_le_bytes());
        file.extend(entry.as_bytes());
        file.resize(file.len().next_multiple_of(4), 0);
    }
    let (dfd_byte_length, kvd_byte_length) = (kvd_byte_offset - dfd_byte_offset, file.len() as u32 - kvd_byte_offset);

    file.resize(file.len().next_multiple_of(family.encoding(label.alpha).bytes_for(UVec2::ONE)), 0);
    for (number, level) in levels.iter().enumerate().rev() {
        let byte_length = level.len() as u64;
        let place = LevelIndex { byte_offset: file.len() as u64, byte_length, uncompressed_byte_length: byte_length };
        file[Header::LENGTH..].as_chunks_mut().0[number] = place.as_bytes();
        file.extend(level);
    }

    let header = Header {
        format: Some(format),
        type_size,
        pixel_width: size.x,
        pixel_height: size.y,
        pixel_depth: 0,
        layer_count: 0,
        face_count: 1,
        level_count: levels.len() as u32,
        supercompression_scheme: None,
        index: Index {
            dfd_byte_offset,
            dfd_byte_length,
            kvd_byte_offset,
            kvd_byte_length,
            sgd_byte_offset: 0,
            sgd_byte_length: 0,
        },
    };
    file[..Header::LENGTH].copy_from_slice(&header.as_bytes());
    file
}
