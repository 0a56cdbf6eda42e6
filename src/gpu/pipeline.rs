//! A material's pipelines, and what they bind.

use super::Gpu;
use super::compile::Entry;
use crate::export::Port;
use crate::export::shader::ATTRIBUTES;
use crate::{Error, Result};
use std::collections::BTreeMap;
use wgpu::*;

pub const COLOR: TextureFormat = TextureFormat::Rgba8UnormSrgb;
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;

/// How many of the attributes change with the vertex.
const PER_VERTEX: usize = 4;

pub struct Program {
    pub bindings: BindGroup,
    /// For each winding that its draws have, by whether that is clockwise.
    pub pipelines: BTreeMap<bool, RenderPipeline>,
}

impl Gpu {
    /// `resources` are the uniforms, the sampler, and then the textures.
    pub(super) fn program(
        &self,
        port: &Port,
        index: usize,
        resources: Vec<BindingResource>,
    ) -> Result<Program> {
        let material = &port.materials[index];
        let stages = self.compile(material, port.language)?;
        let program = self.catching(|| {
            let (layout, bindings) = self.bind(resources);
            let mut pipelines = BTreeMap::new();
            for draw in port.draws.iter().filter(|draw| draw.material == index) {
                pipelines
                    .entry(draw.clockwise)
                    .or_insert_with(|| self.pipeline(&layout, &stages, draw.clockwise, port.samples));
            }
            Program { bindings, pipelines }
        });
        program.map_err(|cause| Error::file(&material.file, format!("cannot be drawn with\n{cause}")))
    }

    fn bind(&self, resources: Vec<BindingResource>) -> (PipelineLayout, BindGroup) {
        let entries: Vec<_> =
            (0..).zip(resources).map(|(binding, resource)| BindGroupEntry { binding, resource }).collect();
        let kinds = entries.iter().map(|entry| BindGroupLayoutEntry {
            binding: entry.binding,
            visibility: ShaderStages::VERTEX_FRAGMENT,
            ty: match entry.resource {
                BindingResource::Buffer(_) => BindingType::Buffer {
                    ty: BufferBindingType::Uniform,
                    has_dynamic_offset: false,
                    min_binding_size: None,
                },
                BindingResource::Sampler(_) => BindingType::Sampler(SamplerBindingType::Filtering),
                _ => BindingType::Texture {
                    sample_type: TextureSampleType::Float { filterable: true },
                    view_dimension: TextureViewDimension::D2,
                    multisampled: false,
                },
            },
            count: None,
        });
        let kinds: Vec<_> = kinds.collect();
        let group =
            self.device.create_bind_group_layout(&BindGroupLayoutDescriptor { label: None, entries: &kinds });
        let layout = PipelineLayoutDescriptor { bind_group_layouts: &[Some(&group)], ..Default::default() };
        let bindings = BindGroupDescriptor { label: None, layout: &group, entries: &entries };
        (self.device.create_pipeline_layout(&layout), self.device.create_bind_group(&bindings))
    }

    fn pipeline(
        &self,
        layout: &PipelineLayout,
        [vertex, fragment]: &[Entry; 2],
        clockwise: bool,
        samples: u32,
    ) -> RenderPipeline {
        let buffers = [
            (0..PER_VERTEX, VertexStepMode::Vertex),
            (PER_VERTEX..ATTRIBUTES.len(), VertexStepMode::Instance),
        ]
        .map(|(locations, step_mode)| (packed(locations), step_mode));
        let buffers = buffers.each_ref().map(|&((ref attributes, array_stride), step_mode)| {
            Some(VertexBufferLayout { array_stride, step_mode, attributes })
        });
        self.device.create_render_pipeline(&RenderPipelineDescriptor {
            label: None,
            layout: Some(layout),
            vertex: VertexState {
                module: &vertex.0,
                entry_point: Some(vertex.1),
                compilation_options: Default::default(),
                buffers: &buffers,
            },
            fragment: Some(FragmentState {
                module: &fragment.0,
                entry_point: Some(fragment.1),
                compilation_options: Default::default(),
                targets: &[Some(COLOR.into())],
            }),
            primitive: PrimitiveState {
                front_face: if clockwise { FrontFace::Cw } else { FrontFace::Ccw },
                cull_mode: Some(Face::Back),
                ..Default::default()
            },
            depth_stencil: Some(DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(true),
                depth_compare: Some(CompareFunction::Less),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: MultisampleState { count: samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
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
