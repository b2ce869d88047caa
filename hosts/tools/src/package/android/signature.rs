//! Signs an APK by Android's APK Signature Scheme v2, which puts a block before the zip file's central directory.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;

use rcgen::{PublicKeyData, SigningKey};
use sha2::{Digest, Sha256};

use super::key::Key;

const MAGIC: &[u8] = b"APK Sig Block 42";
const SCHEME_V2: u32 = 0x7109_871a;
const ECDSA_WITH_SHA256: u32 = 0x0201;
/// The file is hashed in chunks, and then the list of their digests is. Each has its own first byte.
const CHUNK_BYTES: u64 = 1 << 20;
const CHUNK_PREFIX: u8 = 0xa5;
const LIST_PREFIX: u8 = 0x5a;
/// The last record of a zip file that has no comment, and where that record has the offset of the directory.
const END_RECORD_BYTES: usize = 22;
const DIRECTORY_OFFSET: Range<usize> = 16..20;

/// `apk` must be a zip file with no comment and no 64-bit sizes.
pub(super) fn sign(apk: &mut File, key: &Key) -> io::Result<()> {
    let (mut end, mut offset, mut directory) = ([0; END_RECORD_BYTES], [0; 4], Vec::new());
    let end_start = apk.seek(SeekFrom::End(-(END_RECORD_BYTES as i64)))?;
    apk.read_exact(&mut end)?;
    offset.copy_from_slice(&end[DIRECTORY_OFFSET]);
    let directory_start = apk.seek(SeekFrom::Start(u32::from_le_bytes(offset).into()))?;
    (&*apk).take(end_start - directory_start).read_to_end(&mut directory)?;

    apk.rewind()?;
    let digest = digest_of([&mut (&*apk).take(directory_start), &mut &directory[..], &mut &end[..]])?;
    let block = signing_block(&signer(&digest, key).map_err(io::Error::other)?);
    let moved = u32::try_from(directory_start + block.len() as u64).map_err(io::Error::other)?;
    end[DIRECTORY_OFFSET].copy_from_slice(&moved.to_le_bytes());
    apk.seek(SeekFrom::Start(directory_start))?;
    apk.write_all(&[&block[..], &directory, &end].concat())
}

fn digest_of(sections: [&mut dyn Read; 3]) -> io::Result<Vec<u8>> {
    let hash = |prefix: u8, count: usize, bytes: &[u8]| {
        let start = Sha256::new().chain_update([prefix]).chain_update((count as u32).to_le_bytes());
        start.chain_update(bytes).finalize().to_vec()
    };
    let (mut digests, mut chunk) = (Vec::new(), Vec::new());
    for section in sections {
        while (&mut *section).take(CHUNK_BYTES).read_to_end(&mut chunk)? > 0 {
            digests.push(hash(CHUNK_PREFIX, chunk.len(), &chunk));
            chunk.clear();
        }
    }
    Ok(hash(LIST_PREFIX, digests.len(), &digests.concat()))
}

fn signer(digest: &[u8], key: &Key) -> Result<Vec<u8>, rcgen::Error> {
    let with_algorithm = |bytes: &[u8]| [ECDSA_WITH_SHA256.to_le_bytes().to_vec(), with_length(bytes)].concat();
    let no_attributes = with_length(&[]);
    let signed = [list_of_one(&with_algorithm(digest)), list_of_one(&key.certificate), no_attributes].concat();
    let signatures = list_of_one(&with_algorithm(&key.pair.sign(&signed)?));
    Ok([with_length(&signed), signatures, with_length(&key.pair.subject_public_key_info())].concat())
}

/// The block's length is at both of its ends, and does not count the first of the two.
fn signing_block(signer: &[u8]) -> Vec<u8> {
    let entry = [SCHEME_V2.to_le_bytes().to_vec(), list_of_one(signer)].concat();
    let length = ((2 * size_of::<u64>() + entry.len() + MAGIC.len()) as u64).to_le_bytes();
    [&length[..], &(entry.len() as u64).to_le_bytes(), &entry, &length, MAGIC].concat()
}

fn with_length(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u32).to_le_bytes()[..], bytes].concat()
}

fn list_of_one(item: &[u8]) -> Vec<u8> {
    with_length(&with_length(item))
}
