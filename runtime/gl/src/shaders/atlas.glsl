// Keeps the filtering of a sprite within its own texels, so that its neighbours in an atlas do not show at its edges.
// A region is the least u and v of those texels' edges, and then the greatest.

// Of the largest level, in texels.
#if MOAI_TEXTURES > 1
flat MOAI_VARYING vec2 moai_atlas_size;
#else
uniform vec2 moai_atlas_size;
#endif

// Exporters round their coordinates, so a sprite that reaches no further than this into a texel does not own it.
const float moai_tolerance = 1.0 / 16.0;
// The bound of a region along an axis on which it has none.
const float moai_far = 1e20;

// The centres of the first and the last texel of a mip level that lie wholly within a region.
vec4 moai_centres(vec4 region, int level) {
    const float rounding_error = 0.01;
    ivec2 largest = ivec2(moai_atlas_size), whole = max(largest >> level, 1);
    // Halving an odd size gives texels that take in a little from beyond their edges.
    vec2 margin = 0.5 * vec2(notEqual(whole << level, largest)) - rounding_error, size = vec2(whole);
    return vec4(ceil(region.xy * size + margin) + 0.5, floor(region.zw * size - margin) - 0.5) / size.xyxy;
}
