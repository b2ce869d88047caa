//! The runtime for browsers. The page, in `../page`, has the loop and the devices, and drives this program with
//! [messages](messages).

mod bridge;
mod desktop;
mod fetch;
mod host;
mod load;
mod messages;
mod network;
mod screen;
mod speaker;
mod storage;
mod webgl;

fn main() {}
