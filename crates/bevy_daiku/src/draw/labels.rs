//! Shows the labels of previews.

use bevy::{prelude::*, text::FontSize, ui::UiSystems};

use super::viewer::Viewer;
use crate::{Preview, ToBevy};

/// On the UI node that shows a label of a [`Preview`]. To restyle it, observe `On<Add, PreviewLabel>`.
#[derive(Component, Debug, Default, Clone, Copy)]
#[non_exhaustive]
pub struct PreviewLabel;

pub(super) fn plugin(app: &mut App) {
    let show = show.run_if(resource_exists::<UiScale>);
    app.add_systems(PostUpdate, show.before(UiSystems::Prepare).before(TransformSystems::Propagate));
}

fn show(
    mut commands: Commands,
    previews: Query<&Preview>,
    viewer: Viewer,
    scale: Res<UiScale>,
    mut nodes: Query<(Entity, &mut Node, &mut Text), With<PreviewLabel>>,
) {
    let camera = viewer.camera();
    let labels = previews.iter().filter(|preview| !preview.is_hidden).flat_map(|preview| &preview.labels);
    let mut spare = nodes.iter_mut();
    for label in labels {
        let Some(at) = camera.and_then(|(camera, eye)| camera.world_to_viewport(&eye, label.at.to_bevy()).ok()) else {
            continue;
        };
        let node = Node {
            position_type: PositionType::Absolute,
            left: px(at.x / scale.0),
            top: px(at.y / scale.0),
            padding: UiRect::axes(px(7), px(1)),
            border_radius: BorderRadius::all(px(6)),
            ..default()
        };
        if let Some((_, mut old, mut text)) = spare.next() {
            old.set_if_neq(node);
            text.set_if_neq(Text::new(&label.text));
        } else {
            let font = TextFont { font_size: FontSize::Px(15.0), ..default() };
            let above = UiTransform::from_translation(Val2::percent(-50, -130));
            let backing = BackgroundColor(Color::BLACK.with_alpha(0.7));
            commands.spawn((PreviewLabel, node, Text::new(&label.text), TextLayout::no_wrap(), font, above, backing));
        }
    }
    spare.for_each(|(entity, ..)| commands.entity(entity).despawn());
}
