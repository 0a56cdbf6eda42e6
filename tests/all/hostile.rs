//! NaN, infinity, denormals and huge numbers cause no panic, and spoil nothing but their own pixels.

use crate::support::*;
use goldrast::effects::bombing::Bombing;
use goldrast::effects::noise::Noise;
use goldrast::effects::voronoi::{Output, Voronoi};
use goldrast::image::RgbaImage;
use goldrast::prelude::*;
use goldrast::{Blend, Cull, Sampler, State};
use proptest::prelude::*;

fn numbers() -> impl Strategy<Value = f32> {
    let hostile = [
        f32::NAN,
        f32::INFINITY,
        f32::NEG_INFINITY,
        1e-42,
        -1e-42,
        1e30,
        -1e30,
        f32::MAX,
        0.0,
        -0.0,
        3e9,
        1e-30,
    ];
    prop_oneof![4 => -2.0..2.0f32, 2 => 0.0..1.0f32, 1 => prop::sample::select(hostile.to_vec())]
}

proptest! {
    #![proptest_config(cases(300))]

    #[test]
    fn in_vertices_and_coordinates(
        vertices in prop::collection::vec((prop::array::uniform4(numbers()), prop::array::uniform4(numbers())), 3..60), four: bool,
        sampler in crate::sampler::samplers(), extremes in prop::array::uniform3(numbers()), anisotropy: u8, supersample in 0..3u32,
        blend in prop::sample::select(&[Blend::Replace, Blend::Alpha][..]),
    ) {
        let [bias, low, high] = extremes;
        let sampler = Sampler { anisotropy: anisotropy.saturating_sub(200), bias, levels: [low, high], ..sampler };
        let texture = Texture::new(RgbaImage::new(5, 3), ColorSpace::Srgb).unwrap().with_sampler(sampler);
        let mesh = separate_triangles(&vertices.iter().map(|&(clip, color)| (clip.into(), color.into())).collect::<Vec<_>>());
        let mut frame = Frame { samples: samples(four), supersample: 1 << supersample, ..Frame::new(70, 9) };
        let shader = Direct(|color: Float4, fragment: &Fragment| {
            let cells = Voronoi { period: Some(3), ..Voronoi::default() }.value(color.xy(), Output::Border, false);
            let bombed = Bombing::default().sample(fragment, color.zw(), Some(&texture), None).color;
            (color + bombed + fragment.sample(&texture, color.xy()) + cells + Noise::default().value_and_gradient(color.zw()).0).xyz().extend(1.0)
        });
        frame.draw(&mesh, shader).state = State { cull: Cull::None, blend, ..State::default() };
        let image = frame.render().unwrap();
        prop_assert!(image.pixels().all(|pixel| pixel[3] == 255));
        prop_assert_eq!(frame.probe(35, 4).unwrap().encoded, image[(35, 4)].0);
    }

    #[test]
    fn a_lane_is_not_spoiled_by_its_neighbours(values in prop::collection::vec([numbers(), numbers(), numbers()], LANES)) {
        let texture = Texture::open(root().join("scenes/textures/grid.png"), ColorSpace::Srgb).unwrap();
        let evaluate = |input: Float3| {
            texture.sample_level(input.xy(), input.z).xyz().extend(Voronoi::default().value(input.xy(), Output::F2MinusF1, false))
        };
        let own = vec3(0.3, -1.7, 1.5);
        prop_assert_eq!(evaluate(Float3::from_fn(|lane| if lane == 5 { own } else { values[lane].into() })).lane(5), evaluate(own.into()).lane(0));
    }
}
