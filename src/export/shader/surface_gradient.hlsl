// The gradient along the undisplaced surface of an interpolated value, from its screen derivatives.
float3 surface_gradient(Place place, float value) {
    float3 across = ddx_fine(place.rest);
    float3 per_across = cross(ddy_fine(place.rest), place.normal);
    float3 gradient = per_across * ddx_fine(value) + cross(place.normal, across) * ddy_fine(value);
    float area = dot(across, per_across);
    if (area == 0.0) {
        return float3(0.0, 0.0, 0.0);
    }
    return gradient / area;
}
