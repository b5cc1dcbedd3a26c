//! Files that the player brings: drawings become shapes, and the rest are opened.

use std::path::Path;

use bevy::math::DVec2;
use bevy::prelude::*;
use bevy_daiku::daiku_tools::Stencil;
use bevy_daiku::prelude::*;

use super::{InHand, OwnShapes};
use crate::notice::Notice;
use crate::scenes::{Source, has_extension};
use crate::session::Order;

/// The drawing in an SVG file, two metres along its longer side.
pub fn stencil_from(file: &Path) -> Result<Stencil, String> {
    let read = || {
        let drawing = daiku::Drawing::from_file(file)?;
        let natural = DVec2::from(drawing.size());
        let shape = drawing.shape((natural * 2.0 / natural.max_element()).into())?;
        Stencil::new(file.file_stem().unwrap_or_default().to_string_lossy(), &shape)
    };
    read().map_err(|why| {
        // The library may have named the file already.
        let why = why.to_string();
        let cause = why.strip_prefix(&format!("{}: ", file.display())).unwrap_or(&why);
        format!("cannot use {} as a shape: {cause}", file.display())
    })
}

pub fn take_dropped_files(
    mut drops: MessageReader<FileDragAndDrop>,
    (mut tools, mut in_hand): (Single<&mut BuildTools>, ResMut<InHand>),
    (mut own, mut is_unchosen): (ResMut<OwnShapes>, Local<bool>),
    mut orders: MessageWriter<Order>,
    mut notices: MessageWriter<Notice>,
) {
    for drop in drops.read() {
        let FileDragAndDrop::DroppedFile { path_buf: file, .. } = drop else { continue };
        if !has_extension(file, &["svg"]) {
            orders.write(Order::Open(Source::File(file.clone())));
            continue;
        }
        let added = stencil_from(file).map(|stencil| {
            let news = format!("Added the shape {}", stencil.name);
            own.0.push(stencil);
            *in_hand = InHand::Tool(Tool::Opening);
            news
        });
        notices.write(added.into());
    }
    *is_unchosen |= !own.0.is_empty();
    tools.choices.stencils.append(&mut own.0);
    // The newest shape is chosen as soon as the tool that offers it is in hand.
    if *is_unchosen && tools.tool() == Tool::Opening {
        let newest = tools.choices.stencils.len() - 1;
        tools.choose(newest);
        *is_unchosen = false;
    }
}
