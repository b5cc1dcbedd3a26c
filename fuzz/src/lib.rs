//! What the fuzz targets do with a world that they were able to make.

use std::sync::LazyLock;

use daiku::{Blast, Claims, Command, Input, Pose, Scenery, Vec3, Walker, World};
use daiku_net::{Client, Credential, GuestId, Hello, Options, Record, Server};

/// Draws, shoots at, blasts, walks in, saves, demolishes and rolls back a world, and panics if anything is amiss.
pub fn exercise(mut world: World) {
    let ids: Vec<_> = world.pieces().map(|(id, _)| id).take(24).collect();
    for geometry in ids.iter().filter_map(|&id| world.geometry(id)) {
        assert!(geometry.mesh().positions.iter().flatten().all(|c| c.is_finite()));
        let _ = (geometry.colliders(), geometry.frames(), geometry.panes(), geometry.holes());
        let mut walker = Walker::at(geometry.pose().transform_point([1.0, 0.0, 0.0]));
        let _ = world.ray(walker.feet() + Vec3::new(1.0, 2.0, 3.0), [0.1, -0.2, -1.0], 20.0);
        walker.step(&world, Input::walk([1.0, 0.0, 2.0]), 0.02);
        assert!(walker.feet().length().is_finite());
        if let Some(prop) = world.props().next() {
            let _ = world.snap(prop, walker.feet() + Vec3::Y, [-1.0, -1.0, 0.0], 30.0);
        }
        let blast = Command::Blast(Blast::new(walker.feet(), 1.5, 20.0).with_carving(true));
        let _ = world.check_for(0, &blast, &Claims::default());
        if let Some(room) = world.room_at(walker.feet() + Vec3::Y) {
            assert!(room.area > 0.0 && (0.0..=1.0).contains(&room.covered));
            let _ =
                (world.clone().place_figure(room.floor()), world.clone().place_figure(world.roof_over(&room, 30.0)));
        }
    }
    ride(world.clone());
    let bytes = world.to_bytes();
    // Items under one key are all given the same scenery, so such a world may load as another.
    if world.all_scenery().all(|(_, scenery)| scenery.key().is_none()) {
        assert_eq!(World::from_bytes(&bytes).expect("a world's own save loads").to_bytes(), bytes);
    }
    if let Some(&id) = ids.first() {
        let checkpoint = world.checkpoint();
        let removal = world.apply(Command::Remove(id.into())).expect("any piece can be removed");
        assert_eq!(world.rollback(&checkpoint).placed().count(), removal.removed().count());
        assert_eq!(world.to_bytes(), bytes, "a rollback is exact");
    }
}

/// Moves each of the first plots under a walker, and digs under another.
fn ride(mut world: World) {
    let plots: Vec<_> = world.plots().map(|(id, plot)| (id, plot.pose)).take(4).collect();
    for (id, pose) in plots {
        let mut walker = Walker::at(pose.transform_point([1.0, 0.1, 1.0]));
        for degrees in [0.0, 40.0] {
            let _ = world.move_plot(id, Pose { position: pose.position + Vec3::X, ..pose.turned(degrees) });
            walker.step(&world, Input::walk([1.0, 0.0, 2.0]), 0.02);
        }
        assert!(walker.feet().length().is_finite());
    }
    let field = world.all_scenery().find(|(_, scenery)| scenery.heights().is_some()).map(|(id, it)| (id, it.pose));
    if let Some((scenery, pose)) = field {
        let dig = Command::SetHeights { scenery, from: [0, 1], columns: 2, heights: vec![-1.0, 2.0] };
        world.apply(dig).expect("every field has two columns and two rows");
        Walker::at(pose.position).step(&world, Input::walk([1.0, 0.0, 2.0]), 0.02);
    }
}

/// Adds scenery to a world, shoots at it and exercises the world.
pub fn exercise_scenery(scenery: Scenery) {
    let corner = scenery.vertices()[scenery.triangles()[0][0] as usize];
    let mut world = World::default();
    if world.add_scenery(scenery).is_ok() {
        let _ = world.ray(corner + Vec3::Y, -Vec3::Y, 2.0);
        exercise(world);
    }
}

/// A server of a world with most kinds of thing, and a client that has joined it and has a walker.
pub fn joined() -> (Server<Option<Claims>>, GuestId, Client) {
    static WORLD: LazyLock<World> = LazyLock::new(|| {
        World::from_bytes(include_bytes!("../../crates/daiku/tests/samples/version-2-camp.daiku"))
            .expect("the sample loads")
    });
    let mut server = Server::new(Record::new(WORLD.clone()), None, Options::default()).expect("the defaults are sound");
    let mut client = Client::new(Credential::Guest("one".into()), None, 1);
    client.enter();
    client.connected();
    let hello = Hello::from_bytes(&client.outgoing().expect("it says hello")).expect("that is sound");
    let guest = server.join(&hello, 1, "one");
    for _ in 0..3 {
        client.outgoing().iter().for_each(|frame| server.receive(guest, frame).expect("its frames are sound"));
        server
            .tick(|_, _| Ok(()))
            .frames
            .iter()
            .for_each(|(_, frame)| client.receive(frame).expect("and so are these"));
    }
    (server, guest, client)
}

/// Bytes as several frames, so that what one leaves behind meets the next.
pub fn frames(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split(|&byte| byte == 0xf5).take(16)
}
