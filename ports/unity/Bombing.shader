// Seamless bombing of an albedo map and a normal map across world XZ. Not yet run in Unity.
// Colours are vectors, because Unity would read a Color property as sRGB.
Shader "goldrast/Bombing" {
    Properties {
        _LinearColor ("Colour (linear)", Vector) = (1, 1, 1, 1)
        _LinearSpecular ("Specular (linear)", Vector) = (0.1, 0.1, 0.1, 0)
        _LinearAmbient ("Ambient (linear)", Vector) = (0.1, 0.1, 0.1, 0)
        _Smoothness ("Smoothness", Range(0, 1)) = 0.5
        [NoScaleOffset] _BaseMap ("Albedo", 2D) = "white" {}
        [NoScaleOffset] _NormalMap ("Normal map (linear, in red and green)", 2D) = "bump" {}
        _NormalStrength ("Normal strength", Float) = 1
        _Bombing ("Cell size, tiling, rotation, offset", Vector) = (1, 1, 0.5, 0.3)
        _Sharpness ("Sharpness", Float) = 7
        _MipBias ("Mip bias", Float) = 0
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
            #pragma vertex still_vertex
            #pragma fragment fragment_main
            #include "Common.hlsl"
            #include "../hlsl/bombing.hlsl"

            CBUFFER_START(UnityPerMaterial)
                float4 _LinearColor;
                float4 _LinearSpecular;
                float4 _LinearAmbient;
                float _Smoothness;
                float _NormalStrength;
                float4 _Bombing;
                float _Sharpness;
                float _MipBias;
                float4 _Alpha;
            CBUFFER_END
            TEXTURE2D(_BaseMap);
            SAMPLER(sampler_BaseMap);
            TEXTURE2D(_NormalMap);
            SAMPLER(sampler_NormalMap);

            float4 fragment_main(Varyings place, bool is_front : SV_IsFrontFace) : SV_Target {
                Bombing bombing = { _Bombing.x, _Bombing.y, _Bombing.z, _Bombing.w };
                float2 p = place.position.xz;
                Taps taps = bombing_start();
                float alpha = 0.0;
                float blur = exp2(_MipBias);
                [unroll] for (int corner = 0; corner < 3; corner++) {
                    Tap tap = bombing_hex_tap(bombing, p, corner, _Sharpness);
                    float2 across = bombing_gradient(bombing, tap, ddx(p) * blur);
                    float2 down = bombing_gradient(bombing, tap, ddy(p) * blur);
                    float4 color = SAMPLE_TEXTURE2D_GRAD(_BaseMap, sampler_BaseMap, tap.uv, across, down);
                    float4 lean = SAMPLE_TEXTURE2D_GRAD(_NormalMap, sampler_NormalMap, tap.uv, across, down);
                    taps = bombing_add(taps, tap, color.rgb, normals_bump(lean));
                    alpha += color.a * tap.weight;
                }
                alpha /= taps.total;
                Texels texels = bombing_texels(taps);
                float3 normal = basis_lean(basis_from_above(normalize(place.normal)), texels.bump * _NormalStrength);
                float3 albedo = _LinearColor.rgb * texels.color;
                float4 base = tinted(place, float4(albedo, alpha), _Alpha);
                float3 lit = shade(place, is_front ? normal : -normal, base.rgb, _LinearSpecular.rgb, _Smoothness, _LinearAmbient.rgb).rgb;
                return cut_out(lit, base.a, _Alpha);
            }
            ENDHLSL
        }
    }
}
