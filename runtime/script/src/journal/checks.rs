//! A summary of the game after each step, which tells a replay that it has diverged.
//!
//! What is summed up, and how, is part of the recording's format.

use moai_sim::scene::{Layer, Partition, Transform};

use super::{Journal, Source};
use crate::vm::Cx;

/// FNV-1a.
#[derive(Clone, Copy)]
pub(super) struct Digest(u64);

impl Default for Digest {
    fn default() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }
}

impl Digest {
    pub(super) fn of(bytes: &[u8]) -> u64 {
        let mut digest = Self::default();
        digest.add(bytes);
        digest.0
    }

    pub(super) fn add(&mut self, bytes: &[u8]) {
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

/// A difference lasts, so two bytes a step are enough to find it at once nearly always, and else a step later.
fn fold(digest: u64) -> [u8; 2] {
    ((digest ^ digest >> 16 ^ digest >> 32 ^ digest >> 48) as u16).to_le_bytes()
}

/// Of all that has left the game so far.
#[derive(Default)]
pub(super) struct Digests {
    printed: Digest,
    pub(super) sent: Digest,
}

impl Journal {
    pub(crate) fn note_printed(&self, text: &[u8]) {
        if let Some(mut book) = self.book().filter(|book| book.is_exact) {
            book.digests.printed.add_printed(text);
        }
    }
}

impl Cx {
    /// Records the summary, or compares it.
    pub(crate) fn check_against_journal(&mut self) {
        if !self.outside.journal.is_exact() {
            return;
        }
        let chance = self.scope(|cx| cx.call_private("randomState", |_| {}).and_then(|[state]| cx.number(state)));
        let (scene, journal) = (self.scene_digest(), &self.outside.journal);
        let Some([sent, printed]) = journal.book().map(|book| [book.digests.sent.0, book.digests.printed.0]) else {
            return;
        };
        let summary = [chance.unwrap_or_default() as u64, scene, sent, printed].map(fold);
        let recorded = journal.read(Source::Check, "", || summary);
        let Some(mut book) = journal.book() else { return };
        let differences =
            ["it has drawn other random numbers", "its props are in other places", "it has sent other messages"];
        if let Some(aspect) = (0..differences.len()).find(|&aspect| summary[aspect] != recorded[aspect]) {
            book.diverge(differences[aspect]);
        }
        // A `print` that was added to find a bug must not hide a real divergence later on.
        if summary[3] != recorded[3] && !book.has_diverged && !std::mem::replace(&mut book.has_printed_otherwise, true)
        {
            book.report("it has printed something else");
        }
    }

    /// Of the props in the window's layers, in any order. Other objects may be garbage, which is no part of the game.
    fn scene_digest(&mut self) -> u64 {
        let (passes, world) = (self.scope(|cx| cx.objects_in(cx.fixtures.screen)), &self.world);
        let partition = |pass| world.follow::<Partition>(&world.get::<Layer>(pass)?.partition);
        let props = passes.into_iter().filter_map(partition).flat_map(Partition::all);
        props.filter_map(|found| world.get::<Transform>(found.prop)).fold(0, |sum, transform| {
            let mut digest = Digest::default();
            // Adding zero makes one zero of the two.
            transform.world.to_cols_array().iter().for_each(|number| digest.add_word((number + 0.0).to_bits()));
            sum.wrapping_add(digest.0)
        })
    }
}
