//! A port on the device: drawing it, and reading the picture back.

use super::Gpu;
use super::pipeline::{COLOR, DEPTH};
use super::upload::{GpuMesh, plain_texture};
use crate::export::Port;
use crate::{Error, Image, Result};
use wgpu::*;

/// A port that has been compiled and uploaded. See [`Gpu::load`].
pub struct GpuFrame<'a> {
    gpu: &'a Gpu,
    targets: Targets,
    background: Color,
    calls: Vec<Call>,
}

struct Targets {
    picture: Texture,
    resolved: TextureView,
    multisampled: Option<TextureView>,
    depth: TextureView,
}

struct Call {
    pipeline: RenderPipeline,
    bindings: BindGroup,
    mesh: GpuMesh,
    instances: Buffer,
    instance_count: u32,
}

impl<'a> GpuFrame<'a> {
    pub(super) fn new(gpu: &'a Gpu, port: &Port) -> Result<Self> {
        let [r, g, b] = port.background.map(|channel| channel.clamp(0.0, 1.0).into());
        let targets = gpu.checked(|| Ok(Targets::new(&gpu.device, port)))?;
        let calls = gpu.checked(|| calls(gpu, port))?;
        Ok(Self { gpu, targets, background: Color { r, g, b, a: 1.0 }, calls })
    }

    /// Draws the whole frame, and waits until it is finished.
    pub fn draw(&self) -> Result<()> {
        let Targets { resolved, multisampled, depth, .. } = &self.targets;
        self.submit(|encoder| {
            let mut pass = encoder.begin_render_pass(&RenderPassDescriptor {
                color_attachments: &[Some(RenderPassColorAttachment {
                    view: multisampled.as_ref().unwrap_or(resolved),
                    depth_slice: None,
                    resolve_target: multisampled.as_ref().map(|_| resolved),
                    ops: Operations { load: LoadOp::Clear(self.background), store: StoreOp::Store },
                })],
                depth_stencil_attachment: Some(RenderPassDepthStencilAttachment {
                    view: depth,
                    depth_ops: Some(Operations { load: LoadOp::Clear(1.0), store: StoreOp::Store }),
                    stencil_ops: None,
                }),
                ..Default::default()
            });
            for call in &self.calls {
                pass.set_pipeline(&call.pipeline);
                pass.set_bind_group(0, &call.bindings, &[]);
                pass.set_vertex_buffer(0, call.mesh.vertices.slice(..));
                pass.set_vertex_buffer(1, call.instances.slice(..));
                pass.set_index_buffer(call.mesh.indices.slice(..), IndexFormat::Uint32);
                pass.draw_indexed(0..call.mesh.index_count, 0, 0..call.instance_count);
            }
        })
    }

    /// The 8-bit sRGB picture that was last drawn.
    pub fn read(&self) -> Result<Image> {
        let picture = &self.targets.picture;
        let stride = (4 * picture.width()).next_multiple_of(COPY_BYTES_PER_ROW_ALIGNMENT);
        let (size, usage) = (
            u64::from(stride) * u64::from(picture.height()),
            BufferUsages::COPY_DST | BufferUsages::MAP_READ,
        );
        let descriptor = BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
        let buffer = self.gpu.checked(|| Ok(self.gpu.device.create_buffer(&descriptor)))?;
        self.submit(|encoder| {
            let layout = TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
            encoder.copy_texture_to_buffer(
                picture.as_image_copy(),
                TexelCopyBufferInfo { buffer: &buffer, layout },
                picture.size(),
            );
            // If mapping fails, so does reading the range.
            encoder.map_buffer_on_submit(&buffer, MapMode::Read, .., drop);
        })?;
        let bytes = buffer.get_mapped_range(..).map_err(|cause| self.gpu.error(cause))?;
        let mut image = Image::new(picture.width(), picture.height());
        for (row, padded) in image.chunks_mut(4 * picture.width() as usize).zip(bytes.chunks(stride as usize))
        {
            row.copy_from_slice(&padded[..row.len()]);
        }
        Ok(image)
    }

    fn submit(&self, record: impl FnOnce(&mut CommandEncoder)) -> Result<()> {
        let Gpu { device, queue, .. } = self.gpu;
        self.gpu.checked(|| {
            let mut encoder = device.create_command_encoder(&Default::default());
            record(&mut encoder);
            queue.submit([encoder.finish()]);
            device.poll(PollType::wait_indefinitely()).map(drop).map_err(|cause| self.gpu.error(cause))
        })
    }
}

impl Targets {
    fn new(device: &Device, port: &Port) -> Self {
        let texture = |format, sample_count, usage| {
            let usage = TextureUsages::RENDER_ATTACHMENT | usage;
            device.create_texture(&TextureDescriptor {
                sample_count,
                ..plain_texture(port.width, port.height, format, usage)
            })
        };
        let view =
            |format| texture(format, port.samples, TextureUsages::empty()).create_view(&Default::default());
        let picture = texture(COLOR, 1, TextureUsages::COPY_SRC);
        let resolved = picture.create_view(&Default::default());
        Self { picture, resolved, multisampled: (port.samples > 1).then(|| view(COLOR)), depth: view(DEPTH) }
    }
}

fn calls(gpu: &Gpu, port: &Port) -> Result<Vec<Call>> {
    let resolution = [port.width as f32, port.height as f32, 0.0, 0.0];
    let uniforms = [port.clip_from_world.as_flattened(), &port.eye, &resolution].concat();
    let (uniforms, sampler) = (gpu.buffer(&uniforms, BufferUsages::UNIFORM), gpu.trilinear());
    let textures = port.textures.iter().map(|texture| gpu.texture(texture)).collect::<Result<Vec<_>>>()?;
    let unshared = matches!(port.view(), Some("triangle" | "wireframe"));
    let meshes = port.meshes.iter().map(|mesh| gpu.mesh(mesh, unshared)).collect::<Result<Vec<_>>>()?;
    let programs = port.materials.iter().enumerate().map(|(index, material)| {
        let mut resources = vec![uniforms.as_entire_binding(), BindingResource::Sampler(&sampler)];
        for &texture in &material.textures {
            resources.push(BindingResource::TextureView(item(&textures, texture, "texture")?));
        }
        gpu.program(port, index, resources)
    });
    let programs = programs.collect::<Result<Vec<_>>>()?;
    let calls = port.draws.iter().enumerate().map(|(number, draw)| {
        let program = item(&programs, draw.material, "material")?;
        Ok(Call {
            pipeline: program.pipelines[&draw.clockwise].clone(),
            bindings: program.bindings.clone(),
            mesh: item(&meshes, draw.mesh, "mesh")?.clone(),
            instances: gpu.instances(draw, number),
            instance_count: draw.instances.len() as u32,
        })
    });
    calls.collect()
}

fn item<'a, T>(list: &'a [T], index: usize, kind: &str) -> Result<&'a T> {
    list.get(index)
        .ok_or_else(|| Error::Invalid(format!("the port uses {kind} {index}, but has only {}", list.len())))
}
