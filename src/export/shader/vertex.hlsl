float3 to_world(Vertex vertex, float3 v) {
    return vertex.object_x * v.x + vertex.object_y * v.y + vertex.object_z * v.z;
}

float3 normal_to_world(Vertex vertex, float3 v) {
    return vertex.normal_x * v.x + vertex.normal_y * v.y + vertex.normal_z * v.z;
}

// The position on Direct3D's grid of 1/256 pixel. Some drivers snap for coverage but interpolate from the
// unsnapped position, which moves any detail that is far smaller than a pixel.
float4 snapped(float4 clip) {
    if (clip.z < 0.0 || clip.w <= 0.0) {
        return clip;
    }
    float2 steps = frame.resolution * 128.0 / clip.w;
    return float4(round(clip.xy * steps) / steps, clip.zw);
}

// What two of the views need. For them, draw without indices, so that no triangles share a vertex.
float3 view_corner(Vertex vertex, float4 clip) {
    uint corner = vertex.index % 3u;
    if (VIEW == VIEW_WIREFRAME) {
        // Times w, so that the weights are linear on the screen once they are divided by their sum.
        return float3(float(corner == 0u), float(corner == 1u), float(corner == 2u)) * abs(clip.w);
    }
    if (VIEW == VIEW_TRIANGLE) {
        return pcg3d(uint3(vertex.index / 3u, uint(vertex.instance_and_draw.x), ~uint(vertex.instance_and_draw.y)));
    }
    return float3(0.0, 0.0, 0.0);
}
