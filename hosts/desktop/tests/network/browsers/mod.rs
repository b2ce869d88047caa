//! A server's WebSocket and WebTransport listeners, with clients that do what a browser does.

mod bounds;
mod certificates;
mod clients;
mod eviction;
mod player;
mod proxies;
mod transports;
