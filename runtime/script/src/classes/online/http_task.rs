use std::io::Write;
use std::time::Duration;

use moai_data::MAX_BYTES;
use moai_journal::create_secret_file;
use moai_online::Event as Answer;
use moai_online::http::{Reply, Request};

use super::requests::{RequestFiles, send_request};
use crate::classes::data::data_buffer::Data;
use crate::classes::data::stream::OpenStream;
use crate::classes::data::xml_parser::MOAIXmlParser;
use crate::classes::prelude::*;
use crate::context::online::block_on_call;

const DEFAULT_TIMEOUT_SECONDS: f64 = 15.0;
/// What a time-out of 0 stands for.
const LONGEST_TIMEOUT_SECONDS: f64 = 86_400.0;
const FORM_TYPE: &str = "application/x-www-form-urlencoded";

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Verb(&'static str);

choices!(Verb {
    HTTP_GET = 0 => Verb("GET"),
    HTTP_HEAD = 1 => Verb("HEAD"),
    HTTP_POST = 2 => Verb("POST"),
    HTTP_PUT = 3 => Verb("PUT"),
    HTTP_DELETE = 4 => Verb("DELETE"),
});

#[derive(Default)]
pub(crate) struct HttpTask {
    url: String,
    /// With none, a task that has a body is a POST, and any other is a GET.
    verb: Option<Verb>,
    headers: Vec<(String, String)>,
    user_agent: Option<String>,
    body: Option<Vec<u8>>,
    timeout: Option<f64>,
    follows_redirects: bool,
    keeps_error_bodies: bool,
    is_verbose: bool,
    cookie_source: Option<String>,
    cookie_destination: Option<String>,
    stream: Option<Id>,
    is_busy: bool,
    progress: f32,
    reply: Reply,
}

impl Part for HttpTask {}

impl HttpTask {
    fn to_request(&self) -> Request {
        let Verb(method) = self.verb.unwrap_or(Verb(if self.body.is_some() { "POST" } else { "GET" }));
        let body = self.body.clone().filter(|_| !matches!(method, "GET" | "HEAD"));
        let timeout = self.timeout.unwrap_or(DEFAULT_TIMEOUT_SECONDS);
        let mut request = Request {
            method: method.into(),
            url: if self.url.contains("://") { self.url.clone() } else { format!("http://{}", self.url) },
            timeout: Duration::from_secs_f64(if timeout > 0.0 { timeout } else { LONGEST_TIMEOUT_SECONDS }),
            max_bytes: MAX_BYTES as u64,
            follows_redirects: self.follows_redirects,
            ..Request::default()
        };
        body.iter().for_each(|_| request.set_header("content-type", FORM_TYPE));
        self.user_agent.iter().for_each(|agent| request.set_header("user-agent", agent));
        self.headers.iter().for_each(|(name, value)| request.set_header(name, value));
        request.headers.retain(|(_, value)| !value.is_empty());
        Request { body: body.unwrap_or_default(), ..request }
    }
}

fn bytes_of(data: Data) -> Vec<u8> {
    match data {
        Data::Buffer(buffer) => buffer.bytes().to_vec(),
        Data::Text(text) => text,
    }
}

/// One HTTP request at a time, on the client of `moai.http`. Certificates are verified. A task goes on whether or not
/// the script keeps it. If there is no reply, the reason is logged and the response code is 0.
#[class(extends(MOAILuaObject), part = HttpTask, new(HttpTask), constants(Verb))]
impl MOAIHttpTask {
    /// Returns the share of the body that has come, from 0 to 1. It stays 0 while the size is unknown.
    getter!(getProgress() -> progress: f32 = this.progress);

    /// Returns the status of the reply, such as 200.
    getter!(getResponseCode() -> code: u32 = this.reply.status.into());

    /// Returns a header of the reply, whatever the case of its name. Repeated headers are joined with commas.
    #[returns(value)]
    fn getResponseHeader(this: &HttpTask, name: String) -> OrNil<String> {
        OrNil(this.reply.headers.iter().find(|(other, _)| other.eq_ignore_ascii_case(&name)).map(|(_, it)| it.clone()))
    }

    /// Returns the size of the reply's body in bytes.
    getter!(getSize() -> size: f64 = this.reply.body.len() as f64);

    /// Returns the reply's body, unless it is empty.
    #[returns(body)]
    fn getString(this: &HttpTask) -> Option<Bytes> {
        (!this.reply.body.is_empty()).then(|| Bytes(this.reply.body.clone()))
    }

    /// Sends a GET request. With `blocking`, the whole game waits for the reply.
    fn httpGet(
        cx: &mut Cx,
        this: Obj<HttpTask>,
        url: String,
        user_agent: Option<String>,
        #[or(false)] verbose: bool,
        #[or(false)] blocking: bool,
    ) -> Fallible {
        let task = &mut cx[this];
        (task.url, task.verb, task.user_agent, task.is_verbose) = (url, Some(Verb("GET")), user_agent, verbose);
        perform(cx, this, blocking)
    }

    /// Sends a POST request. With `blocking`, the whole game waits for the reply.
    fn httpPost(
        cx: &mut Cx,
        this: Obj<HttpTask>,
        url: String,
        body: Option<Data>,
        user_agent: Option<String>,
        #[or(false)] verbose: bool,
        #[or(false)] blocking: bool,
    ) -> Fallible {
        let task = &mut cx[this];
        (task.url, task.verb, task.user_agent, task.is_verbose) = (url, Some(Verb("POST")), user_agent, verbose);
        task.body = Some(body.map(bytes_of).unwrap_or_default());
        perform(cx, this, blocking)
    }

    /// Returns whether a request is under way.
    getter!(isBusy() -> is_busy: bool = this.is_busy);

    /// Returns the reply's body as `MOAIXmlParser.parseString` does, unless it is empty.
    #[returns(root)]
    fn parseXml(cx: &mut Cx, this: Obj<HttpTask>) -> Fallible<Option<Table>> {
        let body = Self::getString(&cx[this]);
        body.map(|body| MOAIXmlParser::parseString(cx, body)).transpose()
    }

    /// Sends the request. The callback runs at the start of a later step.
    fn performAsync(cx: &mut Cx, this: Obj<HttpTask>) -> Fallible {
        perform(cx, this, false)
    }

    /// Sends the request, and holds up the whole game until the callback has run. A browser cannot do this.
    fn performSync(cx: &mut Cx, this: Obj<HttpTask>) -> Fallible {
        perform(cx, this, true)
    }

    /// Sets the body of a POST, PUT or DELETE. It is sent as a form unless a header gives another type.
    fn setBody(this: &mut HttpTask, body: Option<Data>) {
        this.body = body.map(bytes_of);
    }

    /// Sets the function that is called with the task and the response code when a request ends.
    fn setCallback(cx: &mut Cx, this: Obj<HttpTask>, callback: Option<Callback>) {
        hold(cx, this.id, Event::CALLBACK, callback);
    }

    /// Sets the file that gets the cookies after each reply, in curl's format. A browser keeps cookies by itself.
    fn setCookieDst(this: &mut HttpTask, path: String) {
        this.cookie_destination = Some(path);
    }

    /// Sets the file that has the cookies to send. It need not exist.
    fn setCookieSrc(this: &mut HttpTask, path: String) {
        this.cookie_source = Some(path);
    }

    /// Sets whether the body of a reply with a status of 400 or more is dropped, as it is at first.
    fn setFailOnError(this: &mut HttpTask, #[or(false)] fails: bool) {
        this.keeps_error_bodies = !fails;
    }

    /// Sets whether redirects are followed. At first they are not.
    setter!(setFollowRedirects(#[or(false)] follows: bool) => this.follows_redirects);

    /// Sets a header of the request. An empty value removes it.
    fn setHeader(this: &mut HttpTask, name: String, value: Option<String>) {
        this.headers.retain(|(other, _)| !other.eq_ignore_ascii_case(&name));
        this.headers.push((name, value.unwrap_or_default()));
    }

    /// Has the reply's body written to a stream when it is complete, and not kept in the task.
    fn setStream(world: &mut World, this: Obj<HttpTask>, stream: Option<Obj<OpenStream>>) {
        let stream = stream.map(|stream| stream.id);
        let old = world.get_mut::<HttpTask>(this.id).and_then(|task| std::mem::replace(&mut task.stream, stream));
        world.retain(this.id, stream);
        world.release(this.id, old);
    }

    /// Sets how many seconds a request may take. It is 15 at first, and 0 allows a day.
    fn setTimeout(this: &mut HttpTask, seconds: f64) -> Fallible {
        ensure!(seconds >= 0.0, "the time-out must not be negative");
        this.timeout = Some(seconds.min(LONGEST_TIMEOUT_SECONDS));
        Ok(())
    }

    /// Sets the URL. One with no scheme gets `http://`.
    fn setUrl(this: &mut HttpTask, url: String) {
        this.url = url;
    }

    /// Sets the `User-Agent` header, or with nil restores the runtime's own.
    fn setUserAgent(this: &mut HttpTask, user_agent: Option<String>) {
        this.user_agent = user_agent;
    }

    /// Sets the method, to one of the `HTTP_` constants.
    fn setVerb(this: &mut HttpTask, verb: Verb) {
        this.verb = Some(verb);
    }

    /// Sets whether each reply's status and size are logged. Headers and URLs never are, since they may hold secrets.
    setter!(setVerbose(#[or(false)] verbose: bool) => this.is_verbose);
}

fn perform(cx: &mut Cx, this: Obj<HttpTask>, blocks: bool) -> Fallible {
    ensure!(!cx[this].is_busy, "the task is busy with another request");
    let task = &cx[this];
    let (mut request, source) = (task.to_request(), task.cookie_source.clone());
    if source.is_some() || task.cookie_destination.is_some() {
        let file = source.and_then(|name| read_data(cx, &name).ok());
        request.cookies = Some(decode_lossy(&file.unwrap_or_default()).into());
    }
    let task = &mut cx[this];
    (task.is_busy, task.progress, task.reply) = (true, 0.0, Reply::default());
    let (id, anchor, site) = (this.id, cx.singletons.anchor, cx.call_site());
    cx.world.retain(anchor, [id]);
    let handler = move |cx: &mut Cx, answer| match answer {
        Answer::Progress(received, total) => {
            if let Some((task, total)) = cx.world.get_mut::<HttpTask>(id).zip(total) {
                task.progress = (received as f64 / total.max(1) as f64).min(1.0) as f32;
            }
        }
        answer => {
            if let Err(problem) = take_answer(cx, id, answer) {
                cx.log.warn(&site, &Warning::new(format!("MOAIHttpTask: {}", problem.into_text())));
            }
            let status = cx.world.get::<HttpTask>(id).map_or(0, |task| task.reply.status);
            fire(cx, id, Event::CALLBACK, |cx| _ = (cx.push(id), cx.push(u32::from(status))));
            cx.world.release(anchor, [id]);
        }
    };
    let call = send_request(cx, request, RequestFiles::default(), Box::new(handler));
    if blocks { block_on_call(cx, call) } else { Ok(()) }
}

fn take_answer(cx: &mut Cx, id: Id, answer: Answer) -> Fallible {
    let Some(task) = cx.world.get_mut::<HttpTask>(id) else { return Ok(()) };
    task.is_busy = false;
    let mut reply = match answer {
        Answer::Reply(reply) => reply,
        Answer::Failed(reason) => return Err(Warning::new(reason).into()),
        _ => return Ok(()),
    };
    let report = task.is_verbose.then(|| format!("MOAIHttpTask: status {}, {} bytes", reply.status, reply.body.len()));
    if reply.status >= 400 && !task.keeps_error_bodies {
        reply.body.clear();
    }
    let streamed = task.stream.map(|stream| (stream, std::mem::take(&mut reply.body)));
    let cookies = task.cookie_destination.clone().zip(reply.cookies.take());
    (task.reply, task.progress) = (reply, 1.0);
    report.iter().for_each(|report| cx.log.status(report));
    if let Some((OpenStream(stream), body)) = streamed.and_then(|(stream, body)| Some((cx.world.get(stream)?, body))) {
        stream.clone().write_all(&body)?;
    }
    cookies.map_or(Ok(()), |(path, text)| save_cookies(cx, &path, &text))
}

/// Cookies are credentials, so a new file is for only its owner. Saving keeps a file's permissions.
fn save_cookies(cx: &mut Cx, name: &str, text: &str) -> Fallible {
    let (path, vfs) = (destination_of(cx, name)?, &cx.outside.vfs);
    let on_disk = vfs.make_parent_folders(&path).and_then(|()| vfs.path_to_replace(&path));
    if let Some(new_file) = on_disk.ok().filter(|file| !file.exists()) {
        create_secret_file(&new_file, "").map_err(cannot("write", name))?;
    }
    save_file(cx, name, text.as_bytes())
}
