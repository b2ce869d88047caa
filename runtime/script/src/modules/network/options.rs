//! Reads the options that a script gives for a server or a client.

use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use moai_net::{MAX_TOKEN, MAX_VERSION};

use crate::bind::prelude::*;
use crate::network::settings::NetworkSettings;
use crate::network::settings::{MAX_CONNECTIONS, MAX_SNAPSHOT_RATE};

const MAX_SECONDS: f64 = 1e6;

impl NetworkSettings {
    /// Reads a script's table of options.
    pub(crate) fn read(cx: &mut Cx, options: Local) -> Result<Self, String> {
        let (mut settings, mut problems) = (Self::default(), Vec::new());
        cx.for_each_pair(options, |cx, name, value| {
            let name = cx.text(name).unwrap_or_default();
            problems.extend(settings.set(cx, &name, value).err().map(|problem| format!("option '{name}': {problem}")));
        });
        problems.into_iter().min().map_or(Ok(settings), Err)
    }

    fn set(&mut self, cx: &Cx, name: &str, value: Local) -> Result<(), String> {
        let whole = |range: RangeInclusive<u32>| {
            let number = cx.number(value).filter(|&number| f64::from(number as u32) == number);
            let number = number.map(|number| number as u32).filter(|number| range.contains(number));
            number.ok_or_else(|| format!("it must be a whole number from {} to {}", range.start(), range.end()))
        };
        let flag = || cx.boolean(value).ok_or("it must be true or false");
        match name {
            "protocol" => self.protocol = Some(parse(cx, value)?),
            "bind" => self.bind = Some(parse(cx, value)?),
            "serverKey" => self.server_key = Some(parse(cx, value)?),
            "trustAnyServer" => self.trusts_any_server = Some(flag()?),
            "anyStep" => self.allows_any_step = Some(flag()?),
            "localPlayer" => self.has_local_player = Some(flag()?),
            "hold" => self.hold = Some(seconds(cx, value, 0.0)?),
            "version" => {
                let is_plain = |text: &String| text.len() <= MAX_VERSION && !text.contains(moai_net::is_unprintable);
                let version = cx.text(value).filter(is_plain);
                self.version = Some(version.ok_or(format!("it must be one line of at most {MAX_VERSION} bytes"))?);
            }
            "port" => self.port = Some(whole(0..=u16::MAX.into())? as u16),
            "maxConnections" => self.max_connections = Some(whole(1..=MAX_CONNECTIONS)?),
            "maxPerAddress" => self.max_per_address = Some(whole(1..=MAX_CONNECTIONS)?),
            "retries" => self.retries = Some(whole(0..=u32::MAX)?),
            "snapshotRate" => self.snapshot_rate = Some(whole(0..=MAX_SNAPSHOT_RATE)?),
            "timeout" => self.timeout = Some(seconds(cx, value, 0.0)?),
            "retryInterval" => self.retry_interval = Some(seconds(cx, value, 0.1)?),
            "token" => {
                let token = cx.bytes(value).filter(|token| token.len() <= MAX_TOKEN);
                self.token = Some(token.ok_or(format!("it must be a string of at most {MAX_TOKEN} bytes"))?.to_vec());
            }
            _ => return Err("there is no such option".into()),
        }
        Ok(())
    }
}

fn parse<T: FromStr<Err: ToString>>(cx: &Cx, value: Local) -> Result<T, String> {
    cx.text(value).ok_or("it must be a string")?.parse().map_err(|cause: T::Err| cause.to_string())
}

pub(crate) fn seconds(cx: &Cx, value: Local, least: f64) -> Result<Duration, String> {
    let seconds = cx.number(value).filter(|seconds| (least..=MAX_SECONDS).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or_else(|| format!("it must be from {least} to {MAX_SECONDS} seconds"))
}
