//! How a journal is stored.
//!
//! A recording is a line with the format's name and version, and then a zlib stream of items: a [`Header`], and
//! [`Entry`]s. Each item is its length and its postcard encoding. That stores variants and fields by position, so
//! every type that reaches a recording may gain variants at its end, and must change in no other way.

use std::io::{self, BufReader, Cursor, Read, Write};
use std::rc::Rc;

use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use moai_sim::input::InputEvent;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::overlay::Content;

const NAME: &str = "moai-recording ";
const VERSION: &str = "1";
/// Twice the longest command line that a system allows.
const MAX_HEADER_BYTES: u64 = 4 << 20;
/// The most that a replay may hold in memory at once: the originals, and the entries of one turn.
const MAX_HELD_BYTES: usize = 1 << 30;
/// What holding an entry costs beyond its encoding.
const ENTRY_OVERHEAD: usize = 64;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Header {
    pub(crate) seed: u64,
    pub(crate) virtual_time: bool,
    /// When the run began, in seconds since 1970.
    pub(crate) date: f64,
    pub(crate) command_line: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Entry {
    Input(InputEvent),
    /// The host calls the runtime, so many microseconds after the call before.
    Turn(Call, u64),
    /// An answer from the outside during a turn, or during the scripts' top level: its source, its subject, and the
    /// encoded answer.
    Reading(Source, String, Vec<u8>),
    /// A script or an asset as it was until the game changed it. The path is from the game's folder.
    Original(String, Content),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Call {
    Start,
    Step,
    Advance {
        interval: f64,
    },
    Draw {
        is_seen: bool,
    },
    LeaveNetwork,
    Finish,
    /// The console's entries are run while the game is suspended.
    Typed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Source {
    DeviceClock,
    DateClock,
    ProcessorClock,
    /// Whether a frame has used up its time for steps.
    Budget,
    /// Whether a collection is due.
    Collector,
    /// How many jobs are still running.
    Jobs,
    JobOutcome,
    File,
    Folder,
    /// A frame that was grabbed.
    Picture,
    /// A function that asks the machine something, by its name.
    Function,
    Network,
    /// A summary of the game's state.
    Check,
    /// The [`REVISION`] of the runtime that made the recording. One that has none is of revision 0.
    Revision,
    /// A moment at which native memory called for a collection, by its number.
    NativeCollection,
    /// A call to an online service, or its answer.
    Online,
}

/// Counts the changes to the runtime that a replay has to know of. In revision 0, some classes asked whether a
/// collection was due as they allocated, the collector freed string keys that had been removed from a table, and
/// snapshots were recorded like any other message.
pub(crate) const REVISION: u32 = 1;

pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("every sequence in a journal knows its length")
}

pub(crate) fn write_item(to: &mut impl Write, item: &impl Serialize) -> io::Result<()> {
    let bytes = encode(item);
    to.write_all(&encode(&bytes.len())).and_then(|()| to.write_all(&bytes))
}

/// Writes the file's first line and its header, and returns the stream for the entries.
pub(crate) fn begin_file(
    mut file: Box<dyn Write>,
    header: &Header,
    level: Compression,
) -> io::Result<ZlibEncoder<Box<dyn Write>>> {
    file.write_all(format!("{NAME}{VERSION}\n").as_bytes())?;
    let mut stream = ZlibEncoder::new(file, level);
    write_item(&mut stream, header).and_then(|()| stream.flush()).map(|()| stream)
}

/// Reads items in order.
pub(crate) struct Reader {
    source: Box<dyn Read>,
    /// The bytes that the items so far have taken.
    pub(crate) position: usize,
}

impl Reader {
    pub(crate) fn new(source: impl Read + 'static) -> Self {
        Self { source: Box::new(source), position: 0 }
    }

    /// Reads the next item. The end of the data gives `UnexpectedEof`, even within an item.
    pub(crate) fn read<T: DeserializeOwned>(&mut self) -> io::Result<T> {
        self.read_within(MAX_HELD_BYTES as u64)
    }

    fn read_within<T: DeserializeOwned>(&mut self, limit: u64) -> io::Result<T> {
        let mut bytes = Vec::new();
        while bytes.last().is_none_or(|last| last & 0x80 != 0) && bytes.len() < 10 {
            let mut byte = [0];
            self.source.read_exact(&mut byte)?;
            bytes.extend(byte);
        }
        let length: u64 = postcard::from_bytes(&bytes).map_err(|_| io::ErrorKind::InvalidData)?;
        if length > limit {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.position += bytes.len() + length as usize;
        bytes.clear();
        if self.source.by_ref().take(length).read_to_end(&mut bytes)? < length as usize {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        postcard::from_bytes(&bytes).map_err(|_| io::ErrorKind::InvalidData.into())
    }
}

/// A run that `--record` has stored.
pub struct Recording {
    stream: Rc<[u8]>,
    /// How many bytes of the unpacked stream hold valid items.
    length: usize,
    pub(crate) header: Header,
    pub(crate) originals: Vec<(String, Content)>,
    flaw: Option<&'static str>,
}

impl Recording {
    /// Whether a file that begins with these bytes is a recording, of any version.
    pub fn is_one(start: &[u8]) -> bool {
        start.starts_with(NAME.as_bytes())
    }

    /// Checks a recording's file. The error is a message for the user.
    pub fn parse(file: &[u8]) -> Result<Self, &'static str> {
        Self::parse_within(file, MAX_HELD_BYTES)
    }

    fn parse_within(file: &[u8], max_held: usize) -> Result<Self, &'static str> {
        let rest = file.strip_prefix(NAME.as_bytes()).ok_or("it is not a recording")?;
        let unknown = "it is in a format that this version of moai-host does not know, or is damaged";
        let stream = rest.strip_prefix(format!("{VERSION}\n").as_bytes()).ok_or(unknown)?.into();
        let mut reader = Reader::new(unpacking(&stream));
        let header = reader.read_within(MAX_HEADER_BYTES).map_err(|_| "its beginning is damaged")?;
        let (mut originals, mut is_finished, mut in_originals, mut in_turn) = (Vec::new(), false, 0, 0);
        let (length, flaw) = loop {
            let start = reader.position;
            let entry = reader.read_within(max_held.saturating_sub(in_originals + in_turn) as u64);
            let cost = reader.position - start + ENTRY_OVERHEAD;
            match entry.map_err(|end| end.kind()) {
                Ok(Entry::Original(path, content)) => {
                    originals.push((path, content));
                    in_originals += cost;
                }
                Ok(Entry::Turn(call, _)) => (is_finished, in_turn) = (is_finished || call == Call::Finish, 0),
                Ok(_) => in_turn += cost,
                Err(io::ErrorKind::UnexpectedEof) => break (start, (!is_finished).then_some("it was cut short")),
                Err(io::ErrorKind::FileTooLarge) => break (start, Some("it is damaged, or a frame needs over 1 GiB")),
                Err(_) => break (start, Some("it is damaged, or a later version of moai-host has made it")),
            }
        };
        Ok(Self { stream, length, header, originals, flaw })
    }

    /// The arguments that the recorded process was given, without the program's name.
    pub fn command_line(&self) -> &[String] {
        &self.header.command_line
    }

    /// Why the recording may end before the run did, if there is a reason.
    pub fn flaw(&self) -> Option<&'static str> {
        self.flaw
    }

    pub(crate) fn entries(&self) -> Reader {
        let mut reader = Reader::new(unpacking(&self.stream).take(self.length as u64));
        _ = reader.read::<Header>();
        reader
    }
}

fn unpacking(stream: &Rc<[u8]>) -> impl Read + use<> {
    BufReader::new(ZlibDecoder::new(Cursor::new(Rc::clone(stream))))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file_of(header: &Header, entries: &[&Entry]) -> Vec<u8> {
        let mut stream = ZlibEncoder::new(format!("{NAME}{VERSION}\n").into_bytes(), Compression::none());
        write_item(&mut stream, header).unwrap();
        entries.iter().for_each(|entry| write_item(&mut stream, entry).unwrap());
        stream.finish().unwrap()
    }

    /// How many entries a replay gets, with room for ten at once.
    fn replayed(entries: &[&Entry]) -> usize {
        let recording = Recording::parse_within(&file_of(&Header::default(), entries), 10 * ENTRY_OVERHEAD).unwrap();
        let mut reader = recording.entries();
        let count = std::iter::from_fn(|| reader.read::<Entry>().ok()).count();
        assert_eq!(recording.flaw().unwrap().contains("1 GiB"), count < entries.len());
        count
    }

    #[test]
    fn a_replay_ends_where_it_would_have_to_hold_too_much() {
        let (input, turn) = (&Entry::Input(InputEvent::CloseRequest), &Entry::Turn(Call::Step, 0));
        assert_eq!(replayed(&[input, turn].repeat(100)), 200);
        assert_eq!(replayed(&[input; 100]), 10);
        assert_eq!(replayed(&[&Entry::Original("a".into(), Content::Nothing), turn].repeat(100)), 19);
    }

    #[test]
    fn a_header_with_a_huge_command_line_is_refused() {
        let header = Header { command_line: vec!["a".repeat(MAX_HEADER_BYTES as usize)], ..Header::default() };
        assert_eq!(Recording::parse(&file_of(&header, &[])).err(), Some("its beginning is damaged"));
    }
}
