// What the three URP wrappers share. Not yet run in Unity.

#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Lighting.hlsl"
#include "../hlsl/math.hlsl"
#include "../hlsl/hash.hlsl"
#include "../hlsl/normals.hlsl"
#include "../hlsl/lighting.hlsl"

// GoldrastCapture sets x to a time in seconds, and y to 1.
float4 _GoldrastTime;

float seconds() {
    return _GoldrastTime.y > 0.0 ? _GoldrastTime.x : _Time.y;
}

struct Attributes {
    float3 position : POSITION;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD0;
    float4 color : COLOR;
};

struct Varyings {
    float4 clip : SV_POSITION;
    float3 position : TEXCOORD0;
    float3 rest : TEXCOORD1;
    float3 normal : TEXCOORD2;
    float2 uv : TEXCOORD3;
    float4 color : TEXCOORD4;
};

Varyings displaced_vertex(Attributes vertex, float3 offset) {
    Varyings place;
    place.rest = TransformObjectToWorld(vertex.position);
    place.position = place.rest + offset;
    place.normal = TransformObjectToWorldNormal(vertex.normal);
    place.uv = vertex.uv;
    place.color = vertex.color;
    place.clip = TransformWorldToHClip(place.position);
    return place;
}

Varyings still_vertex(Attributes vertex) {
    return displaced_vertex(vertex, float3(0.0, 0.0, 0.0));
}

// The albedo and alpha, times the opacity and any vertex colours. options is a wrapper's _Alpha.
float4 tinted(Varyings place, float4 base, float4 options) {
    return base * float4(1.0, 1.0, 1.0, options.x) * (options.w > 0.0 ? place.color : float4(1.0, 1.0, 1.0, 1.0));
}

// Discards what is below the cutoff, and gives the alpha to blend by. Call it last, after every derivative.
float4 cut_out(float3 color, float alpha, float4 options) {
    clip(alpha - options.y);
    return float4(color, options.z > 0.0 ? saturate(alpha) : 1.0);
}

// Blinn-Phong under the main light, with no shadows.
float4 shade(Varyings place, float3 normal, float3 albedo, float3 specular, float smoothness, float3 ambient) {
    Light sun = GetMainLight();
    Arriving light = light_directional(sun.direction, sun.color);
    float3 viewer = GetWorldSpaceNormalizeViewDir(place.position);
    Reflected sum = blinn_phong(lighting_ambient(ambient), light, normal, viewer, lighting_exponent(smoothness));
    return float4(sum.diffuse * albedo + sum.specular * specular, 1.0);
}
