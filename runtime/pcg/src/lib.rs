//! Lets laminar compile for the web. Only laminar's link conditioner draws from this generator, and we never make one.

use rand::rngs::StdRng;
use rand::{Error, RngCore, SeedableRng};

#[derive(Clone, Debug)]
pub struct Pcg64Mcg(StdRng);

impl Pcg64Mcg {
    pub fn new(seed: u64) -> Self {
        Self(StdRng::seed_from_u64(seed))
    }
}

impl RngCore for Pcg64Mcg {
    fn next_u32(&mut self) -> u32 {
        self.0.next_u32()
    }

    fn next_u64(&mut self) -> u64 {
        self.0.next_u64()
    }

    fn fill_bytes(&mut self, bytes: &mut [u8]) {
        self.0.fill_bytes(bytes);
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Error> {
        self.0.try_fill_bytes(bytes)
    }
}
