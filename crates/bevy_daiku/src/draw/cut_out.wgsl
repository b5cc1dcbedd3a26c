// Discards the fragments inside a wall's openings, and hands the rest to Bevy's own shader for the pass.

#ifdef PREPASS_PIPELINE
#import bevy_pbr::prepass_io::VertexOutput
#ifdef PREPASS_FRAGMENT
#import bevy_pbr::prepass_io::FragmentOutput
#endif
#else
#import bevy_pbr::forward_io::{VertexOutput, FragmentOutput}
#endif

#import "embedded://bevy_pbr/render/pbr.wgsl" as shaded
#import "embedded://bevy_pbr/render/pbr_prepass.wgsl" as unshaded

// Texels, in reading order:
//   0, 1   the rows that take a point in the world to the wall's u and v
//   2      the lowest v of any hole, the bands in a metre, and the number of bands
//   3...   for each band, its first edge and the one after its last
//   ...    the edges, as u and v of both ends
@group(#{MATERIAL_BIND_GROUP}) @binding(100) var table: texture_2d<f32>;
const WIDTH = 1024u;
const HEADER = 3u;

// How far a point is raised before it is tested, in metres, so that a hole that starts at the foot takes the underside of
// the model with it, whichever way that is rounded. Much more, and holes are drawn lower than they are.
const FOOT_LIFT = 0.0001;

fn texel(index: u32) -> vec4<f32> {
    return textureLoad(table, vec2(index % WIDTH, index / WIDTH), 0);
}

// The even-odd rule: a point is in a hole if a line from it toward +u crosses an odd number of edges.
fn is_in_hole(at: vec2<f32>) -> bool {
    let bands = texel(2u);
    let u = at.x;
    let v = at.y + FOOT_LIFT;
    let band = (v - bands.x) * bands.y;
    if !(band >= 0.0 && band < bands.z) {
        return false;
    }
    let range = vec2<u32>(texel(HEADER + u32(band)).xy);
    var inside = false;
    for (var index = range.x; index < range.y; index += 1u) {
        let edge = texel(index);
        if (edge.y > v) != (edge.w > v) && u < mix(edge.x, edge.z, (v - edge.y) / (edge.w - edge.y)) {
            inside = !inside;
        }
    }
    return inside;
}

fn on_wall(in: VertexOutput) -> vec2<f32> {
    let point = vec4(in.world_position.xyz, 1.0);
    return vec2(dot(texel(0u), point), dot(texel(1u), point));
}

#ifdef CUT_OUT_FOUR_SAMPLES

// Each sample is cut by itself. Keeping a pixel whole would leave specks on the lining, and discarding it whole, gaps.
struct MaskedOutput {
#ifndef PREPASS_PIPELINE
    @location(0) color: vec4<f32>,
#else
#ifdef NORMAL_PREPASS
    @location(0) normal: vec4<f32>,
#endif
#ifdef MOTION_VECTOR_PREPASS
    @location(1) motion_vector: vec2<f32>,
#endif
#endif
    @builtin(sample_mask) kept: u32,
}

@fragment
fn fragment(in: VertexOutput, @builtin(front_facing) is_front: bool) -> MaskedOutput {
    let at = on_wall(in);
    let pixel = mat2x2(dpdx(at), dpdy(at));
    // Where the standard pattern puts the samples, from the middle of the pixel.
    var samples = array(vec2(-0.125, -0.375), vec2(0.375, -0.125), vec2(-0.375, 0.125), vec2(0.125, 0.375));
    var out: MaskedOutput;
    for (var index = 0u; index < 4u; index += 1u) {
        out.kept |= u32(!is_in_hole(at + pixel * samples[index])) << index;
    }
    if out.kept == 0u {
        discard;
    }
#ifndef PREPASS_PIPELINE
    out.color = shaded::fragment(in, is_front).color;
#else ifdef PREPASS_FRAGMENT
    let whole = unshaded::fragment(in, is_front);
#ifdef NORMAL_PREPASS
    out.normal = whole.normal;
#endif
#ifdef MOTION_VECTOR_PREPASS
    out.motion_vector = whole.motion_vector;
#endif
#else
    unshaded::fragment(in);
#endif
    return out;
}

#else

@fragment
#ifndef PREPASS_PIPELINE
fn fragment(in: VertexOutput, @builtin(front_facing) is_front: bool) -> FragmentOutput {
#else ifdef PREPASS_FRAGMENT
fn fragment(in: VertexOutput, @builtin(front_facing) is_front: bool) -> FragmentOutput {
#else
fn fragment(in: VertexOutput) {
#endif
    if is_in_hole(on_wall(in)) {
        discard;
    }
#ifndef PREPASS_PIPELINE
    return shaded::fragment(in, is_front);
#else ifdef DEFERRED_PREPASS
    return shaded::fragment(in, is_front);
#else ifdef PREPASS_FRAGMENT
    return unshaded::fragment(in, is_front);
#else
    unshaded::fragment(in);
#endif
}

#endif
