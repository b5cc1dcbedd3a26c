//! Takes pictures off screen.

use std::path::Path;
use std::time::Duration;

use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::render_resource::{PipelineCache, PollType, TextureFormat};
use bevy::render::renderer::RenderDevice;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::time::TimeUpdateStrategy;
use bevy_daiku::prelude::*;

use super::puppet::{Puppet, TICK};
use crate::visuals::{Hud, OpenedModel, Undergrowth};

/// Frames to wait for shaders, or for a picture to come back from the graphics card, before giving up.
const PATIENCE: u32 = 60;

#[derive(Resource)]
struct Captured(Image);

/// Refuses a file that no picture could be written to, before the time is spent drawing one.
pub fn check_picture_path(file: &Path) -> Result<(), String> {
    let extension = file.extension().unwrap_or_default().to_ascii_lowercase();
    if !["png", "jpg", "jpeg"].iter().any(|known| extension == *known) {
        return Err(format!("{}: a picture's name must end in .png or .jpg", file.display()));
    }
    match file.parent().filter(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
        Some(folder) => Err(format!("there is no folder {}", folder.display())),
        None => Ok(()),
    }
}

impl Puppet {
    pub fn set_picture_size(&mut self, size: UVec2) {
        let world = self.app.world_mut();
        let image = world.add_asset(Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None));
        world.entity_mut(self.camera).insert(RenderTarget::from(image));
        self.set_drawing(false);
    }

    /// Holds the camera at a view, or hands it back to the player.
    pub fn fix_camera(&mut self, view: Option<Transform>) {
        let mut camera = self.app.world_mut().entity_mut(self.camera);
        if let Some(view) = view {
            self.follow = camera.take::<FollowCamera>().or(self.follow.take());
            camera.insert(view);
        } else if let Some(follow) = self.follow.take() {
            camera.insert(follow);
        }
    }

    pub fn show_hud(&mut self, shown: bool) {
        self.app.world_mut().resource_mut::<Hud>().shown = shown;
    }

    /// Draws the game as it stands, with its clock stopped, and writes the picture to a file.
    pub fn photograph(&mut self, file: &Path) -> Result<(), String> {
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
        self.finish_loading();

        let picture = self.capture_whole();
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(TICK));
        let pixels = picture?.try_into_dynamic().map_err(|why| why.to_string())?.to_rgb8();
        pixels.save(file).map_err(|why| format!("cannot write {}: {why}", file.display()))
    }

    /// Drawing is by far the slowest part of a tick, so it is on only for pictures.
    fn set_drawing(&mut self, on: bool) {
        if let Some(mut camera) = self.app.world_mut().get_mut::<Camera>(self.camera) {
            camera.is_active = on;
        }
    }

    /// One frame, waited for.
    fn draw(&mut self) -> Result<(), String> {
        self.wait(1);
        let device = self.app.world().resource::<RenderDevice>();
        device.poll(PollType::wait_indefinitely()).map(drop).map_err(|why| format!("the graphics card failed: {why}"))
    }

    fn finish_loading(&mut self) {
        while self.app.world().resource::<OpenedModel>().is_loading(self.app.world().resource()) {
            self.wait(1);
        }
        self.wait(1);
        while self.app.world().resource::<DrawStats>().waiting > 0
            || self.app.world().resource::<Undergrowth>().is_growing
        {
            self.wait(1);
        }
        // A scene is spawned after it has loaded.
        self.wait(2);
    }

    /// How many pipelines there are, if all of them are ready.
    fn pipelines(&self) -> Option<usize> {
        let cache = self.app.sub_app(RenderApp).world().resource::<PipelineCache>();
        cache.waiting_pipelines().next().is_none().then(|| cache.pipelines().count())
    }

    /// A frame that needed a new shader may lack what the shader draws, so it is taken again.
    fn capture_whole(&mut self) -> Result<Image, String> {
        for _ in 0..PATIENCE {
            let ready = self.pipelines();
            let picture = self.capture()?;
            if ready.is_some() && ready == self.pipelines() {
                return Ok(picture);
            }
        }
        Err("the shaders did not finish compiling".into())
    }

    fn capture(&mut self) -> Result<Image, String> {
        let world = self.app.world_mut();
        let target = world.get::<RenderTarget>(self.camera).cloned().ok_or("the camera has nothing to draw on")?;
        world.spawn(Screenshot(target)).observe(|captured: On<ScreenshotCaptured>, mut commands: Commands| {
            commands.insert_resource(Captured(captured.image.clone()));
        });
        self.set_drawing(true);
        self.wait(1);
        self.set_drawing(false);
        for frame in 0..PATIENCE {
            self.draw()?;
            if let Some(Captured(image)) = self.app.world_mut().remove_resource() {
                return Ok(image);
            }
            std::thread::sleep(Duration::from_millis(frame.into()));
        }
        Err("the graphics card did not send the picture back".into())
    }
}
