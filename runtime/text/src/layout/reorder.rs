//! Moves the glyphs of each line from the order of the string to the order in which they are seen.

use unicode_bidi::BidiInfo;

use super::{Layout, Placed};

impl Layout {
    pub(super) fn reorder(&mut self) {
        for line in &mut self.lines {
            let (glyphs, spaces) = (&mut self.glyphs[line.glyphs.clone()], &mut self.spaces[line.spaces.clone()]);
            let last_glyph = glyphs.last().map(|placed| placed.byte);
            let mut all: Vec<_> = glyphs.iter_mut().chain(spaces).collect();
            all.sort_by_key(|placed| placed.byte);
            let mut clusters: Vec<_> = all.chunk_by_mut(|a, b| a.byte == b.byte).collect();
            let levels: Vec<_> = clusters.iter().map(|cluster| self.runs[cluster[0].run as usize].level).collect();
            if levels.iter().all(|level| level.is_ltr()) {
                continue;
            }
            // The spaces at the end hang beyond the line.
            let count = clusters.partition_point(|cluster| Some(cluster[0].byte) <= last_glyph);
            let mut edges: Vec<_> = clusters.iter().map(|cluster| cluster[0].cluster_left()).collect();
            edges.extend(clusters.last().map(|last| last[0].cluster_left() + last[0].cluster_width));

            let mut pen = 0.0;
            for number in BidiInfo::reorder_visual(&levels[..count]) {
                move_to(clusters[number], pen);
                pen += edges[number + 1] - edges[number];
            }
            line.rect.max.x = pen;
            for number in (count..clusters.len()).filter(|&number| levels[number].is_rtl()) {
                move_to(clusters[number], edges[count] - edges[number + 1]);
            }
        }
    }
}

fn move_to(cluster: &mut [&mut Placed], left: f32) {
    cluster.iter_mut().for_each(|placed| placed.pen.x = left + placed.inset);
}
