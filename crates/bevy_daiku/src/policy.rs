//! The game's say in what its players may do.

use std::any::Any;

use bevy::prelude::*;
use daiku::Policy;

trait AnyPolicy: Policy + Any + Send + Sync {}

impl<P: Policy + Any + Send + Sync> AnyPolicy for P {}

/// On a [`Building`](crate::Building): the [`Policy`] that every [`Request`](crate::Request) and every
/// [`Builder`](crate::Builder)'s ghost is put to. A player asks as the owner that their
/// [`BuildTools`](crate::BuildTools) or their builder name, or else as 0. The building's own methods ask no policy.
#[derive(Component)]
pub struct BuildPolicy(Box<dyn AnyPolicy>);

impl BuildPolicy {
    /// Wraps a policy, such as `(Claims::default(), Prices::new(10))`.
    pub fn new(policy: impl Policy + Send + Sync + 'static) -> Self {
        Self(Box::new(policy))
    }

    /// The policy, if it is of this type.
    pub fn get<P: Policy + 'static>(&self) -> Option<&P> {
        (&*self.0 as &dyn Any).downcast_ref()
    }

    /// The policy, if it is of this type, to lock a door or to give a player wood.
    pub fn get_mut<P: Policy + 'static>(&mut self) -> Option<&mut P> {
        (&mut *self.0 as &mut dyn Any).downcast_mut()
    }
}

impl Policy for BuildPolicy {
    fn allow(&self, proposal: &daiku::Proposal) -> daiku::Result<()> {
        self.0.allow(proposal)
    }

    fn applied(&mut self, proposal: &daiku::Proposal) {
        self.0.applied(proposal);
    }
}
