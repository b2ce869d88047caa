use std::time::Duration;

use moai_data::MAX_BYTES;
use moai_online::Event;
use moai_online::http::Request;

use super::{Answer, answer, count_option, text_option, timeout_option};
use crate::bind::prelude::*;
use crate::classes::data::json_parser::MOAIJsonParser;
use crate::classes::online::requests::{RequestFiles, push_headers, send_request};
use crate::context::online::cancel_call;
use crate::modules::waiting::store_in_table;

#[rustfmt::skip]
const OPTIONS: &[&str] = &[
    "url", "query", "method", "headers", "body", "json", "timeout", "maxBytes", "redirects", "file", "authority",
    "certificate", "key",
];
const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(600);
const DOWNLOAD_MAX_BYTES: u64 = 1 << 30;
const LARGEST_DOWNLOAD: u64 = 1 << 40;
const MAX_HEADERS: usize = 256;
const MAX_AUTHORITIES: usize = 64;

/// HTTP, for `moai.http`.
#[class(hidden, singleton)]
impl HttpNative {
    /// Begins a request, and returns its number. `url` has the options' query in it.
    fn start(cx: &mut Cx, call: Table, url: String, options: Local) -> Fallible<f64> {
        let options = OptionTable::new(cx, options, OPTIONS)?;
        let identity = match (text_option(cx, &options, "certificate")?, text_option(cx, &options, "key")?) {
            (Some(certificate), Some(key)) => Some((certificate, key)),
            (None, None) => None,
            _ => return Err(Fault::Error("the options 'certificate' and 'key' go together".into())),
        };
        let download = text_option(cx, &options, "file")?.map(|name| destination_of(cx, &name)).transpose()?;
        let request = Request { url, ..read_request(cx, &options, download.is_some())? };
        let files = RequestFiles { download, authority: text_option(cx, &options, "authority")?, identity };
        let handler = store_in_table(cx, call, push_reply);
        Ok(send_request(cx, request, files, handler) as f64)
    }

    /// Does nothing if the request has ended.
    fn cancel(cx: &mut Cx, call: f64) {
        cancel_call(cx, call as u64);
    }

    /// Trusts a certificate authority from now on.
    fn trust(cx: &mut Cx, path: String) -> Fallible {
        let authorities = &mut cx.online.authorities;
        authorities.retain(|other| *other != path);
        if authorities.len() == MAX_AUTHORITIES {
            return Err(Fault::Error(format!("{MAX_AUTHORITIES} files are trusted already")));
        }
        authorities.push(path);
        Ok(())
    }

    /// Like `MOAIJsonParser.decode`, but returns the reason and does not log it.
    fn decodeJson(cx: &mut Cx, text: Bytes) -> Answer<Local> {
        answer(MOAIJsonParser::decode(cx, text).map_err(Fault::into_text))
    }
}

fn read_request(cx: &mut Cx, options: &OptionTable, is_download: bool) -> Fallible<Request> {
    let mut request = Request::default();
    let mut body = options.get(cx, "body", "a string", |cx, value| cx.bytes(value).map(Vec::from))?;
    if let Some(value) = options.get(cx, "json", "", |_, value| Some(value))? {
        let flags = MOAIJsonParser::JSON_COMPACT | MOAIJsonParser::JSON_ENCODE_ANY;
        let text = MOAIJsonParser::encode(cx, value, flags);
        let Bytes(text) =
            text.map_err(|fault| Fault::Error(format!("cannot send this as JSON: {}", fault.into_text())))?;
        if body.replace(text).is_some() {
            return Err(Fault::Error("give the option 'body' or 'json', and not both".into()));
        }
        request.set_header("content-type", "application/json");
    }
    let expected = format!("a table of up to {MAX_HEADERS} strings by name");
    for (name, value) in options.get(cx, "headers", &expected, read_headers)?.unwrap_or_default() {
        request.set_header(&name, &value);
    }
    let method = text_option(cx, options, "method")?;
    request.method = method.map_or_else(|| if body.is_some() { "POST" } else { "GET" }.into(), |it| it.to_uppercase());
    request.body = body.unwrap_or_default();
    if is_download {
        (request.timeout, request.max_bytes) = (DOWNLOAD_TIMEOUT, DOWNLOAD_MAX_BYTES);
    }
    let largest = if is_download { LARGEST_DOWNLOAD } else { MAX_BYTES as u64 };
    request.max_bytes = count_option(cx, options, "maxBytes", largest)?.unwrap_or(request.max_bytes);
    request.timeout = timeout_option(cx, options)?.unwrap_or(request.timeout);
    request.follows_redirects = options.boolean(cx, "redirects")?.unwrap_or(true);
    Ok(request)
}

/// Returns them in the order of their names. A value may be a number too.
fn read_headers(cx: &mut Cx, table: Local) -> Option<Vec<(String, String)>> {
    let mut headers = Vec::new();
    (cx.kind(table) == Kind::Table).then_some(())?;
    cx.for_each_pair(table, |cx, name, value| {
        let value = cx.text(value).or_else(|| cx.number(value).map(|number| number.to_string()));
        headers.push(cx.text(name).zip(value));
    });
    headers.sort();
    headers.into_iter().collect::<Option<Vec<_>>>().filter(|headers| headers.len() <= MAX_HEADERS)
}

fn push_reply(cx: &mut Cx, answer: Event, _: Local) -> Local {
    let table = cx.new_table();
    if let Event::Reply(reply) = answer {
        let headers = push_headers(cx, &reply.headers);
        cx.set(table, "status", u32::from(reply.status));
        cx.set(table, "ok", reply.is_success());
        cx.set(table, "url", reply.url);
        cx.set(table, "headers", headers);
        cx.set(table, "body", reply.body.as_slice());
    }
    table
}
