//! A port's draws, with all that they use compiled and uploaded once.

use super::Gpu;
use super::pipeline::{Program, Variant};
use super::upload::GpuMesh;
use crate::export::{Port, PortDraw};
use crate::{Error, Result, Sampler};
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use wgpu::{BindGroup, BindingResource, Buffer, BufferUsages, IndexFormat, RenderPass, RenderPipeline};

pub struct Call {
    pipeline: RenderPipeline,
    bindings: BindGroup,
    mesh: GpuMesh,
    instances: Buffer,
    instance_count: u32,
}

impl Call {
    pub fn record(&self, pass: &mut RenderPass) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        for (slot, buffer) in
            (0..).zip([&self.mesh.vertices, &self.instances].into_iter().chain(&self.mesh.colors))
        {
            pass.set_vertex_buffer(slot, buffer.slice(..));
        }
        pass.set_index_buffer(self.mesh.indices.slice(..), IndexFormat::Uint32);
        pass.draw_indexed(0..self.mesh.index_count, 0, 0..self.instance_count);
    }
}

/// `size` is that of the targets.
pub fn calls(gpu: &Gpu, port: &Port, size: [u32; 2]) -> Result<Vec<Call>> {
    let unshared = matches!(port.view(), Some("triangle" | "wireframe"));
    let meshes = port.meshes.iter().map(|mesh| gpu.mesh(mesh, unshared)).collect::<Result<Vec<_>>>()?;
    let (mut programs, numbers) = programs(gpu, port)?;
    let bindings = bindings(gpu, port, size, numbers.iter().map(|&number| &programs[number]))?;
    let call = |(number, draw): (usize, &PortDraw)| {
        let (material, mesh) =
            (item(&port.materials, draw.material, "material")?, item(&meshes, draw.mesh, "mesh")?);
        let (state, vertex_colors) = (material.state, material.vertex_colors);
        if vertex_colors && mesh.colors.is_none() {
            return Err(Error::file(
                &material.file,
                format!("reads colours, but mesh {} has none", draw.mesh),
            ));
        }
        let variant = Variant { state, vertex_colors, clockwise: draw.clockwise, samples: port.samples };
        Ok(Call {
            pipeline: programs[numbers[draw.material]].pipeline(variant)?,
            bindings: bindings[draw.material].clone(),
            mesh: mesh.clone(),
            instances: gpu.instances(draw, number),
            instance_count: draw.instances.len() as u32,
        })
    };
    port.draws.iter().enumerate().map(call).collect()
}

/// The distinct programs, and the number of each material's.
fn programs<'a>(gpu: &'a Gpu, port: &'a Port) -> Result<(Vec<Program<'a>>, Vec<usize>)> {
    let (mut programs, mut numbers, mut known) = (Vec::new(), Vec::new(), HashMap::new());
    for material in &port.materials {
        numbers.push(match known.entry(Program::key(material)) {
            Entry::Occupied(number) => *number.get(),
            Entry::Vacant(slot) => {
                programs.push(Program::new(gpu, material, port.language)?);
                *slot.insert(programs.len() - 1)
            }
        });
    }
    Ok((programs, numbers))
}

/// What each material binds to its program.
fn bindings<'a>(
    gpu: &Gpu,
    port: &Port,
    [width, height]: [u32; 2],
    programs: impl Iterator<Item = &'a Program<'a>>,
) -> Result<Vec<BindGroup>> {
    let resolution = [width as f32, height as f32, 0.0, 0.0];
    let uniforms = [port.clip_from_world.as_flattened(), &port.eye, &resolution].concat();
    let (uniforms, trilinear) =
        (gpu.buffer(&uniforms, BufferUsages::UNIFORM), gpu.sampler(&Sampler::TRILINEAR));
    let textures = port.textures.iter().map(|texture| gpu.texture(texture)).collect::<Result<Vec<_>>>()?;
    let samplers: Vec<_> = gpu.checked(|| Ok(port.samplers.iter().map(|it| gpu.sampler(it)).collect()))?;
    let groups = port.materials.iter().zip(programs).map(|(material, program)| {
        let mut resources = vec![uniforms.as_entire_binding(), BindingResource::Sampler(&trilinear)];
        for &texture in &material.textures {
            resources.push(BindingResource::TextureView(item(&textures, texture, "texture")?));
        }
        for &sampler in &material.samplers {
            resources.push(BindingResource::Sampler(item(&samplers, sampler, "sampler")?));
        }
        program.bind(resources)
    });
    groups.collect()
}

fn item<'a, T>(list: &'a [T], index: usize, kind: &str) -> Result<&'a T> {
    list.get(index)
        .ok_or_else(|| Error::Invalid(format!("the port uses {kind} {index}, but has only {}", list.len())))
}
