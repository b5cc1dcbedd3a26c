//! The material that cuts openings out of a model which cannot be meshed again.

use std::sync::Arc;

use bevy::{
    asset::embedded_asset,
    ecs::system::{SystemParamItem, lifetimeless::SRes},
    math::Affine3A,
    mesh::MeshVertexBufferLayoutRef,
    pbr::{ExtendedMaterial, MaterialExtension, MaterialExtensionKey, MaterialExtensionPipeline},
    prelude::*,
    render::{
        render_resource::{binding_types::texture_2d, *},
        renderer::{RenderDevice, RenderQueue},
    },
    shader::ShaderRef,
};

/// A `StandardMaterial` with a wall's openings cut out of it, in the colour, depth, deferred and shadow passes.
///
/// The plugin puts it on the meshes of [wall models](super::Looks::set_wall_model), and keeps it up to date.
pub type CutOutMaterial = ExtendedMaterial<StandardMaterial, CutOut>;

/// The openings of a [`CutOutMaterial`]. The default has none.
#[derive(Asset, TypePath, Debug, Default, Clone)]
pub struct CutOut {
    pub(super) wall_from_world: Affine3A,
    pub(super) edges: Edges,
}

// The shader has the same three numbers, and describes the table.
const BINDING: u32 = 100;
const WIDTH: usize = 1024;
const HEADER: usize = 3;

/// How many strips a wall's holes are sorted into, from bottom to top. A fragment tests only the edges in its own.
const BANDS: usize = 64;
/// How far an edge reaches past its ends when it is sorted, as a share of a band. With none, the GPU could round a height
/// into a band that lacks the edge, and a line would show across the wall. More only lengthens the lists.
const BAND_MARGIN: f32 = 0.01;

/// The edges of a wall's holes, as the shader reads them: the table without its two rows of transform.
#[derive(Debug, Clone)]
pub(super) struct Edges(Arc<[Vec4]>);

impl Edges {
    pub(super) fn new(loops: &[Vec<[f32; 2]>]) -> Self {
        let Rect { min, max } = loops.iter().flatten().fold(Rect::EMPTY, |rect, &point| rect.union_point(point.into()));
        if max.y <= min.y {
            return Self::default();
        }
        let per_metre = BANDS as f32 / (max.y - min.y);
        let mut bands = vec![Vec::new(); BANDS];
        for points in loops {
            for (a, b) in points.iter().zip(points.iter().cycle().skip(1)).filter(|(a, b)| a[1] != b[1]) {
                let band = |v: f32, margin: f32| (((v - min.y) * per_metre + margin) as usize).min(BANDS - 1);
                let lowest = band(a[1].min(b[1]), -BAND_MARGIN);
                let highest = band(a[1].max(b[1]), BAND_MARGIN);
                for band in &mut bands[lowest..=highest] {
                    band.push(vec4(a[0], a[1], b[0], b[1]));
                }
            }
        }
        let mut table = vec![vec4(min.y, per_metre, BANDS as f32, 0.0)];
        let mut start = HEADER + BANDS;
        for band in &bands {
            table.push(vec4(start as f32, (start + band.len()) as f32, 0.0, 0.0));
            start += band.len();
        }
        table.extend(bands.concat());
        Self(table.into())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.len() == 1
    }
}

impl Default for Edges {
    fn default() -> Self {
        Self([Vec4::ZERO].into())
    }
}

// By hand, so that the table goes to the GPU with the material and never a frame after it. It is a texture because
// WebGL 2 has no storage buffers, and a uniform would limit the number of edges.
impl AsBindGroup for CutOut {
    type Data = ();
    type Param = SRes<RenderQueue>;

    fn label() -> &'static str {
        "daiku_cut_out"
    }

    fn bind_group_data(&self) {}

    fn unprepared_bind_group(
        &self,
        _: &BindGroupLayout,
        device: &RenderDevice,
        queue: &mut SystemParamItem<'_, '_, Self::Param>,
        _: bool,
    ) -> Result<UnpreparedBindGroup, AsBindGroupError> {
        let matrix = Mat4::from(self.wall_from_world);
        let texels = [matrix.row(0), matrix.row(1)].into_iter().chain(self.edges.0.iter().copied());
        let mut bytes: Vec<u8> = texels.flat_map(|texel| texel.to_array()).flat_map(f32::to_le_bytes).collect();
        let count = bytes.len() / size_of::<Vec4>();
        let width = count.min(WIDTH);
        let height = count.div_ceil(WIDTH);
        bytes.resize(width * height * size_of::<Vec4>(), 0);
        let descriptor = TextureDescriptor {
            label: Some(Self::label()),
            size: Extent3d { width: width as u32, height: height as u32, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: TextureDimension::D2,
            format: TextureFormat::Rgba32Float,
            usage: TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        let view = device.create_texture_with_data(queue, &descriptor, default(), &bytes).create_view(&default());
        let table = OwnedBindingResource::TextureView(TextureViewDimension::D2, view);
        Ok(UnpreparedBindGroup { bindings: BindingResources(vec![(BINDING, table)]) })
    }

    fn bind_group_layout_entries(_: &RenderDevice, _: bool) -> Vec<BindGroupLayoutEntry> {
        vec![texture_2d(TextureSampleType::Float { filterable: false }).build(BINDING, ShaderStages::FRAGMENT)]
    }
}

const SHADER: &str = "embedded://bevy_daiku/draw/cut_out.wgsl";

impl MaterialExtension for CutOut {
    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn prepass_fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn deferred_fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn specialize(
        _: &MaterialExtensionPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        _: MaterialExtensionKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        // A sample mask cannot be written in WebGL 2, nor together with alpha to coverage.
        let MultisampleState { count, alpha_to_coverage_enabled, .. } = descriptor.multisample;
        let by_sample = count == 4 && !alpha_to_coverage_enabled && !cfg!(target_family = "wasm");
        if by_sample && let Some(fragment) = &mut descriptor.fragment {
            fragment.shader_defs.push("CUT_OUT_FOUR_SAMPLES".into());
        }
        Ok(())
    }
}

impl CutOut {
    pub(super) fn over(self, base: &StandardMaterial) -> CutOutMaterial {
        // Only materials that may discard are given a fragment shader in the depth and shadow passes.
        let alpha_mode = if base.alpha_mode == AlphaMode::Opaque { AlphaMode::Mask(0.0) } else { base.alpha_mode };
        // A cut lays the model's inside open. With those faces culled, light would leak in round the lining.
        let base = StandardMaterial { alpha_mode, cull_mode: None, double_sided: true, ..base.clone() };
        CutOutMaterial { base, extension: self }
    }
}

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "cut_out.wgsl");
    app.add_plugins(MaterialPlugin::<CutOutMaterial>::default());
}
