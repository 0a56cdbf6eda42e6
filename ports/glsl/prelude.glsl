// Makes the files in ../hlsl valid GLSL 4.50 and GLSL ES 3.00. It goes after #version, and before them.

// In GLSL ES a fragment shader's integers may have only 16 bits, which breaks the hashes.
precision highp float;
precision highp int;

#define static
#define float2 vec2
#define float3 vec3
#define float4 vec4
#define int2 ivec2
#define int3 ivec3
#define uint2 uvec2
#define uint3 uvec3
#define asuint floatBitsToUint
#define frac fract
#define lerp mix
#define rsqrt inversesqrt
#define saturate(x) clamp(x, 0.0, 1.0)
#define ddx dFdx
#define ddy dFdy

// GLSL ES has neither of these, and the effects do not need them.
#define ddx_fine dFdxFine
#define ddy_fine dFdyFine
