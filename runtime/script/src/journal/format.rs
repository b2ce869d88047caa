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

use super::shadow::Content;

const NAME: &str = "moai-recording ";
const VERSION: &str = "1";
const MAX_ITEM_BYTES: u64 = 1 << 30;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Header {
    pub(super) seed: u64,
    pub(super) virtual_time: bool,
    /// When the run began, in seconds since 1970.
    pub(super) date: f64,
    pub(super) command_line: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Entry {
    Input(InputEvent),
    /// The host calls the runtime, so many microseconds after the call before.
    Turn(Call, u64),
    /// What the runtime was told in the course of a turn, or of the scripts' top level: by whom, about what, and
    /// the answer's own encoding.
    Reading(Source, String, Vec<u8>),
    /// A script or an asset as it was until the game changed it. The path is from the game's folder.
    Original(String, Content),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Call {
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
    /// The console's entries are run while the game stands still.
    Typed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Source {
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
}

pub(super) fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("every sequence in a journal knows its length")
}

pub(super) fn write_item(to: &mut impl Write, item: &impl Serialize) -> io::Result<()> {
    let bytes = encode(item);
    to.write_all(&encode(&bytes.len())).and_then(|()| to.write_all(&bytes))
}

/// Makes the file's first line, and gives what takes its entries.
pub(super) fn begin_file(mut file: Box<dyn Write>, header: &Header) -> io::Result<ZlibEncoder<Box<dyn Write>>> {
    file.write_all(format!("{NAME}{VERSION}\n").as_bytes())?;
    let mut stream = ZlibEncoder::new(file, Compression::default());
    write_item(&mut stream, header).and_then(|()| stream.flush()).map(|()| stream)
}

/// Items, in order.
pub(super) struct Reader {
    source: Box<dyn Read>,
    /// The bytes that the items so far have taken.
    pub(super) position: usize,
}

impl Reader {
    pub(super) fn new(source: impl Read + 'static) -> Self {
        Self { source: Box::new(source), position: 0 }
    }

    /// The end, wherever it comes, is `UnexpectedEof`.
    pub(super) fn read<T: DeserializeOwned>(&mut self) -> io::Result<T> {
        let mut bytes = Vec::new();
        while bytes.last().is_none_or(|last| last & 0x80 != 0) && bytes.len() < 10 {
            let mut byte = [0];
            self.source.read_exact(&mut byte)?;
            bytes.extend(byte);
        }
        let length = postcard::from_bytes(&bytes).ok().filter(|&length| length <= MAX_ITEM_BYTES);
        let length: u64 = length.ok_or(io::ErrorKind::InvalidData)?;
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
    pub(super) header: Header,
    pub(super) originals: Vec<(String, Content)>,
    flaw: Option<&'static str>,
}

impl Recording {
    /// Whether a file that begins with these bytes is a recording, of any version.
    pub fn is_one(start: &[u8]) -> bool {
        start.starts_with(NAME.as_bytes())
    }

    /// The error is in words for the user.
    pub fn parse(file: &[u8]) -> Result<Self, &'static str> {
        let rest = file.strip_prefix(NAME.as_bytes()).ok_or("it is not a recording")?;
        let unknown = "it is in a format that this version of moai-host does not know, or is damaged";
        let stream = rest.strip_prefix(format!("{VERSION}\n").as_bytes()).ok_or(unknown)?.into();
        let mut reader = unpacking(&stream);
        let header = reader.read().map_err(|_| "its beginning is damaged")?;
        let (mut originals, mut is_finished) = (Vec::new(), false);
        let flaw = loop {
            match reader.read() {
                Ok(Entry::Original(path, content)) => originals.push((path, content)),
                Ok(entry) => is_finished |= matches!(entry, Entry::Turn(Call::Finish, _)),
                Err(end) if end.kind() == io::ErrorKind::UnexpectedEof => {
                    break (!is_finished).then_some("it was cut short");
                }
                Err(_) => break Some("it is damaged, or a later version of moai-host has made it"),
            }
        };
        Ok(Self { stream, header, originals, flaw })
    }

    /// The arguments that the recorded process was given, without the program's name.
    pub fn command_line(&self) -> &[String] {
        &self.header.command_line
    }

    /// Why it may not reach the end of the run.
    pub fn flaw(&self) -> Option<&'static str> {
        self.flaw
    }

    pub(super) fn entries(&self) -> Reader {
        let mut reader = unpacking(&self.stream);
        _ = reader.read::<Header>();
        reader
    }
}

fn unpacking(stream: &Rc<[u8]>) -> Reader {
    Reader::new(BufReader::new(ZlibDecoder::new(Cursor::new(Rc::clone(stream)))))
}
