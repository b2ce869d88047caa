/// Decides which fixtures may touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Filter {
    pub category: u16,
    pub mask: u16,
    /// Fixtures of one group always touch if it is positive, and never if it is negative.
    pub group: i16,
}

impl Default for Filter {
    fn default() -> Self {
        Self { category: 1, mask: u16::MAX, group: 0 }
    }
}

impl Filter {
    pub(crate) fn allows(self, other: Self) -> bool {
        if self.group == other.group && self.group != 0 {
            return self.group > 0;
        }
        self.mask & other.category != 0 && other.mask & self.category != 0
    }
}
