pub type Result<T = ()> = std::result::Result<T, Error>;

/// Why a call has changed nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("the body has been destroyed")]
    BodyGone,
    #[error("the fixture has been destroyed")]
    FixtureGone,
    #[error("the joint has been destroyed")]
    JointGone,
    #[error("the world is locked while a collision handler runs")]
    Locked,
    #[error("the world has stopped, because its solver failed")]
    Failed,
    #[error("the shape cannot be made from {0} vertices")]
    VertexCount(usize),
    #[error("{0}")]
    Invalid(&'static str),
}

pub(crate) fn require(condition: bool, otherwise: &'static str) -> Result {
    if condition { Ok(()) } else { Err(Error::Invalid(otherwise)) }
}
