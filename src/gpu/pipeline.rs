//! A shader's pipelines, and what they bind.

use super::Gpu;
use super::compile::Entry;
use crate::export::shader::ATTRIBUTES;
use crate::export::{Language, PortMaterial, PortState};
use crate::{Blend, Cull, DepthTest, Error, Result};
use std::collections::{HashMap, hash_map};
use wgpu::*;

pub const COLOR: TextureFormat = TextureFormat::Rgba8UnormSrgb;
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;

/// The locations in each vertex buffer. The last buffer has the colours.
const BUFFERS: [(std::ops::Range<usize>, VertexStepMode); 3] =
    [(0..4, VertexStepMode::Vertex), (4..13, VertexStepMode::Instance), (13..14, VertexStepMode::Vertex)];

/// All that a pipeline has beside its program.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Variant {
    pub state: PortState,
    pub vertex_colors: bool,
    pub clockwise: bool,
    pub samples: u32,
}

/// A compiled shader, and the pipelines that have been made from it.
pub struct Program<'a> {
    gpu: &'a Gpu,
    /// The first material that has it, whose file is named in errors.
    material: &'a PortMaterial,
    stages: [Entry; 2],
    group: BindGroupLayout,
    pipelines: HashMap<Variant, RenderPipeline>,
}

impl<'a> Program<'a> {
    pub fn new(gpu: &'a Gpu, material: &'a PortMaterial, language: Language) -> Result<Self> {
        let stages = gpu.compile(material, language)?;
        let group = blaming(gpu, material, || gpu.group_layout(material))?;
        Ok(Self { gpu, material, stages, group, pipelines: HashMap::new() })
    }

    /// What is equal in materials that can share a program. The comment that names the material is left out.
    pub fn key(material: &PortMaterial) -> impl std::hash::Hash + Eq {
        let code = material.shader.strip_prefix("//").and_then(|text| text.split_once('\n'));
        let code = code.map_or(material.shader.as_str(), |(_, code)| code);
        // The folder is where includes are found.
        (code, material.file.parent(), material.textures.len(), material.samplers.len())
    }

    /// `resources` are the uniforms, the default sampler, the textures, and then the other samplers.
    pub fn bind(&self, resources: Vec<BindingResource>) -> Result<BindGroup> {
        let entries: Vec<_> =
            (0..).zip(resources).map(|(binding, resource)| BindGroupEntry { binding, resource }).collect();
        let descriptor = BindGroupDescriptor { label: None, layout: &self.group, entries: &entries };
        blaming(self.gpu, self.material, || self.gpu.device.create_bind_group(&descriptor))
    }

    pub fn pipeline(&mut self, variant: Variant) -> Result<RenderPipeline> {
        let make = || self.gpu.pipeline(&self.group, &self.stages, variant);
        Ok(match self.pipelines.entry(variant) {
            hash_map::Entry::Occupied(made) => made.get().clone(),
            hash_map::Entry::Vacant(slot) => slot.insert(blaming(self.gpu, self.material, make)?).clone(),
        })
    }
}

/// Runs `work`, and puts any error down to the material's shader.
fn blaming<T>(gpu: &Gpu, material: &PortMaterial, work: impl FnOnce() -> T) -> Result<T> {
    gpu.catching(work).map_err(|cause| Error::file(&material.file, format!("cannot be drawn with\n{cause}")))
}

impl Gpu {
    fn group_layout(&self, material: &PortMaterial) -> BindGroupLayout {
        let uniforms = BindingType::Buffer {
            ty: BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let sampler = BindingType::Sampler(SamplerBindingType::Filtering);
        let texture = BindingType::Texture {
            sample_type: TextureSampleType::Float { filterable: true },
            view_dimension: TextureViewDimension::D2,
            multisampled: false,
        };
        let kinds = [
            (uniforms, 1),
            (sampler, 1),
            (texture, material.textures.len()),
            (sampler, material.samplers.len()),
        ];
        let kinds = kinds.into_iter().flat_map(|(kind, count)| std::iter::repeat_n(kind, count));
        let visibility = ShaderStages::VERTEX_FRAGMENT;
        let entries: Vec<_> = (0..)
            .zip(kinds)
            .map(|(binding, ty)| BindGroupLayoutEntry { binding, visibility, ty, count: None })
            .collect();
        self.device.create_bind_group_layout(&BindGroupLayoutDescriptor { label: None, entries: &entries })
    }

    fn pipeline(
        &self,
        group: &BindGroupLayout,
        [vertex, fragment]: &[Entry; 2],
        variant: Variant,
    ) -> RenderPipeline {
        let Variant { state, vertex_colors, clockwise, samples } = variant;
        let layout = PipelineLayoutDescriptor { bind_group_layouts: &[Some(group)], ..Default::default() };
        let buffers = BUFFERS.map(|(locations, step_mode)| (packed(locations), step_mode));
        let buffers = buffers.each_ref().map(|&((ref attributes, array_stride), step_mode)| {
            Some(VertexBufferLayout { array_stride, step_mode, attributes })
        });
        self.device.create_render_pipeline(&RenderPipelineDescriptor {
            label: None,
            layout: Some(&self.device.create_pipeline_layout(&layout)),
            vertex: VertexState {
                module: &vertex.0,
                entry_point: Some(vertex.1),
                compilation_options: Default::default(),
                buffers: &buffers[..buffers.len() - usize::from(!vertex_colors)],
            },
            fragment: Some(FragmentState {
                module: &fragment.0,
                entry_point: Some(fragment.1),
                compilation_options: Default::default(),
                targets: &[Some(ColorTargetState { blend: blending(state.blend), ..COLOR.into() })],
            }),
            primitive: PrimitiveState {
                front_face: if clockwise { FrontFace::Cw } else { FrontFace::Ccw },
                cull_mode: match state.cull {
                    Cull::Back => Some(Face::Back),
                    Cull::Front => Some(Face::Front),
                    Cull::None => None,
                },
                ..Default::default()
            },
            depth_stencil: Some(DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(state.depth_write),
                depth_compare: Some(match state.depth_test {
                    DepthTest::Less => CompareFunction::Less,
                    DepthTest::LessEqual => CompareFunction::LessEqual,
                    DepthTest::Always => CompareFunction::Always,
                }),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: MultisampleState { count: samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}

fn blending(blend: Blend) -> Option<BlendState> {
    let adding = |src_factor| BlendComponent {
        src_factor,
        dst_factor: BlendFactor::One,
        operation: BlendOperation::Add,
    };
    match blend {
        Blend::Replace => None,
        Blend::Alpha => Some(BlendState::ALPHA_BLENDING),
        Blend::Add => {
            Some(BlendState { color: adding(BlendFactor::SrcAlpha), alpha: adding(BlendFactor::Zero) })
        }
    }
}

/// The attributes at these locations, one after the other, and their size in all.
fn packed(locations: std::ops::Range<usize>) -> (Vec<VertexAttribute>, u64) {
    use VertexFormat::*;
    let mut end = 0;
    let attributes = locations.map(|location| {
        let format = [Float32, Float32x2, Float32x3, Float32x4][ATTRIBUTES[location].1 - 1];
        end += format.size();
        VertexAttribute { format, offset: end - format.size(), shader_location: location as u32 }
    });
    (attributes.collect(), end)
}
