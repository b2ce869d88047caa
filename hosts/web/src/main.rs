//! The runtime for browsers. The page, in `../page`, has the loop and the devices, and drives this program with
//! [messages](messages).

mod bridge;
mod host;
mod load;
mod messages;
mod network;
mod screen;
mod speaker;
mod storage;
mod webgl;

static NOTICES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/notices"));

fn main() {
    // Nothing here reads the notices, but `package` finds them in the program's file.
    std::hint::black_box(NOTICES);
}
