// Stands in for the parts of URP's shader library that the wrappers use.

#define CBUFFER_START(name) cbuffer name {
#define CBUFFER_END };
#define TEXTURE2D(name) Texture2D name
#define SAMPLER(name) SamplerState name
#define SAMPLE_TEXTURE2D_GRAD(name, state, uv, across, down) name.SampleGrad(state, uv, across, down)

float4 _Time;

struct Light {
    float3 direction;
    float3 color;
};

Light GetMainLight() { return (Light)1; }
float3 GetWorldSpaceNormalizeViewDir(float3 position) { return position; }
float3 TransformObjectToWorld(float3 position) { return position; }
float3 TransformObjectToWorldNormal(float3 normal) { return normal; }
float4 TransformWorldToHClip(float3 position) { return float4(position, 1.0); }
