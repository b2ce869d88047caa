//! Sends HTTP requests, or gives them to a test's fake.

use std::path::PathBuf;

use moai_online::http::{Reply, Request, TlsFiles, is_whole_file, split_url};
use moai_online::{Call, CallId, Event};

use crate::classes::prelude::*;
use crate::context::online::{Handler, Pacing, begin_call};

/// The game's files that a request uses.
#[derive(Default)]
pub(crate) struct RequestFiles {
    /// Where the body of a successful reply goes.
    pub(crate) download: Option<PathBuf>,
    pub(crate) authority: Option<String>,
    /// A client certificate, and its key.
    pub(crate) identity: Option<(String, String)>,
}

pub(crate) fn send_request(cx: &mut Cx, request: Request, files: RequestFiles, mut handler: Handler) -> CallId {
    let download = files.download.map(|path| cx.outside.vfs.absolute(&path));
    if let Err(reason) = request.check() {
        return cx.online.answer_unsent(Event::Failed(reason), handler);
    }
    if let Some(answer) = cx.scope(|cx| ask_fake(cx, &request)) {
        let answer = answer.and_then(|mut reply| {
            if let Some(path) = download.filter(|_| is_whole_file(&request.method, reply.status)) {
                let saved = cx.outside.vfs.save(&path, &std::mem::take(&mut reply.body));
                saved.map_err(|cause| cannot("write", &path.to_string_lossy())(cause).text)?;
            }
            Ok(reply)
        });
        return cx.online.answer_unsent(answer.map_or_else(Event::Failed, Event::Reply), handler);
    }
    let (recorded, method, url) = (download.clone(), request.method.clone(), request.url.clone());
    let handler = Box::new(move |cx: &mut Cx, mut event: Event| {
        if let Event::Reply(reply) = &mut event {
            reply.complete_url(&url);
            if let Some(path) = recorded.as_ref().filter(|_| is_whole_file(&method, reply.status)) {
                cx.outside.note_download(path);
            }
        }
        handler(cx, event);
    });
    let (location, _) = split_url(&request.url);
    let key = cx.outside.journal.call_key(&(&request.method, location), &(&request.url, &request.body));
    let to_call = |cx: &mut Cx| {
        let vfs = &cx.outside.vfs;
        let on_disk = |path: PathBuf| {
            let on_disk = vfs.make_parent_folders(&path).and_then(|()| vfs.path_to_replace(&path));
            on_disk.map_err(|cause| cannot("write", &path.to_string_lossy())(cause).text)
        };
        let authorities: Vec<_> = cx.online.authorities.iter().cloned().chain(files.authority).collect();
        let needs_files = !authorities.is_empty() || files.identity.is_some();
        let tls = needs_files.then(|| TlsFiles { files: vfs.snapshot(), authorities, identity: files.identity });
        Ok(Call::Http(Box::new(Request { tls, file: download.map(on_disk).transpose()?, ..request })))
    };
    begin_call(cx, &key, Pacing::RealTime, to_call, handler)
}

/// Returns the answer of the function that `test.fakeHttp` has set, if there is one. Without it, a test reaches
/// only this machine, so that it never posts to a game's real servers.
fn ask_fake(cx: &mut Cx, request: &Request) -> Option<Result<Reply, String>> {
    let (fake, driver) = (cx.private(Private::FAKE_HTTP), cx.private(Private::TEST_DRIVER));
    if cx.kind(fake) != Kind::Function {
        let is_refused = cx.kind(driver) == Kind::Table && !request.is_for_loopback();
        return is_refused.then(|| Err("a test reaches only this machine; give it replies with test.fakeHttp".into()));
    }
    let results = cx.call(fake, |cx| {
        _ = (cx.push(request.method.as_str()), cx.push(request.url.as_str()), cx.push(request.body.as_slice()));
        push_headers(cx, &request.headers);
    });
    let Some([status, body, headers]) = results else { return Some(Err("the fake has failed".into())) };
    let Some(status) = cx.number(status) else { return Some(Err(cx.text(body).unwrap_or_default())) };
    let mut reply = Reply { status: status as u16, url: request.url.clone(), ..Reply::default() };
    reply.body = cx.bytes(body).unwrap_or_default().into();
    cx.for_each_pair(headers, |cx, name, value| reply.headers.extend(cx.text(name).zip(cx.text(value))));
    Some(Ok(reply))
}

pub(crate) fn push_headers(cx: &mut Cx, headers: &[(String, String)]) -> Local {
    cx.table_of(headers.iter().map(|(name, value)| (name.as_str(), value.as_str())), Cx::push)
}
