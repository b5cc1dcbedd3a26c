//! Meshopt's attribute streams, and the filters that positions and rotations pass through.
//!
//! Items come in blocks. A block has one plane for each byte of an item, which holds how that byte differs from item to
//! item. A plane is packed in groups of 16, each with as few bits as most of its values need.

use std::f64::consts::FRAC_1_SQRT_2;

use super::unzigzag;

const GROUP: usize = 16;
const MOST_ITEMS_IN_A_BLOCK: usize = 256;
const MOST_BYTES_IN_A_BLOCK: usize = 8192;

type Plane = [u8; MOST_ITEMS_IN_A_BLOCK];

/// The stride is a multiple of 4, up to 256.
pub(super) fn decode(source: &[u8], count: usize, stride: usize) -> Option<Vec<u8>> {
    let (&header, source) = source.split_first()?;
    let words = stride / 4;
    // Version 1 has a byte of controls for each word in each block, and a channel mode for each word at the end.
    let (control_bytes, least_tail) = match header {
        0xa0 => (0, 32),
        0xa1 => (words, 24),
        _ => return None,
    };
    let tail_bytes = stride + control_bytes;
    let (mut data, padded_tail) = source.split_at(source.len().checked_sub(tail_bytes.max(least_tail))?);
    let (baseline, channels) = padded_tail[padded_tail.len() - tail_bytes..].split_at(stride);

    let block_items = (MOST_BYTES_IN_A_BLOCK / stride / GROUP * GROUP).min(MOST_ITEMS_IN_A_BLOCK);
    let mut item: Vec<[u8; 4]> = baseline.as_chunks().0.to_vec();
    let mut planes: Vec<Plane> = vec![[0; MOST_ITEMS_IN_A_BLOCK]; stride];
    let mut decoded = Vec::new();
    for start in (0..count).step_by(block_items) {
        let items = block_items.min(count - start);
        let controls = data.split_off(..control_bytes)?;
        for (byte, plane) in planes.iter_mut().enumerate() {
            match two_bits(controls, byte) {
                None => read_packed(&mut data, plane, items, [0, 2, 4, 8])?,
                Some(0) => read_packed(&mut data, plane, items, [0, 1, 2, 4])?,
                Some(1) => read_packed(&mut data, plane, items, [1, 2, 4, 8])?,
                Some(2) => plane.fill(0),
                Some(_) => plane[..items].copy_from_slice(data.split_off(..items)?),
            }
        }
        for place in 0..items {
            for (index, (word, planes)) in item.iter_mut().zip(planes.as_chunks::<4>().0).enumerate() {
                let difference = planes.each_ref().map(|plane| plane[place]);
                *word = next_word(*word, difference, channels.get(index).copied().unwrap_or(0))?;
            }
            decoded.extend_from_slice(item.as_flattened());
        }
    }
    data.is_empty().then_some(decoded)
}

fn two_bits(bytes: &[u8], place: usize) -> Option<usize> {
    Some(usize::from(bytes.get(place / 4)? >> (2 * (place % 4)) & 3))
}

/// Reads a plane whose groups each choose one of these widths, in bits.
fn read_packed(data: &mut &[u8], plane: &mut Plane, items: usize, widths: [usize; 4]) -> Option<()> {
    let groups = items.div_ceil(GROUP);
    let choices = data.split_off(..groups.div_ceil(4))?;
    for (index, group) in plane.as_chunks_mut::<GROUP>().0.iter_mut().take(groups).enumerate() {
        let width = widths[two_bits(choices, index)?];
        let packed = data.split_off(..GROUP * width / 8)?;
        match width {
            0 => group.fill(0),
            8 => group.copy_from_slice(packed),
            _ => {
                // All ones stands for a value that did not fit, and follows the group as a whole byte.
                let escape = (1 << width) - 1;
                for (place, value) in group.iter_mut().enumerate() {
                    let bit = place * width;
                    let shift = if width == 1 { bit % 8 } else { 8 - width - bit % 8 };
                    let small = packed[bit / 8] >> shift & escape;
                    *value = if small == escape { *data.split_off_first()? } else { small };
                }
            }
        }
    }
    Some(())
}

/// Four bytes of an item, from those of the item before. The channel says whether they differ as bytes, halves or bits.
fn next_word(last: [u8; 4], difference: [u8; 4], channel: u8) -> Option<[u8; 4]> {
    let (last, difference) = (u32::from_le_bytes(last), u32::from_le_bytes(difference));
    let added_in_lanes = |bits: usize| {
        let mask = (1 << bits) - 1;
        let lane = |shift: usize| ((last >> shift).wrapping_add(unzigzag(difference >> shift & mask)) & mask) << shift;
        (0..32).step_by(bits).map(lane).sum()
    };
    let word: u32 = match channel & 3 {
        0 => added_in_lanes(8),
        1 => added_in_lanes(16),
        2 => last ^ difference.rotate_right(u32::from(channel >> 4)),
        _ => return None,
    };
    Some(word.to_le_bytes())
}

/// Turns each exponent of 8 bits and mantissa of 24 into a float.
pub(super) fn undo_exponential_filter(bytes: &mut [u8]) {
    for word in bytes.as_chunks_mut().0 {
        let packed = i32::from_le_bytes(*word);
        let mantissa = packed << 8 >> 8;
        *word = libm::ldexpf(mantissa as f32, packed >> 24).to_le_bytes();
    }
}

/// Turns a rotation's three smallest components, their scale, and the place of the largest into all four.
pub(super) fn undo_quaternion_filter(bytes: &mut [u8]) {
    for item in bytes.as_chunks_mut::<2>().0.as_chunks_mut::<4>().0 {
        let [x, y, z, last] = item.map(i16::from_le_bytes);
        let [x, y, z] = [x, y, z].map(|c| f64::from(c) * FRAC_1_SQRT_2 / f64::from(last | 3));
        let largest = (1.0 - x * x - y * y - z * z).max(0.0).sqrt();
        *item = [largest, x, y, z].map(|c| ((c * f64::from(i16::MAX)).round() as i16).to_le_bytes());
        item.rotate_right((last & 3) as usize);
    }
}
