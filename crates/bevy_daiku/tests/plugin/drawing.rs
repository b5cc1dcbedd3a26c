//! The meshes that the plugin makes, held against the world's own geometry.

use bevy::{mesh::VertexAttributeValues, prelude::*};
use bevy_daiku::prelude::*;
use daiku::Command;

use crate::{
    game::{Game, wall},
    town::town,
};

/// A vertex's place in the world and its UV.
type Corner = (Vec3, Vec2);

/// The corners of all triangles drawn, or of those in one paint.
pub fn corners(game: &mut Game, paint: Option<&Handle<StandardMaterial>>) -> Vec<Corner> {
    let mut query = game.world_mut().query::<(&Mesh3d, &GlobalTransform, &MeshMaterial3d<StandardMaterial>)>();
    let mut corners = Vec::new();
    for (mesh, at, _) in query.iter(game.world()).filter(|(.., own)| paint.is_none_or(|paint| own.0 == *paint)) {
        let mesh = game.world().resource::<Assets<Mesh>>().get(mesh).unwrap();
        let positions = mesh.attribute(Mesh::ATTRIBUTE_POSITION).unwrap().as_float3().unwrap();
        let Some(VertexAttributeValues::Float32x2(uvs)) = mesh.attribute(Mesh::ATTRIBUTE_UV_0) else {
            panic!("no UVs")
        };
        corners
            .extend(mesh.indices().unwrap().iter().map(|i| (at.transform_point(positions[i].into()), uvs[i].into())));
    }
    corners
}

/// The slow twin of the plugin: every piece's triangles, straight from the world.
fn expected(world: &daiku::World) -> Vec<Corner> {
    let mut corners = Vec::new();
    for geometry in world.pieces().map(|(id, _)| world.geometry(id).unwrap()) {
        let offset = Vec2::from(geometry.uv_offset().map(|it| it as f32));
        let drawn = |daiku::Pane { mut mesh, fill, .. }| {
            // Glass is drawn without its edges.
            if fill == Fill::Glass {
                mesh.indices = [mesh.group(daiku::Part::Front), mesh.group(daiku::Part::Back)].concat();
            }
            mesh
        };
        let trims = geometry.frames().into_iter().map(|it| it.mesh).chain(geometry.panes().into_iter().map(drawn));
        for mesh in trims.chain([geometry.mesh()]) {
            let corner = |i: usize| {
                (geometry.pose().transform_point(mesh.positions[i]).to_bevy(), offset + Vec2::from(mesh.uvs[i]))
            };
            corners.extend(mesh.indices.iter().map(|&i| corner(i as usize)));
        }
    }
    corners
}

fn assert_shows_the_world(game: &mut Game) {
    let (mut drawn, expected) = (corners(game, None), expected(&game.building()));
    assert_eq!(drawn.len(), expected.len());
    for (at, uv) in expected {
        let error = |index: usize| drawn[index].0.distance(at) + drawn[index].1.distance(uv);
        let nearest = (0..drawn.len()).min_by(|&a, &b| error(a).total_cmp(&error(b))).unwrap();
        assert!(error(nearest) < 1e-4, "nothing is drawn at {at} with UV {uv}");
        drawn.swap_remove(nearest);
    }
}

#[test]
fn after_any_edits_the_meshes_are_the_worlds_geometry() {
    for effects in [Effects::new(0.0, 0.0), Effects::new(0.03, 0.02)] {
        let mut game = Game::drawn();
        let player = game.spawn(BuildHistory::default());
        let home = game.home;
        game.world_mut().entity_mut(home).insert(effects);
        let mut dice = crate::random::Dice(7);
        for round in 0..600 {
            // Across the corner of four chunks.
            let cell = [dice.roll(3) - 1, dice.roll(2), dice.roll(3) - 1];
            let side = Side::ALL[dice.roll(4) as usize];
            let kinds = [
                Piece::wall(cell, side),
                Piece::wall(cell, side),
                Piece::floor(cell),
                Piece::ramp(cell, side),
                Piece::roof(cell),
            ];
            let piece = kinds[dice.roll(5) as usize];
            let at =
                IVec3::from(cell).as_vec3() * vec3(6.0, 4.0, 6.0) + vec3(dice.roll(6) as f32, 2.0, dice.roll(6) as f32);
            let opening = Opening::new(Shape::rect(1.5, 1.0), at.to_daiku()).with_fill(Fill::Glass);
            let request = match dice.roll(10) {
                0 => Request::undo(player),
                1 => Request::apply(player, Command::Remove(piece.site.into())),
                2 | 3 => Request::apply(player, Command::Cut { piece: piece.site.into(), opening }),
                4 => Request::apply(player, Command::Edit { piece: piece.site.into(), edit: Edit::tiles([1]) }),
                5 => Request::apply(
                    player,
                    Command::SetMaterial { piece: piece.site.into(), material: MaterialId::STONE },
                ),
                _ => Request::apply(player, Command::Place(piece)),
            };
            game.world_mut().write_message(request);
            if dice.roll(2) == 0 {
                game.update();
            }
            if round % 60 == 59 {
                game.wait(0.1);
                assert_shows_the_world(&mut game);
            }
        }
        assert!(game.heard::<BuildingChanged>().len() > 150 && game.building().opening_count() > 0);
    }
}

#[test]
fn each_surface_gets_its_own_paint() {
    let mut game = Game::drawn();
    let [front, back, rim, lining, styled] = [(); 5].map(|()| game.add::<StandardMaterial>(Color::WHITE));
    let finish = Finish::all(rim.clone()).with_front(front.clone()).with_back(back.clone()).with_lining(lining.clone());
    let id = game.place(wall());
    game.cut(id, Opening::new(Shape::circle(1.0), [3.0, 2.0, 0.0]));
    game.place(Piece::floor([9, 0, 9]).with_style(4));
    game.looks().set_material(MaterialId::WOOD, finish).set_piece_finish(4, Finish::all(styled.clone()));
    game.update();

    let mut lies = |paint, test: fn(Vec3) -> bool| {
        let corners = corners(&mut game, Some(paint));
        !corners.is_empty() && corners.iter().all(|corner| test(corner.0))
    };
    assert!(lies(&front, |at| at.z < -0.09) && lies(&back, |at| at.z > 0.09));
    assert!(lies(&lining, |at| at.xy().distance(vec2(3.0, 2.0)) < 1.01));
    assert!(lies(&rim, |at| at.xy().distance(vec2(3.0, 2.0)) > 1.9));
    assert!(lies(&styled, |at| at.x > 50.0));
}

#[test]
fn an_edit_rebuilds_what_it_touches_and_an_idle_frame_nothing() {
    let mut game = Game::drawn();
    game.building().replace(town(2000));
    game.update();
    let loaded = game.stats();
    assert!(loaded.meshes < 200, "{loaded:?}");

    let (id, _) = game.building().pieces().nth(1000).map(|(id, piece)| (id, *piece)).unwrap();
    game.apply(Command::Damage { piece: id.into(), amount: 1.0 });
    game.wait(0.1);
    assert_eq!(game.stats(), loaded);

    let material = MaterialId((game.building().piece(id).unwrap().material.0 + 1) % 3);
    game.apply(Command::SetMaterial { piece: id.into(), material });
    let edited = game.stats();
    assert!((1..=20).contains(&(edited.pieces_rebuilt - loaded.pieces_rebuilt)), "{loaded:?} {edited:?}");
    assert!((2..=4).contains(&(edited.chunks_rebuilt - loaded.chunks_rebuilt)), "{loaded:?} {edited:?}");
}

#[test]
fn nothing_is_left_behind_by_a_world_that_goes() {
    let mut game = Game::drawn();
    let home = game.home;
    let ways: [fn(EntityWorldMut); 3] =
        [|mut it| _ = it.insert(Building::default()), |mut it| _ = it.remove::<Building>(), |it| it.despawn()];
    for end in ways {
        game.world_mut().entity_mut(home).insert(Building::new(town(100)));
        game.update();
        assert!(game.stats().meshes > 0);
        end(game.world_mut().entity_mut(home));
        game.wait(0.05);
        assert!(game.all::<With<Mesh3d>>().is_empty() && game.world().resource::<Assets<Mesh>>().is_empty());
        assert_eq!(game.stats().meshes, 0);
    }
}

#[test]
fn rolling_back_to_a_clone_is_drawn() {
    let mut game = Game::drawn();
    game.place(wall());
    let saved = game.building().clone();
    game.place(Piece::floor([0, 1, 0]));
    *game.building() = saved;
    game.update();
    assert_shows_the_world(&mut game);
}

#[test]
fn normal_maps_get_the_tangents_that_bevy_would_make() {
    let mut game = Game::drawn();
    game.place(Piece::wall([0, 0, 0], Side::NegX));
    let entity = game.only::<With<Mesh3d>>();
    let mesh = game.the::<Mesh3d>(entity).id();
    let mesh = game.world().resource::<Assets<Mesh>>().get(mesh).unwrap().clone();
    let tangents = |mesh: &Mesh| match mesh.attribute(Mesh::ATTRIBUTE_TANGENT) {
        Some(VertexAttributeValues::Float32x4(tangents)) => {
            tangents.iter().map(|&it| Vec4::from(it)).collect::<Vec<_>>()
        }
        _ => panic!("no tangents"),
    };
    for (ours, theirs) in tangents(&mesh).into_iter().zip(tangents(&mesh.with_generated_tangents().unwrap())) {
        assert!(ours.abs_diff_eq(theirs, 1e-4), "{ours} {theirs}");
    }
}

#[test]
fn pieces_arrive_alone_and_leave_as_debris_with_their_shape() {
    let mut game = Game::drawn();
    let home = game.home;
    game.world_mut().entity_mut(home).insert(Effects::new(0.1, 0.2));
    let prop = game.place(wall());
    let arriving = game.only::<With<Arriving>>();
    assert!(game.the::<Arriving>(arriving).rest.translation.abs_diff_eq(vec3(3.0, 2.0, 0.0), 1e-4));
    assert_eq!(game.stats().meshes, 0);
    game.cut(prop, Opening::new(Shape::circle(1.0), [3.0, 2.0, 0.0]));
    game.place(Piece::floor([0, 1, 0]));
    assert_shows_the_world(&mut game);
    game.the::<Transform>(arriving).scale = Vec3::splat(0.5);
    game.wait(0.2);
    assert!(game.all::<With<Arriving>>().is_empty());
    assert_shows_the_world(&mut game);

    let standing = corners(&mut game, None).len();
    game.apply(Command::Remove(prop.into()));
    let mut debris: Vec<_> = game.all::<With<Debris>>().into_iter().map(|it| *game.the::<Debris>(it)).collect();
    debris.sort_by_key(|debris| debris.distance);
    let fates: Vec<_> = debris.iter().map(|it| (it.piece.site.kind(), it.distance.is_some())).collect();
    assert_eq!(fates, [(Kind::Wall, false), (Kind::Floor, true)]);
    assert_eq!(corners(&mut game, None).len(), standing);
    game.wait(0.3);
    assert!(game.all::<With<Mesh3d>>().is_empty());
}

#[test]
fn ghosts_and_scenery_are_drawn_in_their_paints() {
    let mut game = Game::drawn();
    let [allowed, refused, rock] = [(); 3].map(|()| game.add::<StandardMaterial>(Color::WHITE));
    game.looks().set_ghost(allowed.clone(), refused.clone()).set_scenery(Some(rock.clone().into()));
    let ghost = game.spawn(Ghost::new(vec![Piece::wall([10, 0, 0], Side::NegZ), Piece::wall([11, 0, 0], Side::NegZ)]));
    game.update();
    let drawn = corners(&mut game, Some(&allowed));
    assert!(drawn.iter().all(|it| it.0.x > 59.9) && drawn.iter().any(|it| it.0.x > 71.9));
    game.the::<Ghost>(ghost).refused = true;
    game.update();
    assert_eq!((corners(&mut game, Some(&allowed)).len(), corners(&mut game, Some(&refused)).len()), (0, drawn.len()));
    game.the::<Ghost>(ghost).pieces.clear();

    let scenery = daiku::Scenery::from_triangles([[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0]]]).unwrap();
    let changes = game.apply(Command::AddScenery(scenery.with_pose(daiku::Pose::at([0.0, 5.0, 0.0]))));
    assert_eq!(corners(&mut game, Some(&rock)).iter().map(|it| it.0.y).collect::<Vec<_>>(), [5.0; 6]);
    game.apply(changes.inverse());
    assert!(corners(&mut game, None).is_empty());
}
