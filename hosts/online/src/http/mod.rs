//! The HTTP client. reqwest makes each exchange, and redirects are followed here, because reqwest would pass custom
//! headers and the client certificate on to another host.

mod body;
mod cookies;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use moai_online::http::{Reply, Request, TlsFiles};
use moai_online::{Event, Responder};
use reqwest::header::{COOKIE, HeaderMap, LOCATION};
use reqwest::{Client, Method, Response, Url, redirect};
use tokio::sync::{Mutex, Semaphore};

use self::cookies::Cookies;
use crate::tls::{self, Trust};
use crate::{blocking, root_cause};

const USER_AGENT: &str = concat!("moai-host/", env!("CARGO_PKG_VERSION"));
const MAX_REDIRECTS: usize = 10;
/// Further requests wait. This leaves room under the usual limit of 1,024 open files.
const MAX_EXCHANGES: usize = 256;
const MAX_IDLE_CONNECTIONS_PER_HOST: usize = 64;
const MAX_CLIENTS: usize = 16;
/// The only headers that follow a redirect to another origin. Any other may be a credential.
const PUBLIC_HEADERS: [&str; 5] = ["accept", "accept-language", "content-type", "range", "user-agent"];

pub(crate) struct HttpClient {
    /// A client for each set of certificates, and under `None` the one for plain HTTP.
    clients: Mutex<HashMap<Option<Trust>, Client>>,
    exchanges: Semaphore,
    /// A permit for each byte that unfinished bodies may hold in memory.
    memory: Semaphore,
}

impl Default for HttpClient {
    fn default() -> Self {
        let (exchanges, memory) = (Semaphore::new(MAX_EXCHANGES), Semaphore::new(body::MAX_HELD_BYTES));
        Self { clients: Mutex::default(), exchanges, memory }
    }
}

impl HttpClient {
    pub(crate) async fn answer(self: Arc<Self>, request: Request, responder: Responder) {
        let timeout = request.timeout;
        match tokio::time::timeout(timeout, self.fetch(request, &responder)).await {
            Ok(reply) => responder.answer(reply.map_or_else(Event::Failed, Event::Reply)),
            Err(_) => responder.fail(format!("the request has timed out after {} s", timeout.as_secs_f64())),
        }
    }

    async fn fetch(&self, mut request: Request, responder: &Responder) -> Result<Reply, String> {
        let first_url = Url::parse(&request.url).map_err(|cause| match request.url.contains("://") {
            true => format!("the URL is not valid: {cause}"),
            false => "the URL is not valid: it must begin with http:// or https://".into(),
        })?;
        let mut url = first_url.clone();
        let _exchange = self.exchanges.acquire().await;
        let mut trust = match request.tls.take() {
            Some(files) => blocking(move || read_trust(&files)).await?,
            None => Trust::default(),
        };
        let mut cookies = request.cookies.as_deref().map(Cookies::parse);
        for _ in 0..=MAX_REDIRECTS {
            let response = self.send(&request, &url, &trust, cookies.as_ref()).await?;
            cookies.iter_mut().for_each(|cookies| cookies.collect(&url, response.headers()));
            let status = response.status().as_u16();
            // As browsers do.
            let becomes_get =
                matches!((status, request.method.as_str()), (301 | 302, "POST") | (303, _)) && request.method != "HEAD";
            // A body may have a password in it, too.
            let gives_body_away = |next: &Url| !becomes_get && !request.body.is_empty() && !is_same_server(&url, next);
            let next = redirection(&response, &url)
                .filter(|next| request.follows_redirects && !next.as_ref().is_ok_and(gives_body_away));
            let Some(next) = next else {
                let headers = joined(response.headers());
                let body = body::receive(response, &request, &self.memory, responder).await?;
                let (url, cookies) = (reported_url(url, &first_url), cookies.map(|all| all.to_text()));
                return Ok(Reply { status, url, headers, body, cookies });
            };
            let next = next?;
            if next.origin() != url.origin() {
                request.headers.retain(|(name, _)| PUBLIC_HEADERS.contains(&name.as_str()));
                trust.identity = None;
            }
            if becomes_get {
                (request.method, request.body) = ("GET".into(), Vec::new());
                request.headers.retain(|(name, _)| name != "content-type");
            }
            url = next;
        }
        Err(format!("the server has redirected the request more than {MAX_REDIRECTS} times"))
    }

    async fn send(
        &self,
        request: &Request,
        url: &Url,
        trust: &Trust,
        cookies: Option<&Cookies>,
    ) -> Result<Response, String> {
        let client = match url.scheme() {
            "http" => self.client(None).await?,
            "https" => self.client(Some(trust.clone())).await?,
            _ => return Err("the URL must begin with http:// or https://".into()),
        };
        let method = Method::from_bytes(request.method.as_bytes()).map_err(|cause| cause.to_string())?;
        let mut builder = client.request(method, url.clone());
        for (name, value) in &request.headers {
            builder = builder.header(name, value);
        }
        if let Some(header) = cookies.and_then(|cookies| cookies.header_for(url)) {
            builder = builder.header(COOKIE, header);
        }
        if !request.body.is_empty() {
            builder = builder.body(request.body.clone());
        } else if matches!(request.method.as_str(), "POST" | "PUT" | "PATCH") {
            builder = builder.header("content-length", 0);
        }
        // The rest of the URL may have a secret in it.
        builder.send().await.map_err(|cause| {
            let verb = if cause.is_connect() { "connect to" } else { "get a reply from" };
            format!("cannot {verb} {}: {}", url.origin().ascii_serialization(), root_cause(&cause.without_url()))
        })
    }

    async fn client(&self, trust: Option<Trust>) -> Result<Client, String> {
        let mut clients = self.clients.lock().await;
        if let Some(client) = clients.get(&trust) {
            return Ok(client.clone());
        }
        let key = trust.clone();
        let client = blocking(move || new_client(trust.as_ref())).await?;
        if clients.len() == MAX_CLIENTS {
            clients.clear();
        }
        clients.insert(key, client.clone());
        Ok(client)
    }
}

/// The client takes its proxies from the environment.
fn new_client(trust: Option<&Trust>) -> Result<Client, String> {
    let builder = Client::builder()
        .tls_backend_preconfigured(trust.map_or_else(tls::empty_root_config, Trust::to_config)?)
        .redirect(redirect::Policy::none())
        .pool_max_idle_per_host(MAX_IDLE_CONNECTIONS_PER_HOST)
        .user_agent(USER_AGENT);
    builder.build().map_err(|cause| format!("cannot set up HTTP: {}", root_cause(&cause)))
}

fn read_trust(TlsFiles { files, authorities, identity }: &TlsFiles) -> Result<Trust, String> {
    let read = |name: &String| {
        let located = files.locate(name).ok_or_else(|| format!("cannot find '{}'", shown(name)))?;
        files.read(&located).map_err(|cause| format!("cannot read '{name}': {cause}"))
    };
    let identity = identity.as_ref().map(|(certificate, key)| Ok::<_, String>((read(certificate)?, read(key)?)));
    Ok(Trust { authorities: authorities.iter().map(read).collect::<Result<_, _>>()?, identity: identity.transpose()? })
}

/// A script may pass a key itself where the name of its file belongs, and the key must not reach a log.
fn shown(name: &str) -> &str {
    if name.contains("-----BEGIN") { "(PEM text, where the name of a file belongs)" } else { name }
}

/// Returns where a reply redirects to, if it does.
fn redirection(response: &Response, from: &Url) -> Option<Result<Url, String>> {
    let is_redirect = matches!(response.status().as_u16(), 301..=303 | 307 | 308);
    let location = response.headers().get(LOCATION).filter(|_| is_redirect)?;
    Some(match from.join(&String::from_utf8_lossy(location.as_bytes())) {
        Ok(to) if from.scheme() == "https" && to.scheme() != "https" => {
            Err("the server has redirected the request from HTTPS to a URL that is not encrypted".into())
        }
        Ok(to) => Ok(to),
        Err(cause) => Err(format!("the server has redirected the request to a URL that is not valid: {cause}")),
    })
}

/// Whether a redirect stays in its origin, or only moves it from HTTP to HTTPS.
fn is_same_server(from: &Url, to: &Url) -> bool {
    from.origin() == to.origin() || (from.host() == to.host() && from.port().is_none() && to.port().is_none())
}

/// Returns the last URL in the form of [`Reply::url`].
fn reported_url(mut last: Url, first: &Url) -> String {
    if last == *first {
        return String::new();
    }
    _ = (last.set_username(""), last.set_password(None), last.set_fragment(None));
    match last.query() {
        Some("") => last.set_query(None),
        Some(query) if Some(query) == first.query() => last.set_query(Some("")),
        _ => {}
    }
    last.into()
}

fn joined(headers: &HeaderMap) -> Vec<(String, String)> {
    let mut values = BTreeMap::<_, Vec<_>>::new();
    for (name, value) in headers {
        values.entry(name.as_str()).or_default().push(String::from_utf8_lossy(value.as_bytes()));
    }
    values.into_iter().map(|(name, values)| (name.into(), values.join(", "))).collect()
}
