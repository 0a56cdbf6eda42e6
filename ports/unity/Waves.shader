// Two layers of waves in world space, with analytic normals. Not yet run in Unity.
// Colours are vectors, because Unity would read a Color property as sRGB.
Shader "goldrast/Waves" {
    Properties {
        _LinearColor ("Colour (linear)", Vector) = (1, 1, 1, 1)
        _LinearSpecular ("Specular (linear)", Vector) = (0.1, 0.1, 0.1, 0)
        _LinearAmbient ("Ambient (linear)", Vector) = (0.1, 0.1, 0.1, 0)
        _Smoothness ("Smoothness", Range(0, 1)) = 0.5
        _WaveA ("A: amplitude, frequency, speed, phase", Vector) = (0.5, 1, 1, 0)
        _HeadingA ("A: direction x and z, steepness", Vector) = (1, 0, 0, 0)
        _WaveB ("B: amplitude, frequency, speed, phase", Vector) = (0.2, 3, 1.5, 0)
        _HeadingB ("B: direction x and z, steepness", Vector) = (0, 1, 0, 0)
        _Alpha ("Opacity, cutoff, 1 to blend, 1 for vertex colours", Vector) = (1, 0, 0, 0)
        [Enum(UnityEngine.Rendering.CullMode)] _Cull ("Cull", Float) = 2
        [Enum(UnityEngine.Rendering.CompareFunction)] _ZTest ("Depth test", Float) = 2
        [Enum(Off, 0, On, 1)] _ZWrite ("Depth write", Float) = 1
        [Enum(UnityEngine.Rendering.BlendMode)] _SrcBlend ("Source factor", Float) = 1
        [Enum(UnityEngine.Rendering.BlendMode)] _DstBlend ("Destination factor", Float) = 0
    }
    SubShader {
        Tags { "RenderPipeline" = "UniversalPipeline" "RenderType" = "Opaque" }
        Pass {
            Tags { "LightMode" = "UniversalForwardOnly" }
            Cull [_Cull]
            ZTest [_ZTest]
            ZWrite [_ZWrite]
            // The capture has no alpha, so the stored one may stay.
            Blend [_SrcBlend] [_DstBlend], Zero One

            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex vertex_main
            #pragma fragment fragment_main
            #include "Common.hlsl"
            #include "../hlsl/waves.hlsl"

            CBUFFER_START(UnityPerMaterial)
                float4 _LinearColor;
                float4 _LinearSpecular;
                float4 _LinearAmbient;
                float _Smoothness;
                float4 _WaveA;
                float4 _HeadingA;
                float4 _WaveB;
                float4 _HeadingB;
                float4 _Alpha;
            CBUFFER_END

            Wave layer(float4 shape, float4 heading) {
                Wave wave;
                wave.amplitude = shape.x;
                wave.frequency = shape.y;
                wave.phase = seconds() * shape.z + shape.w;
                wave.direction = normalize(heading.xy);
                wave.steepness = heading.z;
                return wave;
            }

            float3 slope(float2 p, float2 axis) {
                return wave_partial(layer(_WaveA, _HeadingA), p, axis) + wave_partial(layer(_WaveB, _HeadingB), p, axis);
            }

            Varyings vertex_main(Attributes vertex) {
                float2 p = TransformObjectToWorld(vertex.position).xz;
                float3 offset = wave_offset(layer(_WaveA, _HeadingA), p) + wave_offset(layer(_WaveB, _HeadingB), p);
                return displaced_vertex(vertex, offset);
            }

            float4 fragment_main(Varyings place, bool is_front : SV_IsFrontFace) : SV_Target {
                float3 along_x = slope(place.rest.xz, float2(1.0, 0.0));
                float3 along_z = slope(place.rest.xz, float2(0.0, 1.0));
                float3 normal = normals_displaced(place.normal, along_x, float3(0.0, 0.0, 0.0), along_z);
                float4 base = tinted(place, float4(_LinearColor.rgb, 1.0), _Alpha);
                float3 lit = shade(place, is_front ? normal : -normal, base.rgb, _LinearSpecular.rgb, _Smoothness, _LinearAmbient.rgb).rgb;
                return cut_out(lit, base.a, _Alpha);
            }
            ENDHLSL
        }
    }
}
