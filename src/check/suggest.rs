//! Finds the name that a misspelt one, or one from the other language, was meant to be.

/// What HLSL calls a thing, and what GLSL does.
const TWINS: [(&str, &str); 24] = [
    ("float2", "vec2"),
    ("float3", "vec3"),
    ("float4", "vec4"),
    ("int2", "ivec2"),
    ("int3", "ivec3"),
    ("int4", "ivec4"),
    ("uint2", "uvec2"),
    ("uint3", "uvec3"),
    ("uint4", "uvec4"),
    ("float2x2", "mat2"),
    ("float3x3", "mat3"),
    ("float4x4", "mat4"),
    ("lerp(a, b, t)", "mix(a, b, t)"),
    ("saturate(x)", "clamp(x, 0.0, 1.0)"),
    ("frac(x)", "fract(x)"),
    ("rsqrt(x)", "inversesqrt(x)"),
    ("atan2(y, x)", "atan(y, x)"),
    ("ddx(p)", "dFdx(p)"),
    ("ddy(p)", "dFdy(p)"),
    ("mul(a, b)", "(a * b)"),
    ("fmod(x, y)", "mod(x, y)"),
    ("asuint(x)", "floatBitsToUint(x)"),
    ("image.Sample(sampler, p)", "texture(sampler, p)"),
    ("tex2D(sampler, p)", "texture(sampler, p)"),
];

fn spells(usage: &str, name: &str) -> bool {
    usage.split('(').next() == Some(name)
}

/// A help line for a name of HLSL that stands in GLSL.
pub fn in_glsl(name: &str) -> Option<String> {
    let twins = TWINS.iter().find(|twins| spells(twins.0, name))?;
    Some(format!("in GLSL that is `{}`", twins.1))
}

/// The same for a name of GLSL that stands in HLSL.
pub fn in_hlsl(name: &str) -> Option<String> {
    let twins = TWINS.iter().find(|twins| spells(twins.1, name))?;
    Some(format!("in HLSL that is `{}`", twins.0))
}

/// How many names are looked at, so that many errors in a huge shader stay cheap.
const SEARCHED_NAMES: usize = 5000;

/// A help line with the candidate that is nearest to `wanted`, if one is near.
pub fn nearest<'a>(wanted: &str, candidates: impl Iterator<Item = &'a str>) -> Option<String> {
    let reach = wanted.len().div_ceil(3).min(3);
    let lower = wanted.to_ascii_lowercase();
    let near = candidates
        .take(SEARCHED_NAMES)
        .filter(|name| *name != wanted && name.len().abs_diff(wanted.len()) <= reach);
    let measured = near.map(|name| {
        (
            strsim::osa_distance(&name.to_ascii_lowercase(), &lower),
            name,
        )
    });
    let (distance, name) = measured.min_by_key(|&(distance, _)| distance)?;
    (distance <= reach && distance < wanted.len()).then(|| format!("did you mean `{name}`?"))
}
