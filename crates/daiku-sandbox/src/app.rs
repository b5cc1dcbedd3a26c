//! Puts the game together.

use bevy::asset::UnapprovedPathMode;
use bevy::audio::AudioPlugin;
use bevy::gilrs::GilrsPlugin;
use bevy::log::{Level as LogLevel, LogPlugin};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::settings::WgpuSettings;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use bevy_daiku::prelude::*;

use crate::input::Settings;
use crate::notice::Notice;
use crate::options::Options;
use crate::session::Session;
use crate::store::Store;
use crate::tools::OwnShapes;
use crate::{boat, hud, input, player, session, sounds, together, tools, visuals};

/// Where the game is drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Output {
    Window,
    /// Off screen. The player's settings and autosaves are neither read nor written, so pictures repeat.
    Picture,
    /// The whole game, less the graphics card.
    #[cfg_attr(not(test), expect(dead_code))]
    Nowhere,
}

pub fn assemble(options: &Options, output: Output) -> Result<App, String> {
    let store = Store::new(options.data.clone())?;
    let personal = output != Output::Picture;
    let settings = if personal { Settings::load_or_create(&store) } else { Ok(Settings::default()) };
    let shapes = OwnShapes(options.shape.iter().map(|file| tools::stencil_from(file)).collect::<Result<_, _>>()?);
    let mut session = Session::new(options.source(), store, personal)?;
    session.is_shared = options.host.is_some() || options.join.is_some();

    let mut app = App::new();
    add_engine(&mut app, options, output);
    // Spawning a glTF scene needs the types of all its components.
    app.world().resource::<AppTypeRegistry>().write().register_derived_types();
    together::set_up(&mut app, options, &session)?;
    app.add_plugins(DaikuPlugin).add_message::<Notice>();
    let settings = settings.unwrap_or_else(|why| {
        warn!("{why}");
        app.world_mut().write_message(Notice::problem(why));
        Settings::default()
    });
    app.insert_resource(settings).insert_resource(session).insert_resource(shapes).insert_resource(options.quality);
    app.insert_resource(Time::<Fixed>::from_hz(60.0));
    app.add_plugins((input::plugin, player::plugin, session::plugin, tools::plugin, visuals::plugin, hud::plugin));
    app.add_plugins((boat::plugin, sounds::plugin, together::plugin));
    Ok(app)
}

fn add_engine(app: &mut App, options: &Options, output: Output) {
    let engine = DefaultPlugins
        .set(LogPlugin { level: LogLevel::WARN, ..default() })
        // The only files that are loaded as assets are the models that the player names.
        .set(AssetPlugin { unapproved_path_mode: UnapprovedPathMode::Allow, ..default() });
    if output == Output::Window {
        let window = Window { title: "Daiku".into(), resolution: options.size.into(), ..default() };
        app.add_plugins(engine.set(WindowPlugin { primary_window: Some(window), ..default() }));
        return;
    }
    let engine = engine
        .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
        .disable::<WinitPlugin>()
        .disable::<GilrsPlugin>()
        .disable::<AudioPlugin>()
        .disable::<PipelinedRenderingPlugin>();
    if output == Output::Picture {
        app.add_plugins(engine.set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() }));
    } else {
        let render_creation = WgpuSettings { backends: None, ..default() }.into();
        app.add_plugins(engine.set(RenderPlugin { render_creation, ..default() }).disable::<LogPlugin>());
    }
}
