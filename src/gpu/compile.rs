//! Turns a shader's text into modules, with errors that point to its own lines.

use super::Gpu;
use crate::export::{Language, PortMaterial};
use crate::{Error, Result};
use pollster::block_on;
use std::path::Path;
use std::process::Command;
use wgpu::{ShaderModule, ShaderModuleDescriptor, ShaderSource};

const COMPILER: &str = "glslangValidator";

/// A module, and the name of its entry point.
pub type Entry = (ShaderModule, &'static str);

impl Gpu {
    /// The vertex stage and the fragment stage.
    pub(super) fn compile(&self, material: &PortMaterial, language: Language) -> Result<[Entry; 2]> {
        if language == Language::Wgsl {
            let module = self.module(material, ShaderSource::Wgsl(material.shader.as_str().into()))?;
            return Ok([(module.clone(), "vertex_main"), (module, "fragment_main")]);
        }
        let stage = |stage, define, entry| {
            let (entry, options) = match language {
                Language::Hlsl => (entry, ["-D", "-e", entry].to_vec()),
                _ => ("main", vec![define]),
            };
            Ok((self.module(material, wgpu::util::make_spirv(&spirv(material, stage, &options)?))?, entry))
        };
        Ok([stage("vert", "-DVERTEX", "vertex_main")?, stage("frag", "-DFRAGMENT", "fragment_main")?])
    }

    fn module(&self, material: &PortMaterial, source: ShaderSource) -> Result<ShaderModule> {
        // A parsing error always gives the file this name, and a validation error gives it the label.
        const ALIAS: &str = "wgsl";
        let mut messages = String::new();
        let module = self.catching(|| {
            let module =
                self.device.create_shader_module(ShaderModuleDescriptor { label: Some(ALIAS), source });
            messages
                .extend(block_on(module.get_compilation_info()).messages.into_iter().map(|it| it.message));
            module
        });
        module.map_err(|cause| {
            does_not_compile(material, if messages.is_empty() { &cause } else { &messages }, ALIAS)
        })
    }
}

fn spirv(material: &PortMaterial, stage: &str, options: &[&str]) -> Result<Vec<u8>> {
    let folder = tempfile::tempdir().map_err(|cause| Error::file(std::env::temp_dir(), cause))?;
    let (source, output) = (folder.path().join("source"), folder.path().join("out.spv"));
    crate::file::write(&source, material.shader.as_bytes())?;
    let includes = Path::new(".").join(&material.file).with_file_name("");
    let mut command = Command::new(COMPILER);
    command.args(["-V", "--quiet", "-S", stage]).args(options).arg(format!("-I{}", includes.display()));
    let run = command.arg("-o").arg(&output).arg(&source).output().map_err(|cause| {
        let hint =
            "GLSL and HLSL need it (Debian and Ubuntu: apt install glslang-tools; elsewhere, the Vulkan SDK)";
        Error::Invalid(format!("cannot run {COMPILER}: {cause}. {hint}"))
    })?;
    if !run.status.success() {
        let messages = [run.stdout, run.stderr].concat();
        return Err(does_not_compile(
            material,
            &String::from_utf8_lossy(&messages),
            &source.to_string_lossy(),
        ));
    }
    std::fs::read(&output).map_err(|cause| Error::file(output, cause))
}

/// An error from a compiler's messages, in which the file was called `alias`.
fn does_not_compile(material: &PortMaterial, messages: &str, alias: &str) -> Error {
    let lines: Vec<_> = messages.lines().filter(|line| *line != alias && !line.trim().is_empty()).collect();
    let messages = lines.join("\n").replace(&format!(" '{alias}'"), "");
    let before_line = |messages: String, mark| {
        messages.replace(&format!("{alias}{mark}"), &format!("{}{mark}", material.file.display()))
    };
    let messages = [':', '('].into_iter().fold(messages, before_line);
    Error::file(&material.file, format!("does not compile\n{messages}"))
}
