//! A summary of the game after each step, which tells a replay that it has diverged.
//!
//! The contents of the summary, and the hash, are part of the recording's format.

use moai_sim::scene::{Layer, Partition, Transform};
use moai_sim::{Id, World};

use crate::{Journal, Source};

/// FNV-1a.
#[derive(Clone, Copy)]
pub(crate) struct Digest(u64);

impl Default for Digest {
    fn default() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }
}

impl Digest {
    pub(crate) fn of(bytes: &[u8]) -> u64 {
        let mut digest = Self::default();
        digest.add(bytes);
        digest.0
    }

    pub(crate) fn add(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.add_word(byte.into()));
    }

    fn add_word(&mut self, word: u32) {
        self.0 = (self.0 ^ u64::from(word)).wrapping_mul(0x100_0000_01b3);
    }

    /// Leaves out addresses, as in `table: 0x7f3a10`, which differ from run to run.
    fn add_printed(&mut self, mut text: &[u8]) {
        while let Some(start) = text.windows(2).position(|pair| pair == b"0x") {
            self.add(&text[..start]);
            text = &text[start + 2..];
            text = &text[text.iter().take_while(|byte| byte.is_ascii_hexdigit()).count()..];
        }
        self.add(text);
    }
}

/// Shortens a digest to two bytes. A difference lasts, so if one step misses it, the next step finds it.
fn fold(digest: u64) -> [u8; 2] {
    ((digest ^ digest >> 16 ^ digest >> 32 ^ digest >> 48) as u16).to_le_bytes()
}

/// Digests of all that the game has printed and sent so far.
#[derive(Default)]
pub(crate) struct Digests {
    printed: Digest,
    pub(crate) sent: Digest,
}

impl Journal {
    pub fn note_printed(&self, text: &[u8]) {
        if let Some(mut state) = self.state().filter(|state| state.is_exact && !state.is_suspended) {
            state.digests.printed.add_printed(text);
        }
    }

    /// Records the summary, or compares it with the recorded one. `random` is the state of Lua's generator, and
    /// `passes` are the objects of the window's render table.
    pub fn check(&self, random: u64, world: &World, passes: &[Id]) {
        let Some([sent, printed]) = self.state().map(|state| [state.digests.sent.0, state.digests.printed.0]) else {
            return;
        };
        let summary = [random, scene_digest(world, passes), sent, printed].map(fold);
        let recorded = self.read(Source::Check, "", || summary);
        let Some(mut state) = self.state() else { return };
        let differences =
            ["it has drawn other random numbers", "its props are in other places", "it has sent other messages"];
        let compared = if state.player().is_some_and(|player| player.has_snapshots) { 2 } else { 3 };
        if let Some(aspect) = (0..compared).find(|&aspect| summary[aspect] != recorded[aspect]) {
            state.diverge(differences[aspect]);
        }
        // A `print` that was added to find a bug must not hide a real divergence later on.
        if summary[3] != recorded[3]
            && !state.has_diverged
            && !std::mem::replace(&mut state.has_printed_otherwise, true)
        {
            state.report("it has printed something else");
        }
    }
}

/// A digest of the props in these layers, in any order. Other objects may be garbage, which is no part of the game.
fn scene_digest(world: &World, passes: &[Id]) -> u64 {
    let partition = |&pass| world.follow::<Partition>(&world.get::<Layer>(pass)?.partition);
    let props = passes.iter().filter_map(partition).flat_map(Partition::all);
    props.filter_map(|found| world.get::<Transform>(found.prop)).fold(0, |sum, transform| {
        let mut digest = Digest::default();
        // Adding zero turns -0 into 0.
        transform.world.to_cols_array().iter().for_each(|number| digest.add_word((number + 0.0).to_bits()));
        sum.wrapping_add(digest.0)
    })
}
