//! Small programs that stand in for runtimes. They spell out what `package` looks for, which older runtimes rely on.

pub const STAMP: &[u8] = b"\xffmoai-host: this game's stamp\xfe\xfd\xfc\x01";

/// The part of a runtime that matters: an empty stamp, and the notices.
pub fn marks(program: &str, platform: &str, notices: &str) -> Vec<u8> {
    let version = env!("CARGO_PKG_VERSION");
    let record = format!("\u{1}moai-host notices 1 {program} {version} {platform} {}\n{notices}", notices.len());
    [STAMP, &[0; 287], record.as_bytes()].concat()
}

/// A 64-bit console program with one section.
pub fn windows_program(section: &[u8]) -> Vec<u8> {
    let mut file = vec![0; 0x800];
    let mut put = |place: usize, bytes: &[u8]| file[place..][..bytes.len()].copy_from_slice(bytes);
    for (place, bytes) in [(0, &b"MZ"[..]), (0x40, b"PE"), (0x148, b".rdata"), (0x400, section)] {
        put(place, bytes);
    }
    let headers = [(0x3c, 0x40), (0x44, 0x1_8664), (0x54, 0x22_00f0), (0x58, 0x20b), (0x9c, 3), (0xc4, 16)];
    let sizes = [(0x78, 0x1000), (0x7c, 0x200), (0x90, 0x2000), (0x94, 0x400)];
    let section = [(0x150, 0x400), (0x154, 0x1000), (0x158, 0x400), (0x15c, 0x400)];
    for (place, number) in [&headers[..], &sizes, &section].concat() {
        put(place, &u32::to_le_bytes(number));
    }
    file
}

/// A program with a text segment of two pages, and room for a signature that is far too short.
pub fn macos_program(processor: u32, text: &[u8]) -> Vec<u8> {
    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let segment = |name: &[u8; 16], start, length| {
        [&words(&[0x19, 72]), &name[..], &words(&[start, 0, length, 0, start, 0, length, 0, 1, 1, 0, 0])].concat()
    };
    let mut file = [
        words(&[0xfeed_facf, processor, 0, 2, 3, 160, 0, 0]),
        segment(b"__TEXT\0\0\0\0\0\0\0\0\0\0", 0, 8192),
        segment(b"__LINKEDIT\0\0\0\0\0\0", 8192, 64),
        words(&[0x1d, 16, 8192 + 48, 16]),
    ]
    .concat();
    // The stamp lies across the two pages.
    file.resize(4096 - 50, 0);
    file.extend(text);
    file.resize(8192 + 64, 0);
    file
}

/// A universal binary for Apple's and Intel's processors.
pub fn universal_program(program: &str) -> Vec<u8> {
    let parts = [(0x100_000c, "macos-aarch64", 1 << 14), (0x100_0007, "macos-x86_64", 2 << 14)];
    let entries = parts.iter().flat_map(|&(processor, _, start)| [processor, 0, start, 8192 + 64, 14]);
    let mut file: Vec<_> = [0xcafe_babe, 2].into_iter().chain(entries).flat_map(u32::to_be_bytes).collect();
    for (processor, platform, start) in parts {
        file.resize(start as usize, 0);
        file.extend(macos_program(processor, &marks(program, platform, "its own")));
    }
    file
}
