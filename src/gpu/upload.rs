//! Copies a port's meshes, instances and textures to the device.

use super::Gpu;
use crate::export::{MipFormat, PortDraw, PortTexture};
use crate::{Error, Filter, Geometry, Result, Wrap};
use wgpu::util::{DeviceExt, TextureDataOrder};
use wgpu::*;

#[derive(Clone)]
pub struct GpuMesh {
    pub vertices: Buffer,
    pub colors: Option<Buffer>,
    pub indices: Buffer,
    pub index_count: u32,
}

impl Gpu {
    pub(super) fn buffer<T: bytemuck::Pod>(&self, values: &[T], usage: BufferUsages) -> Buffer {
        let bytes = bytemuck::cast_slice(values);
        // An empty buffer cannot be bound.
        let (size, usage) = (bytes.len().max(4) as u64, usage | BufferUsages::COPY_DST);
        let buffer = self.device.create_buffer(&BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        });
        self.queue.write_buffer(&buffer, 0, bytes);
        buffer
    }

    /// With `unshared`, each triangle gets its own three vertices, in order.
    pub(super) fn mesh(&self, mesh: &Geometry, unshared: bool) -> Result<GpuMesh> {
        mesh.check().map_err(Error::Invalid)?;
        let count = mesh.positions.len();
        if [mesh.normals.len(), mesh.tangents.len(), mesh.uvs.len()] != [count; 3] {
            return Err(Error::Invalid("a port's meshes need normals, tangents and uvs".into()));
        }
        let corners = mesh.triangles.as_flattened();
        let (order, indices): (Vec<u32>, _) = match unshared {
            true => (corners.to_vec(), (0..corners.len() as u32).collect()),
            false => ((0..count as u32).collect(), corners.to_vec()),
        };
        let order = order.iter().map(|&index| index as usize);
        let colors = (mesh.colors.len() == count).then(|| {
            let colors: Vec<_> = order.clone().map(|index| mesh.colors[index].to_array()).collect();
            self.buffer(&colors, BufferUsages::VERTEX)
        });
        let vertices = order.flat_map(|index| {
            let floats = mesh.positions[index].to_array().into_iter().chain(mesh.normals[index].to_array());
            floats.chain(mesh.tangents[index].to_array()).chain(mesh.uvs[index].to_array())
        });
        Ok(GpuMesh {
            vertices: self.buffer(&vertices.collect::<Vec<_>>(), BufferUsages::VERTEX),
            colors,
            indices: self.buffer(&indices, BufferUsages::INDEX),
            index_count: corners.len() as u32,
        })
    }

    pub(super) fn instances(&self, draw: &PortDraw, draw_number: usize) -> Buffer {
        let mut floats = Vec::new();
        for (number, instance) in draw.instances.iter().enumerate() {
            floats.extend(instance.world_from_object.iter().flat_map(|column| &column[..3]));
            floats.extend(instance.normal_matrix.as_flattened());
            floats.extend([instance.handedness, number as f32, draw_number as f32]);
        }
        self.buffer::<f32>(&floats, BufferUsages::VERTEX)
    }

    pub(super) fn texture(&self, PortTexture { file, mips }: &PortTexture) -> Result<TextureView> {
        let (format, texel_size) = match mips.format {
            MipFormat::Srgb8 => (TextureFormat::Rgba8UnormSrgb, 4),
            MipFormat::Linear8 => (TextureFormat::Rgba8Unorm, 4),
            MipFormat::Float32 => (TextureFormat::Rgba32Float, 16),
        };
        let descriptor = TextureDescriptor {
            mip_level_count: mips.levels,
            ..plain_texture(mips.width, mips.height, format, TextureUsages::TEXTURE_BINDING)
        };
        let side = |top: u32, level| u128::from(top >> level).max(1);
        let texels: u128 =
            (0..mips.levels.min(32)).map(|level| side(mips.width, level) * side(mips.height, level)).sum();
        if mips.levels > descriptor.size.max_mips(TextureDimension::D2)
            || texels * texel_size > mips.bytes.len() as u128
        {
            return Err(Error::file(
                file,
                format!("does not hold {} mip levels of {}x{}", mips.levels, mips.width, mips.height),
            ));
        }
        let view = self.catching(|| {
            let texture = self.device.create_texture_with_data(
                &self.queue,
                &descriptor,
                TextureDataOrder::MipMajor,
                &mips.bytes,
            );
            texture.create_view(&Default::default())
        });
        view.map_err(|cause| Error::file(file, cause))
    }

    /// Its bias is left to the shader.
    pub(super) fn sampler(&self, sampler: &crate::Sampler) -> Sampler {
        let filter = |filter| if filter == Filter::Linear { FilterMode::Linear } else { FilterMode::Nearest };
        let [address_mode_u, address_mode_v] = sampler.wrap.map(|wrap| match wrap {
            Wrap::Repeat => AddressMode::Repeat,
            Wrap::Clamp => AddressMode::ClampToEdge,
            Wrap::Mirror => AddressMode::MirrorRepeat,
        });
        let [lod_min_clamp, lod_max_clamp] = sampler.levels.map(|level| level.max(0.0));
        self.device.create_sampler(&SamplerDescriptor {
            address_mode_u,
            address_mode_v,
            mag_filter: filter(sampler.magnify),
            min_filter: filter(sampler.minify),
            mipmap_filter: match sampler.mip {
                Filter::Linear => MipmapFilterMode::Linear,
                Filter::Nearest => MipmapFilterMode::Nearest,
            },
            lod_min_clamp,
            lod_max_clamp,
            anisotropy_clamp: sampler.anisotropy.into(),
            ..Default::default()
        })
    }
}

/// A texture of one level and one sample.
pub fn plain_texture(
    width: u32,
    height: u32,
    format: TextureFormat,
    usage: TextureUsages,
) -> TextureDescriptor<'static> {
    TextureDescriptor {
        label: None,
        size: Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}
