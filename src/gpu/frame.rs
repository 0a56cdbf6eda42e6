//! A port on the device: drawing it, and reading the picture back.

use super::Gpu;
use super::calls::{Call, calls};
use super::pipeline::{COLOR, DEPTH};
use super::upload::plain_texture;
use crate::export::Port;
use crate::{ColorSpace, Error, Image, Result};
use wgpu::*;

/// A port that has been compiled and uploaded. See [`Gpu::load`].
pub struct GpuFrame<'a> {
    gpu: &'a Gpu,
    targets: Targets,
    background: Color,
    supersample: u32,
    calls: Vec<Call>,
}

struct Targets {
    picture: Texture,
    resolved: TextureView,
    multisampled: Option<TextureView>,
    depth: TextureView,
}

impl<'a> GpuFrame<'a> {
    pub(super) fn new(gpu: &'a Gpu, port: &Port) -> Result<Self> {
        let [r, g, b] = port.background.map(|channel| channel.clamp(0.0, 1.0).into());
        let supersample = port.supersample;
        if ![1, 2, 4, 8].contains(&supersample) {
            return Err(Error::Invalid(format!("supersample must be 1, 2, 4 or 8, not {supersample}")));
        }
        let size = [port.width, port.height].map(|side| side.saturating_mul(supersample));
        let targets = gpu.checked(|| Ok(Targets::new(&gpu.device, size, port.samples)))?;
        let calls = gpu.checked(|| calls(gpu, port, size))?;
        Ok(Self { gpu, targets, background: Color { r, g, b, a: 1.0 }, supersample, calls })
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
            self.calls.iter().for_each(|call| call.record(&mut pass));
        })
    }

    /// The 8-bit sRGB picture that was last drawn, averaged down if it is supersampled.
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
        averaged(image, self.supersample)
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
    fn new(device: &Device, [width, height]: [u32; 2], samples: u32) -> Self {
        let texture = |format, sample_count, usage| {
            let usage = TextureUsages::RENDER_ATTACHMENT | usage;
            device.create_texture(&TextureDescriptor {
                sample_count,
                ..plain_texture(width, height, format, usage)
            })
        };
        let view = |format| texture(format, samples, TextureUsages::empty()).create_view(&Default::default());
        let picture = texture(COLOR, 1, TextureUsages::COPY_SRC);
        let resolved = picture.create_view(&Default::default());
        Self { picture, resolved, multisampled: (samples > 1).then(|| view(COLOR)), depth: view(DEPTH) }
    }
}

/// The means of blocks of pixels, in linear light. They are a mip level of the picture.
fn averaged(image: Image, side: u32) -> Result<Image> {
    if side == 1 {
        return Ok(image);
    }
    let (width, height) = image.dimensions();
    let mips = crate::Texture::new(image, ColorSpace::Srgb)?.mips();
    let start: usize =
        (0..side.ilog2()).map(|level| 4 * (width >> level) as usize * (height >> level) as usize).sum();
    let mut small = Image::new(width / side, height / side);
    let row = 4 * small.width() as usize;
    // A level starts with its bottom row.
    small
        .rchunks_mut(row)
        .zip(mips.bytes[start..].chunks(row))
        .for_each(|(to, from)| to.copy_from_slice(from));
    Ok(small)
}
