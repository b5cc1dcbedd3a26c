//! An app that renders off screen. Software Vulkan is enough.

use std::sync::mpsc;

use bevy::{
    camera::RenderTarget,
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    log::{Level, LogPlugin},
    prelude::*,
    render::{
        RenderPlugin,
        pipelined_rendering::PipelinedRenderingPlugin,
        render_resource::{PollType, TextureFormat},
        renderer::RenderDevice,
        view::screenshot::{Screenshot, ScreenshotCaptured},
    },
    window::ExitCondition,
    winit::WinitPlugin,
};

use crate::game::Game;

pub const SIZE: UVec2 = uvec2(240, 180);

impl Game {
    pub fn rendered() -> Self {
        let plugins = DefaultPlugins
            .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
            .set(LogPlugin { level: Level::WARN, ..default() })
            .disable::<WinitPlugin>()
            .disable::<PipelinedRenderingPlugin>();
        Self::with(|app| app.add_plugins(plugins).insert_resource(ClearColor(Color::BLACK)))
    }

    pub fn camera(&mut self, extra: impl Bundle) -> Entity {
        let image = self.add::<Image>(Image::new_target_texture(SIZE.x, SIZE.y, TextureFormat::Rgba8UnormSrgb, None));
        let plain = (Msaa::Off, Tonemapping::None, DebandDither::Disabled);
        self.spawn((Camera3d::default(), RenderTarget::from(image), plain, extra))
    }

    pub fn render(&mut self, frames: u32) {
        for _ in 0..frames {
            self.update();
            self.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely()).unwrap();
        }
    }

    /// What the camera sees in the next frame.
    pub fn picture(&mut self, camera: Entity) -> Image {
        let (send, receive) = mpsc::channel();
        let shot = Screenshot(self.the::<RenderTarget>(camera).clone());
        self.world_mut()
            .spawn(shot)
            .observe(move |shot: On<ScreenshotCaptured>| send.send(shot.image.clone()).unwrap());
        let mut frames = (0..500).map(|_| {
            self.render(1);
            receive.try_recv().ok()
        });
        frames.find_map(|picture| picture).expect("a picture comes back")
    }

    /// Renders until no shader is loading and no pipeline is waiting for one.
    pub fn warm_up(&mut self) {
        use bevy::render::{RenderApp, render_resource::PipelineCache};
        let mut quiet = 0;
        for _ in 0..2000 {
            self.render(1);
            let waiting = self.sub_app(RenderApp).world().resource::<PipelineCache>().waiting_pipelines().count();
            quiet = if waiting == 0 { quiet + 1 } else { 0 };
            if quiet == 4 {
                return;
            }
        }
        panic!("the pipelines never compiled");
    }
}
