//! An app with one building, stepped by frames and never by the clock.

use std::time::Duration;

use bevy::{ecs::query::QueryFilter, input::InputPlugin, prelude::*, time::TimeUpdateStrategy};
use bevy_daiku::prelude::*;

/// Seconds in a frame. A fixed step is two frames.
pub const FRAME: f64 = 1.0 / 128.0;

#[derive(Deref, DerefMut)]
pub struct Game {
    #[deref]
    pub app: App,
    pub home: Entity,
}

#[derive(Resource)]
struct Heard<M: Message>(Vec<M>);

impl Game {
    /// With no assets, so nothing is drawn.
    pub fn server() -> Self {
        Self::with(|app| app.add_plugins((MinimalPlugins, TransformPlugin, InputPlugin)))
    }

    /// With meshes and materials, but no GPU.
    #[cfg(feature = "render")]
    pub fn drawn() -> Self {
        Self::with(add_assets)
    }

    pub fn with(plugins: impl FnOnce(&mut App) -> &mut App) -> Self {
        fn listen<M: Message + Clone>(app: &mut App) {
            let hear =
                |mut messages: MessageReader<M>, mut heard: ResMut<Heard<M>>| heard.0.extend(messages.read().cloned());
            app.insert_resource(Heard::<M>(Vec::new())).add_systems(Last, hear);
        }
        let mut app = App::new();
        plugins(&mut app).add_plugins(DaikuPlugin);
        app.add_plugins((listen::<Refused>, listen::<BuildingChanged>, listen::<BuildingReplaced>, listen::<Landed>));
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(FRAME)));
        app.finish();
        app.cleanup();
        let home = app.world_mut().spawn(Building::default()).id();
        app.update();
        Self { app, home }
    }

    pub fn wait(&mut self, seconds: f64) {
        (0..(seconds / FRAME).round() as u32).for_each(|_| self.update());
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn the<C: Component<Mutability = bevy::ecs::component::Mutable>>(&mut self, entity: Entity) -> Mut<'_, C> {
        self.world_mut().get_mut(entity).expect("the entity has that component")
    }

    pub fn building(&mut self) -> Mut<'_, Building> {
        self.the(self.home)
    }

    pub fn all<F: QueryFilter>(&mut self) -> Vec<Entity> {
        self.world_mut().query_filtered::<Entity, F>().iter(self.world()).collect()
    }

    pub fn only<F: QueryFilter>(&mut self) -> Entity {
        let all = self.all::<F>();
        assert_eq!(all.len(), 1, "entities that match {}", std::any::type_name::<F>());
        all[0]
    }

    /// The messages of one type since this was last called.
    pub fn heard<M: Message>(&mut self) -> Vec<M> {
        std::mem::take(&mut self.world_mut().resource_mut::<Heard<M>>().0)
    }

    pub fn ask(&mut self, request: Request) {
        self.world_mut().write_message(request);
        self.update();
    }

    /// Applies a command, and lets a frame pass.
    pub fn apply(&mut self, command: daiku::Command) -> Changes {
        let changes = self.building().apply(command).unwrap();
        self.update();
        changes
    }

    pub fn place(&mut self, piece: Piece) -> PieceId {
        self.apply(daiku::Command::Place(piece)).placed().next().unwrap()
    }

    #[cfg(any(feature = "render", feature = "avian"))]
    pub fn add_to_building(&mut self, bundle: impl Bundle) {
        let home = self.home;
        self.world_mut().entity_mut(home).insert(bundle);
    }

    #[cfg(any(feature = "render", feature = "avian"))]
    pub fn cut(&mut self, piece: PieceId, opening: Opening) -> OpeningId {
        let id = self.building().cut(piece, opening).unwrap();
        self.update();
        id
    }
}

#[cfg(feature = "render")]
pub fn add_assets(app: &mut App) -> &mut App {
    app.add_plugins((MinimalPlugins, TransformPlugin, AssetPlugin::default()))
        .init_asset::<Mesh>()
        .init_asset::<StandardMaterial>()
}

/// The wall that fills x 0…6 and y 0…4 at z 0.
pub fn wall() -> Piece {
    Piece::wall([0, 0, 0], Side::NegZ)
}

#[cfg(feature = "render")]
impl Game {
    pub fn looks(&mut self) -> Mut<'_, Looks> {
        self.world_mut().resource_mut()
    }

    pub fn stats(&self) -> DrawStats {
        *self.world().resource()
    }

    pub fn add<A: Asset>(&mut self, asset: impl Into<A>) -> Handle<A> {
        self.world_mut().resource_mut::<Assets<A>>().add(asset)
    }
}
