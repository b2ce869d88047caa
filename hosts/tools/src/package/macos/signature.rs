//! Gives a macOS executable an ad hoc signature: digests of its pages and its app's files, with no certificate. Apple's
//! processors run nothing that lacks one.
//!
//! The `object` crate reads and writes the structures. `apple-codesign` would do the whole job, but it brings an HTTP
//! client and a certificate library into a program that every player downloads.

use object::macho::{self, CsSlot, LinkeditDataCommand, MachHeader64, SegmentCommand64};
use object::read::macho::{FatArch, MachHeader, MachOFatFile32, Segment};
use object::write::macho::{CodeDirectory, CodeSignatureEncoder};
use object::{BigEndian, FileKind, LittleEndian as LE, Pod, U32, pod};
use sha2::{Digest, Sha256};

use super::{dictionary, to_xml};

/// LuaJIT needs this once the developer signs the app for the hardened runtime, which notarization requires.
const ENTITLEMENT: &str = "com.apple.security.cs.allow-jit";
const PAGE_BITS: u8 = 12;
const DIGEST_BYTES: usize = 32;
/// Segments, and the programs within a universal binary, begin at a multiple of the largest page size.
const ALIGNMENT_BITS: u32 = 14;
const DAMAGED: &str = "it is not a whole macOS program";

/// The files of an app that its executable's signature covers.
pub(crate) struct Seal {
    pub(super) info: Vec<u8>,
    pub(super) resources: Vec<u8>,
}

/// Returns the executable with a new signature for each of its processors.
pub(crate) fn sign(executable: &[u8], id: &str, seal: Option<&Seal>) -> Result<Vec<u8>, String> {
    if FileKind::parse(executable) != Ok(FileKind::MachOFat32) {
        return sign_one(executable, id, seal).map_err(Into::into);
    }
    let universal = MachOFatFile32::parse(executable).map_err(|_| DAMAGED)?;
    let mut signed = [pod::bytes_of(universal.header()), pod::bytes_of_slice(universal.arches())].concat();
    for (number, entry) in universal.arches().iter().enumerate() {
        let program = sign_one(entry.data(executable).map_err(|_| DAMAGED)?, id, seal)?;
        let start = signed.len().next_multiple_of(1 << ALIGNMENT_BITS);
        let [offset, size, align] =
            [start as u32, program.len() as u32, ALIGNMENT_BITS].map(|n| U32::new(BigEndian, n));
        let place = size_of::<macho::FatHeader>() + number * size_of_val(entry);
        overwrite(&mut signed, place, &macho::FatArch32 { offset, size, align, ..*entry });
        signed.resize(start, 0);
        signed.extend(program);
    }
    Ok(signed)
}

/// The load commands that signing needs. Those that it changes come with their places in the file.
struct Commands {
    text: SegmentCommand64<LE>,
    link_edit: (usize, SegmentCommand64<LE>),
    signature: Option<(usize, LinkeditDataCommand<LE>)>,
}

fn read_commands(program: &[u8]) -> Option<Commands> {
    let header = MachHeader64::<LE>::parse(program, 0).ok().filter(|header| header.endian().is_ok())?;
    let (mut text, mut link_edit, mut signature) = (None, None, None);
    let mut commands = header.load_commands(LE, program, 0).ok()?;
    while let Some(command) = commands.next().ok()? {
        let place = command.offset() as usize;
        match command.segment_64().ok()? {
            Some((segment, _)) if segment.name() == b"__TEXT" => text = Some(*segment),
            Some((segment, _)) if segment.name() == b"__LINKEDIT" => link_edit = Some((place, *segment)),
            None if command.cmd() == macho::LC_CODE_SIGNATURE => signature = Some((place, *command.data().ok()?)),
            _ => {}
        }
    }
    let is_whole = link_edit?.1.data(LE, program).is_ok();
    is_whole.then_some(Commands { text: text?, link_edit: link_edit?, signature })
}

/// The signature is the end of the last segment. Its digests cover the load commands, which say how long it is.
fn sign_one(program: &[u8], id: &str, seal: Option<&Seal>) -> Result<Vec<u8>, &'static str> {
    let Commands { text, link_edit: (segment_place, mut segment), signature } =
        read_commands(program).ok_or(DAMAGED)?;
    let (command_place, mut command) =
        signature.ok_or("it has no signature to replace; link it with -adhoc_codesign")?;
    let (segment_start, start) = (segment.fileoff.get(LE), command.dataoff.get(LE) as usize);
    let is_in_order =
        command_place.max(segment_place) + size_of_val(&segment) <= start && segment_start <= start as u64;
    let mut code = program.get(..start).filter(|_| is_in_order).ok_or(DAMAGED)?.to_vec();

    let length = encode(&code, &text, id, seal).len().next_multiple_of(16);
    let segment_length = (start + length) as u64 - segment_start;
    command.datasize.set(LE, length as u32);
    segment.filesize.set(LE, segment_length);
    segment.vmsize.set(LE, segment_length.next_multiple_of(1 << ALIGNMENT_BITS));
    overwrite(&mut code, command_place, &command);
    overwrite(&mut code, segment_place, &segment);

    code.extend(encode(&code, &text, id, seal));
    code.resize(start + length, 0);
    Ok(code)
}

fn overwrite(file: &mut [u8], place: usize, value: &impl Pod) {
    file[place..][..size_of_val(value)].copy_from_slice(pod::bytes_of(value));
}

/// Returns the signature of `code`: an index, the directory of digests, and the other blobs that the directory covers.
fn encode(code: &[u8], text: &SegmentCommand64<LE>, id: &str, seal: Option<&Seal>) -> Vec<u8> {
    let entitlements = to_xml(&dictionary([(ENTITLEMENT, true.into())]));
    let mut blobs = vec![
        (macho::CSSLOT_REQUIREMENTS, blob(macho::CSMAGIC_REQUIREMENTS, &0u32.to_be_bytes())),
        (macho::CSSLOT_ENTITLEMENTS, blob(macho::CSMAGIC_EMBEDDED_ENTITLEMENTS, &entitlements)),
        (macho::CSSLOT_DER_ENTITLEMENTS, blob(macho::CSMAGIC_EMBEDDED_DER_ENTITLEMENTS, &der_entitlements())),
    ];
    let files = seal.map(|seal| [(macho::CSSLOT_INFOSLOT, &seal.info), (macho::CSSLOT_RESOURCEDIR, &seal.resources)]);
    let covered: Vec<_> = blobs.iter().map(|(slot, blob)| (*slot, blob)).chain(files.into_iter().flatten()).collect();
    blobs.insert(0, (macho::CSSLOT_CODEDIRECTORY, directory(code, text, id, &covered)));
    // A certificate's signature would go here.
    blobs.push((macho::CSSLOT_SIGNATURESLOT, blob(macho::CSMAGIC_BLOBWRAPPER, &[])));

    let (encoder, count, mut signature) = (CodeSignatureEncoder, blobs.len() as u32, Vec::new());
    let mut offset = encoder.super_blob_size() + count * encoder.blob_index_size();
    let length = offset + blobs.iter().map(|(_, blob)| blob.len() as u32).sum::<u32>();
    encoder.signature_super_blob(&mut signature, length, count);
    for (slot, blob) in &blobs {
        encoder.blob_index(&mut signature, *slot, offset);
        offset += blob.len() as u32;
    }
    signature.extend(blobs.into_iter().flat_map(|(_, blob)| blob));
    signature
}

fn directory(code: &[u8], text: &SegmentCommand64<LE>, id: &str, covered: &[(CsSlot, &Vec<u8>)]) -> Vec<u8> {
    let (version, pages) = (macho::CS_SUPPORTSEXECSEG, code.chunks(1 << PAGE_BITS));
    let special_slots = covered.iter().map(|(slot, _)| slot.0).max().unwrap_or(0);
    let ident_offset = CodeSignatureEncoder.code_directory_size(version);
    let hash_offset = ident_offset + id.len() as u32 + 1 + special_slots * DIGEST_BYTES as u32;
    let header = CodeDirectory {
        length: hash_offset + (pages.len() * DIGEST_BYTES) as u32,
        version,
        flags: macho::CS_ADHOC,
        hash_offset,
        ident_offset,
        n_special_slots: special_slots,
        n_code_slots: pages.len() as u32,
        code_limit: code.len() as u64,
        hash_size: DIGEST_BYTES as u8,
        hash_type: macho::CS_HASHTYPE_SHA256,
        page_size: PAGE_BITS,
        exec_seg_base: text.fileoff.get(LE),
        exec_seg_limit: text.filesize.get(LE),
        exec_seg_flags: macho::CS_EXECSEG_MAIN_BINARY,
        ..CodeDirectory::default()
    };
    let mut directory = Vec::new();
    CodeSignatureEncoder.code_directory(&mut directory, &header);
    directory.extend(id.bytes().chain([0]));
    // The special slots count backwards from the first page's digest. An unused one is zero.
    for number in (1..=special_slots).rev() {
        let found = covered.iter().find(|(slot, _)| slot.0 == number);
        directory.extend(found.map_or([0; DIGEST_BYTES], |(_, bytes)| Sha256::digest(bytes).into()));
    }
    directory.extend(pages.flat_map(Sha256::digest));
    directory
}

fn blob(magic: u32, contents: &[u8]) -> Vec<u8> {
    let mut blob = Vec::new();
    CodeSignatureEncoder.generic_blob(
        &mut blob,
        magic,
        CodeSignatureEncoder.generic_blob_size() + contents.len() as u32,
    );
    blob.extend(contents);
    blob
}

/// The entitlement again, in DER, which newer versions of macOS read: version 1, and a set with one pair.
fn der_entitlements() -> Vec<u8> {
    let [boolean, integer, string, sequence, document, pairs] = [0x01, 0x02, 0x0c, 0x30, 0x70, 0xb0];
    // Every length here is below 128, so it takes one byte.
    let element = |tag: u8, contents: &[u8]| [&[tag, contents.len() as u8], contents].concat();
    let pair = element(sequence, &[element(string, ENTITLEMENT.as_bytes()), element(boolean, &[0xff])].concat());
    element(document, &[element(integer, &[1]), element(pairs, &pair)].concat())
}
