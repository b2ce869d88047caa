use moai_data::Sfmt;

use crate::classes::prelude::*;

/// Random numbers that are separate from `math.random`, and the same for a seed on every machine.
#[class(singleton)]
impl MOAIMath {
    /// Returns a number from 0 to 1, from 0 to `first`, or from `first` to `second`. It need not be whole.
    #[returns(number)]
    fn randSFMT(state: &mut State, first: Option<f64>, second: Option<f64>) -> f64 {
        let (low, high) = first.zip(second).unwrap_or((0.0, first.unwrap_or(1.0)));
        let outside = &mut state.outside;
        let word = outside.twister.get_or_insert_with(|| Sfmt::new(outside.random.u32(..))).next_u32();
        low + f64::from(word) * (1.0 / f64::from(u32::MAX)) * (high - low)
    }

    /// Starts the sequence that belongs to a seed.
    fn seedSFMT(state: &mut State, #[or(0)] seed: u32) {
        state.outside.twister = Some(Sfmt::new(seed));
    }
}
