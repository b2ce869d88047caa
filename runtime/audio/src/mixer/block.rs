//! A short stretch of sound, with a buffer for each channel.

/// The right channel is empty if the block is mono.
#[derive(Default)]
pub(super) struct Block(pub(super) [Vec<f32>; 2]);

/// Returns a function from a frame's index to a value that leaves `from` before the first of `frames`, and reaches
/// `to` at the last.
pub(super) fn ramp(from: f32, to: f32, frames: usize) -> impl Fn(usize) -> f32 {
    let (slope, last) = ((to - from) / frames as f32, frames as i32 - 1);
    // Converting from `i32` lets the compiler use vectors.
    move |index| to - slope * (last - index as i32) as f32
}

impl Block {
    pub(super) fn len(&self) -> usize {
        self.0[0].len()
    }

    pub(super) fn clear(&mut self) {
        self.0.iter_mut().for_each(Vec::clear);
    }

    /// Makes it a stereo block of silence.
    pub(super) fn silence(&mut self, frames: usize) {
        self.clear();
        self.append_silence(frames, 2);
    }

    pub(super) fn append_silence(&mut self, frames: usize, channels: usize) {
        self.0.iter_mut().take(channels).for_each(|channel| channel.resize(channel.len() + frames, 0.0));
    }

    /// Appends interleaved samples. Surround channels go to both sides.
    pub(super) fn append(&mut self, samples: &[f32], channels: usize) {
        let [left, right] = &mut self.0;
        match channels {
            1 => left.extend(samples),
            2 => {
                let frames = samples.as_chunks::<2>().0;
                left.extend(frames.iter().map(|frame| frame[0]));
                right.extend(frames.iter().map(|frame| frame[1]));
            }
            _ => samples.chunks_exact(channels).for_each(|frame| {
                let surround = 0.5 * frame[2..].iter().sum::<f32>();
                left.push(frame[0] + surround);
                right.push(frame[1] + surround);
            }),
        }
    }

    /// Adds a block of the same length to this stereo one, with a gain for each side that goes from `from` to `to`.
    pub(super) fn add(&mut self, other: &Self, from: [f32; 2], to: [f32; 2]) {
        for (side, sums) in self.0.iter_mut().enumerate() {
            let samples = if other.0[side].is_empty() { &other.0[0] } else { &other.0[side] };
            let pairs = sums.iter_mut().zip(samples);
            if from[side] == to[side] {
                pairs.for_each(|(sum, sample)| *sum += sample * to[side]);
            } else {
                let gain = ramp(from[side], to[side], samples.len());
                pairs.enumerate().for_each(|(index, (sum, sample))| *sum += sample * gain(index));
            }
        }
    }

    pub(super) fn frames_mut(&mut self) -> impl Iterator<Item = [&mut f32; 2]> {
        let [left, right] = &mut self.0;
        left.iter_mut().zip(right).map(|(left, right)| [left, right])
    }
}
