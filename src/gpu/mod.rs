//! Draws a [`Port`] on a real driver, through wgpu. Needs the cargo feature `gpu`.
//!
//! ```no_run
//! use goldrast::export::{Language, Port};
//! use goldrast::{Scene, gpu::Gpu};
//!
//! let mut port = Port::new(&Scene::open("ocean")?, Language::Wgsl)?;
//! let shader = &mut port.materials[0].shader;
//! *shader = shader.replace("10.0 * smoothness", "8.0 * smoothness");
//! goldrast::save(Gpu::new(None)?.render(&port)?, "duller.png")?;
//! # Ok::<(), goldrast::Error>(())
//! ```

mod calls;
mod compile;
mod frame;
mod pipeline;
mod upload;

use crate::export::Port;
use crate::{Error, Image, Result};
pub use frame::GpuFrame;
use pollster::block_on;
use wgpu::{AdapterInfo, DeviceType, ErrorFilter};

const SOFTWARE: &str = "For a software one, install lavapipe (Debian and Ubuntu: apt install mesa-vulkan-drivers), \
    or set VK_ICD_FILENAMES to the vk_swiftshader_icd.json that comes with Chromium";

/// An open adapter.
pub struct Gpu {
    name: String,
    device: wgpu::Device,
    queue: wgpu::Queue,
}

impl Gpu {
    /// Opens an adapter whose [name](Gpu::name) has `adapter` in it, in any case. Hardware comes first.
    ///
    /// Vulkan lists only the drivers that are installed, or those in `VK_ICD_FILENAMES`.
    pub fn new(adapter: Option<&str>) -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
            flags: wgpu::InstanceFlags::empty(),
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        });
        let mut adapters = block_on(instance.enumerate_adapters(wgpu::Backends::all()));
        adapters.sort_by_key(|adapter| {
            let kind = adapter.get_info().device_type;
            (kind == DeviceType::Cpu, kind != DeviceType::DiscreteGpu)
        });
        let names: Vec<_> = adapters.iter().map(|adapter| describe(&adapter.get_info())).collect();
        let wanted = adapter.unwrap_or_default().to_lowercase();
        let Some(index) = names.iter().position(|name| name.to_lowercase().contains(&wanted)) else {
            return Err(Error::Invalid(match names.is_empty() {
                true => format!("no GPU adapter was found. {SOFTWARE}"),
                false => format!(
                    "no adapter has `{wanted}` in its name. These were found:\n  {}\n{SOFTWARE}",
                    names.join("\n  ")
                ),
            }));
        };
        let (adapter, name) = (&adapters[index], names[index].clone());
        let request = adapter.request_device(&wgpu::DeviceDescriptor {
            required_features: adapter.features() & wgpu::Features::FLOAT32_FILTERABLE,
            required_limits: adapter.limits(),
            ..Default::default()
        });
        let (device, queue) =
            block_on(request).map_err(|cause| Error::Invalid(format!("{name}: {cause}")))?;
        Ok(Self { name, device, queue })
    }

    /// The adapter, its driver and its API.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Draws a port, and reads the 8-bit sRGB picture back. GLSL and HLSL need `glslangValidator` on the path.
    pub fn render(&self, port: &Port) -> Result<Image> {
        let frame = self.load(port)?;
        frame.draw()?;
        frame.read()
    }

    /// Compiles and uploads a port, so that it can be drawn many times.
    pub fn load(&self, port: &Port) -> Result<GpuFrame<'_>> {
        GpuFrame::new(self, port)
    }

    /// Runs `work`, and returns as text any error that wgpu would otherwise panic with.
    fn catching<T>(&self, work: impl FnOnce() -> T) -> std::result::Result<T, String> {
        let filters = [ErrorFilter::Validation, ErrorFilter::OutOfMemory, ErrorFilter::Internal];
        let scopes = filters.map(|filter| self.device.push_error_scope(filter));
        let value = work();
        let errors: Vec<_> = scopes.into_iter().rev().filter_map(|scope| block_on(scope.pop())).collect();
        errors.first().map_or(Ok(value), |error| Err(error.to_string().trim().to_owned()))
    }

    /// [`Gpu::catching`], for errors that are no one file's fault.
    fn checked<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.catching(work).map_err(|cause| self.error(cause))?
    }

    fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::Invalid(format!("{} cannot draw the frame: {cause}", self.name))
    }
}

fn describe(info: &AdapterInfo) -> String {
    // Mesa's Vulkan driver goes by the name of its OpenGL one.
    let driver = if info.driver == "llvmpipe" { "lavapipe" } else { &info.driver };
    let parts = [&info.name, driver, &info.driver_info, info.backend.to_str()];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
}
