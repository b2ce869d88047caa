//! Finds the bytes of buffers and their views.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use gltf::json::{Root, buffer};
use moai_assets::compressed::checksum;
use percent_encoding::percent_decode_str;

use super::ReadReference;
use super::document::Binary;
use crate::check::within;
use crate::data::Source;
use crate::limits::Budget;

pub(super) enum Uri {
    Data(Vec<u8>),
    /// Relative to the model.
    File(String),
}

impl Uri {
    pub(super) fn parse(uri: &str) -> Result<Self, String> {
        let Some(data) = uri.strip_prefix("data:") else {
            let name = percent_decode_str(uri).decode_utf8().map_err(|_| format!("the name '{uri}' is not UTF-8"))?;
            return Ok(Self::File(name.into()));
        };
        let (_, digits) = data.split_once(";base64,").ok_or("its data are not in base64")?;
        let bytes = STANDARD_NO_PAD.decode(digits.trim_end_matches('='));
        bytes.map(Self::Data).map_err(|cause| format!("its base64 is damaged: {cause}"))
    }
}

pub(super) struct Buffers<'a>(Vec<Cow<'a, [u8]>>);

impl<'a> Buffers<'a> {
    /// Each file that is read is added to `sources`.
    pub(super) fn read(
        root: &Root,
        mut binary: Binary<'a>,
        read_reference: ReadReference,
        sources: &mut Vec<Source>,
        budget: &mut Budget,
    ) -> Result<Self, String> {
        let mut read = |buffer: &buffer::Buffer| -> Result<Cow<'a, [u8]>, String> {
            let bytes = match buffer.uri.as_deref().map(Uri::parse).transpose()? {
                None => binary.take().ok_or("it has no uri, and there is no binary chunk for it")?,
                Some(Uri::Data(bytes)) => bytes.into(),
                Some(Uri::File(name)) => {
                    let bytes = read_reference(&name)?;
                    budget.spend::<u8>(bytes.len())?;
                    sources.push(Source { reference: Some(name), checksum: checksum([&bytes[..]]) });
                    bytes.into()
                }
            };
            let length = buffer.byte_length.0;
            ensure!(bytes.len() as u64 >= length, "it is cut short, at {} of {length} bytes", bytes.len());
            Ok(bytes)
        };
        let buffers = root.buffers.iter().enumerate();
        let buffers = buffers.map(|(index, buffer)| read(buffer).map_err(within("buffers", index)));
        buffers.collect::<Result<_, _>>().map(Self)
    }

    pub(super) fn get(&self, buffer: usize) -> Option<&[u8]> {
        self.0.get(buffer).map(|bytes| &**bytes)
    }

    pub(super) fn view(&self, root: &Root, index: usize) -> Result<&[u8], String> {
        let view = &root.buffer_views[index];
        let (start, length) = (view.byte_offset.unwrap_or_default().0 as usize, view.byte_length.0 as usize);
        let bytes = self.get(view.buffer.value()).and_then(|buffer| buffer.get(start..)?.get(..length));
        bytes.ok_or_else(|| format!("bufferViews[{index}] reaches beyond its buffer"))
    }
}
