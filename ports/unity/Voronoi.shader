// Scrolling Voronoi lines in UV, from F2 - F1. Not yet run in Unity.
// Colours are vectors, because Unity would read a Color property as sRGB.
Shader "goldrast/Voronoi" {
    Properties {
        _LinearColor ("Colour (linear)", Vector) = (1, 1, 1, 1)
        _LinearSpecular ("Specular (linear)", Vector) = (0.1, 0.1, 0.1, 0)
        _LinearAmbient ("Ambient (linear)", Vector) = (0.1, 0.1, 0.1, 0)
        _Smoothness ("Smoothness", Range(0, 1)) = 0.5
        _LinearCell ("Cell colour (linear)", Vector) = (0.033, 0.214, 0.604, 0)
        _LinearLine ("Line colour (linear)", Vector) = (1, 1, 1, 0)
        _LineWidth ("Line width", Float) = 0.05
        _ScaleAndSpeed ("Scale in xy, speed in zw", Vector) = (5, 5, 0, 0)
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
            #include "../hlsl/voronoi.hlsl"
            #include "../hlsl/voronoi_output.hlsl"

            CBUFFER_START(UnityPerMaterial)
                float4 _LinearColor;
                float4 _LinearSpecular;
                float4 _LinearAmbient;
                float _Smoothness;
                float4 _LinearCell;
                float4 _LinearLine;
                float _LineWidth;
                float4 _ScaleAndSpeed;
                float4 _Alpha;
            CBUFFER_END

            float4 fragment_main(Varyings place, bool is_front : SV_IsFrontFace) : SV_Target {
                float2 scroll = _ScaleAndSpeed.zw * seconds();
                Voronoi cells = voronoi_default();
                cells.scroll_whole = cell_holding(scroll);
                cells.scroll_fraction = frac(scroll);
                Nearest nearest = voronoi_nearest(cells, place.uv * _ScaleAndSpeed.xy, 2);
                float3 gap = voronoi_distance(cells, nearest.second) - voronoi_distance(cells, nearest.first);
                float inside = lines_value_and_gradient(gap, _LineWidth).x;
                float3 albedo = _LinearColor.rgb * lerp(_LinearLine.rgb, _LinearCell.rgb, inside);
                float4 base = tinted(place, float4(albedo, 1.0), _Alpha);
                float3 normal = normalize(place.normal);
                float3 lit = shade(place, is_front ? normal : -normal, base.rgb, _LinearSpecular.rgb, _Smoothness, _LinearAmbient.rgb).rgb;
                return cut_out(lit, base.a, _Alpha);
            }
            ENDHLSL
        }
    }
}
