//! Carries out requests, as the players who made them.

use bevy::prelude::*;
use daiku::Command;

use crate::{
    BuildPolicy, BuildTools, Builder,
    builder::asker,
    building::{BuildHistory, Building, BuildingLookup},
    messages::{Action, Refused, Request},
};

pub(crate) fn carry_out(
    mut requests: MessageReader<Request>,
    mut refusals: MessageWriter<Refused>,
    mut buildings: Query<(&mut Building, Option<&mut BuildPolicy>)>,
    owners: Query<AnyOf<(&BuildTools, &Builder)>>,
    mut histories: Query<&mut BuildHistory>,
    lookup: BuildingLookup,
    #[cfg(feature = "online")] mut connections: Query<&mut crate::Online>,
) {
    for &Request { player, ref action, is_recorded } in requests.read() {
        let found = lookup.of(&[player]).and_then(|home| Some((home, buildings.get_mut(home).ok()?)));
        let Some((home, (mut building, policy))) = found else {
            warn!("a `Request` was dropped, because {player} is in no `Building`");
            continue;
        };
        #[cfg(feature = "online")]
        if let Ok(mut online) = connections.get_mut(home) {
            let refusal = online.request(&mut building, player, action, is_recorded).err();
            refusals.write_batch(refusal.map(|refusal| Refused { building: home, player, refusal }));
            continue;
        }
        let mut unkept = BuildHistory::default();
        let history = histories.get_mut(player).ok().filter(|_| is_recorded).map_or(&mut unkept, Mut::into_inner);
        let history = history.of(building.era());
        let (tools, builder) = owners.get(player).unwrap_or_default();
        let owner = asker(tools, builder);
        let result = building.change(|world| match (action, policy.map(Mut::into_inner)) {
            (Action::Apply(command), None) => history.apply(world, Command::clone(command)),
            (Action::Undo, None) => history.undo(world),
            (Action::Redo, None) => history.redo(world),
            (Action::Apply(command), Some(policy)) => {
                world.apply_for(owner, command, policy).inspect(|it| history.record(it))
            }
            (Action::Undo, Some(policy)) => history.undo_for(world, owner, policy),
            (Action::Redo, Some(policy)) => history.redo_for(world, owner, policy),
        });
        if let Err(refusal) = result {
            refusals.write(Refused { building: home, player, refusal });
        } else if let Some(latest) = building.unpublished.last_mut() {
            latest.player = Some(player);
        }
    }
}
