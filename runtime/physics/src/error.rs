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
    #[error("the solver must be 2 or 3")]
    UnknownSolver,
    #[error("the solver must be chosen before the world's first body is added")]
    SolverInUse,
    #[error("Box2D 3 has no {0}; leave out setSolver(3) to use them")]
    NeedsSolver2(&'static str),
    #[error("{0} need Box2D 3; call setSolver(3) on the world before its first body")]
    NeedsSolver3(&'static str),
    #[error("{0}")]
    Invalid(&'static str),
}

pub(crate) const WRONG_KIND: Error = Error::Invalid("the joint is of another kind");

#[inline]
pub(crate) fn require(condition: bool, otherwise: &'static str) -> Result {
    if condition { Ok(()) } else { Err(Error::Invalid(otherwise)) }
}
