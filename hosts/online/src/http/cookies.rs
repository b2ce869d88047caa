//! Cookies for `MOAIHttpTask`, which keeps them in curl's file format: a line for each, with tabs between its fields.

use std::fmt::Write;
use std::time::SystemTime;

use cookie_store::{Cookie, CookieDomain, CookieExpiration, CookieStore};
use reqwest::Url;
use reqwest::header::{HeaderMap, SET_COOKIE};

const FIRST_LINE: &str = "# Netscape HTTP Cookie File\n";
const HTTP_ONLY: &str = "#HttpOnly_";
/// The least that RFC 6265 asks a client to keep.
const MAX_COOKIES: usize = 3000;
const MAX_COOKIE_BYTES: usize = 4096;

pub(super) struct Cookies(CookieStore);

impl Cookies {
    /// Lines that are not cookies are left out, as curl does.
    pub(super) fn parse(text: &str) -> Self {
        let mut store = CookieStore::new();
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        for line in text.lines() {
            let fields: Vec<_> = line.strip_prefix(HTTP_ONLY).unwrap_or(line).split('\t').collect();
            let [domain, has_subdomains, path, is_secure, expiry, name, value] = fields[..] else { continue };
            let domain = domain.trim_start_matches('.');
            let (Ok(url), Ok(expiry)) = (Url::parse(&format!("https://{domain}/")), expiry.parse::<u64>()) else {
                continue;
            };
            let attributes = [
                (has_subdomains == "TRUE").then(|| format!("; Domain={domain}")),
                (is_secure == "TRUE").then(|| "; Secure".into()),
                line.starts_with(HTTP_ONLY).then(|| "; HttpOnly".into()),
                (expiry > 0).then(|| format!("; Max-Age={}", expiry.saturating_sub(now))),
            ];
            _ = store.parse(
                &format!("{name}={value}; Path={path}{}", String::from_iter(attributes.into_iter().flatten())),
                &url,
            );
        }
        Self(store)
    }

    pub(super) fn header_for(&self, url: &Url) -> Option<String> {
        let pairs: Vec<_> = self.0.get_request_values(url).map(|(name, value)| format!("{name}={value}")).collect();
        (!pairs.is_empty()).then(|| pairs.join("; "))
    }

    pub(super) fn collect(&mut self, url: &Url, headers: &HeaderMap) {
        let cookies = headers.get_all(SET_COOKIE).iter().filter_map(|value| value.to_str().ok());
        for cookie in cookies.filter(|cookie| cookie.len() <= MAX_COOKIE_BYTES && !cookie.contains('\t')) {
            let Ok(cookie) = Cookie::parse(cookie, url) else { continue };
            // A cookie for `com` would go to every such host.
            let is_too_wide = matches!(&cookie.domain, CookieDomain::Suffix(domain)
                if !domain.trim_matches('.').contains('.') && Some(domain.as_str()) != url.host_str());
            if !is_too_wide {
                _ = self.0.insert(cookie.into_owned(), url);
            }
        }
    }

    pub(super) fn to_text(&self) -> String {
        let mut text = String::from(FIRST_LINE);
        for cookie in self.0.iter_unexpired().take(MAX_COOKIES) {
            let scope = match &cookie.domain {
                CookieDomain::HostOnly(host) => format!("{host}\tFALSE"),
                CookieDomain::Suffix(domain) => format!(".{domain}\tTRUE"),
                _ => continue,
            };
            let expiry = if let CookieExpiration::AtUtc(time) = cookie.expires { time.unix_timestamp() } else { 0 };
            let is_secure = if cookie.secure() == Some(true) { "TRUE" } else { "FALSE" };
            let (path, name, value) = (&*cookie.path, cookie.name(), cookie.value());
            let prefix = if cookie.http_only() == Some(true) { HTTP_ONLY } else { "" };
            _ = writeln!(text, "{prefix}{scope}\t{path}\t{is_secure}\t{expiry}\t{name}\t{value}");
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cookie_for_a_top_level_domain_is_refused_and_http_only_is_kept() {
        let (mut cookies, mut headers) = (Cookies::parse(""), HeaderMap::new());
        for cookie in ["wide=1; Domain=test", "own=2; Domain=game.test; HttpOnly"] {
            headers.append(SET_COOKIE, cookie.parse().unwrap());
        }
        cookies.collect(&Url::parse("https://www.game.test/").unwrap(), &headers);
        let expected = format!("{FIRST_LINE}#HttpOnly_.game.test\tTRUE\t/\tFALSE\t0\town\t2\n");
        assert_eq!(Cookies::parse(&cookies.to_text()).to_text(), expected);
    }

    #[test]
    fn a_file_of_curl_gives_each_url_its_own_cookies() {
        let file = "# Netscape HTTP Cookie File\n#HttpOnly_.game.test\tTRUE\t/\tTRUE\t0\tsession\t1\n\
                    game.test\tFALSE\t/old\tFALSE\t5\texpired\t2\nother.test\tFALSE\t/a\tFALSE\t4000000000\tb\t3\n";
        let cookies = Cookies::parse(&Cookies::parse(file).to_text());
        let sent_to = |url| cookies.header_for(&Url::parse(url).unwrap());
        assert_eq!(sent_to("https://www.game.test/old").as_deref(), Some("session=1"));
        assert_eq!(sent_to("http://other.test/a/b").as_deref(), Some("b=3"));
        for url in ["http://game.test/old", "http://www.other.test/a", "http://other.test/"] {
            assert_eq!(sent_to(url), None, "{url}");
        }
    }
}
