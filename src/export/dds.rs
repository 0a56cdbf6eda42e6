//! Mip levels as DDS files.

use crate::texture::{MipFormat, Mips};
use ddsfile::{AlphaMode, D3D10ResourceDimension, Dds, DxgiFormat, NewDxgiParams, PixelFormatFlags};
use std::error::Error;

fn dxgi(format: MipFormat) -> DxgiFormat {
    match format {
        MipFormat::Srgb8 => DxgiFormat::R8G8B8A8_UNorm_sRGB,
        MipFormat::Linear8 => DxgiFormat::R8G8B8A8_UNorm,
        MipFormat::Float32 => DxgiFormat::R32G32B32A32_Float,
    }
}

pub fn encode(mips: &Mips) -> Result<Vec<u8>, Box<dyn Error>> {
    if mips.bytes.len() > u32::MAX as usize {
        return Err("the texture is over 4 GiB, which is too large for DDS".into());
    }
    let mut dds = Dds::new_dxgi(NewDxgiParams {
        width: mips.width,
        height: mips.height,
        depth: None,
        format: dxgi(mips.format),
        mipmap_levels: Some(mips.levels),
        array_layers: None,
        caps2: None,
        is_cubemap: false,
        resource_dimension: D3D10ResourceDimension::Texture2D,
        alpha_mode: AlphaMode::Straight,
    })?;
    // The crate also sets the flag for the older RGB masks, which some readers then take in place of the format.
    dds.header.spf.flags = PixelFormatFlags::FOURCC;
    dds.data.clone_from(&mips.bytes);
    let mut bytes = Vec::new();
    dds.write(&mut bytes)?;
    Ok(bytes)
}

pub fn decode(bytes: &[u8]) -> Result<Mips, Box<dyn Error>> {
    let dds = Dds::read(bytes)?;
    let mut formats = [MipFormat::Srgb8, MipFormat::Linear8, MipFormat::Float32].into_iter();
    let format = formats.find(|&format| dds.get_dxgi_format() == Some(dxgi(format)));
    let format = format.ok_or("the texels must be RGBA, of 8-bit codes or 32-bit floats")?;
    let (width, height, levels) = (dds.get_width(), dds.get_height(), dds.get_num_mipmap_levels());
    Ok(Mips { width, height, levels, format, bytes: dds.data })
}
