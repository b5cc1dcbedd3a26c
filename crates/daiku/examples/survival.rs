//! A survival game's rules with no engine: its own pieces, wood that reaches only so far, claims, prices and a raid.
//!
//! Run it with `cargo run --example survival`.

use daiku::{
    Blast, Claims, Command, Door, Fill, Material, MaterialId, Opening, OpeningId, Piece, Plot, Pose, Prices, Prop,
    Result, Settings, Shape, Side, Socket, WhenBroken, World,
};

const WOOD: MaterialId = MaterialId(0);
const SETTLER: u64 = 1;
const RAIDER: u64 = 2;

fn main() -> Result<()> {
    let mut settings = Settings::default();
    settings.materials = vec![Material::new("wood", 150.0).with_reach(18.0, 20.0)];
    let mut world = World::new(settings)?;

    // The game's own pieces.
    let end = |y: f64, out: f64| Socket::new([0.0, y, 0.0], [0.0, out, 0.0]);
    let pillar = Prop::new("pillar").with_box([0.0, 1.0, 0.0], [0.2, 1.0, 0.2]).with_crossing(true);
    let pillar = pillar.with_socket(end(0.0, -1.0)).with_socket(end(2.0, 1.0));
    let chest = Prop::new("chest").with_box([0.0, 0.3, 0.0], [0.5, 0.3, 0.3]).with_bearing(false);
    world.define(pillar.clone())?;
    world.define(chest.clone())?;

    // Who may do what, and what it costs.
    let mut rules = (Claims::default(), Prices::new(10).with_prop("chest", 25).with_refund(0.5));
    rules.1.give(SETTLER, WOOD, 200);
    rules.1.give(RAIDER, WOOD, 50);
    let base = world.add_plot(Plot::default().with_owner(SETTLER))?;
    let mut build = |world: &mut World, player: u64, piece: Piece| {
        let changes = world.apply_for(player, &Command::Place(piece.with_owner(player).with_plot(base)), &mut rules)?;
        Ok::<_, daiku::Refusal>(changes.pieces()[0].id)
    };

    // A hut, and a lookout on two pillars that snap together.
    let mut walls = Vec::new();
    for side in Side::ALL {
        walls.push(build(&mut world, SETTLER, Piece::wall([0, 0, 0], side))?);
    }
    let foot = build(&mut world, SETTLER, pillar.piece(Pose::at([21.0, 0.0, 3.0])))?;
    let on_top = world.snap(&pillar, [21.1, 5.0, 3.0], [0.0, -1.0, 0.0], 0.0)?;
    build(&mut world, SETTLER, on_top)?;
    build(&mut world, SETTLER, Piece::floor([3, 1, 0]))?;
    let resting = world.snap(&chest, [20.0, 6.0, 2.0], [0.0, -1.0, 0.0], 90.0)?;
    let loot = build(&mut world, SETTLER, resting)?;

    // A bridge from the lookout goes only as far as wood reaches.
    for cell in 1.. {
        let floor = Piece::floor([3, 1, cell]);
        let stability = world.stability_if_placed(&floor.with_plot(base))?;
        match build(&mut world, SETTLER, floor) {
            Ok(_) => println!("floor {cell} of the bridge stands at {:.0}%", 100.0 * stability),
            Err(refusal) => {
                println!("floor {cell} is refused: {refusal}");
                assert_eq!((cell, refusal.code()), (3, "too_weak"));
                break;
            }
        }
    }
    let trespass = build(&mut world, RAIDER, Piece::ramp([1, 0, 0], Side::NegX)).unwrap_err();
    println!("the raider cannot build a way in: {trespass}");

    // A locked door, which leaves its doorway when it breaks.
    let doorway = Opening::new(Shape::rect(1.2, 2.2), [3.0, 1.1, 0.0]).with_fill(Fill::Door);
    let door = OpeningId(world.next_id());
    world.apply_for(SETTLER, &Command::cut(walls[2], doorway.with_when_broken(WhenBroken::Open)), &mut rules)?;
    rules.0.locked.insert(Door::Opening(door));
    let open = Command::SwingDoor { door: Door::Opening(door), open: true };
    println!("or walk in: {}", world.apply_for(RAIDER, &open, &mut rules).unwrap_err());

    // Weapons are the game's, and ask no policy.
    let is_clear = |world: &World, from: [f64; 3], dir: [f64; 3]| world.ray(from, dir, 4.0).is_none();
    world.apply(Command::DamageOpening { opening: door, amount: 100.0 })?;
    assert!(is_clear(&world, [3.0, 1.0, -2.0], [0.0, 0.0, 1.0]));
    world.apply(Command::Blast(Blast::new([6.4, 1.0, 3.0], 1.2, 120.0).with_carving(true)))?;
    assert!(is_clear(&world, [8.0, 1.0, 3.0], [-1.0, 0.0, 0.0]));
    println!(
        "the door is broken, and the east wall is breached at {:.0} health",
        world.health(walls[1]).unwrap_or(0.0)
    );

    let changes = world.apply(Command::Blast(Blast::new([21.0, 0.5, 3.5], 1.0, 400.0)))?;
    assert!(world.piece(foot).is_none() && changes.collapsed().iter().any(|fallen| fallen.piece == loot));
    println!("a blast under the lookout brings down {} pieces, and the chest is one", changes.collapsed().len());

    world.apply_for(SETTLER, &Command::Repair { piece: walls[1].into(), amount: 150.0 }, &mut rules)?;
    assert!(!is_clear(&world, [8.0, 1.0, 3.0], [-1.0, 0.0, 0.0]));
    println!("the settler mends the wall, and has {} wood left", rules.1.stock(SETTLER, WOOD));
    Ok(())
}

#[test]
fn the_raid_goes_as_told() {
    main().unwrap();
}
