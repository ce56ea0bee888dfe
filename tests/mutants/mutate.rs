//! Small changes to a text, of the kinds that often leave a shader almost valid.

use fastrand::Rng;

/// What the edges of the grammar and of the number types are made of.
const SPICE: &str = "0 1 -1 4294967295 2147483648 1e39 0.0 1u true ( ) [ ] [] [2] { } , ; . : ? = # ## \n#if \n#define \\ \" /* \
    const in out inout uniform static struct void return; break; continue; discard; ++ - ! ~ .x .xy .zyx";

/// The members of a family fit in much the same places.
const FAMILIES: [&str; 6] = [
    "float int uint bool double vec2 vec3 vec4 ivec2 uvec3 bvec4 dvec2 mat2 mat4 mat3x2 float16_t int64_t uint8_t",
    "float int uint bool half double float2 float3 float4 int2 uint3 bool4 half2 float1 float2x2 float4x4 int3x2 float1x3 uint64_t",
    "in out inout uniform buffer shared const flat patch static groupshared precise",
    "sampler2D sampler3D samplerCube sampler2DArray sampler2DMS sampler2DShadow isampler2D image2D uimage2D texture2D samplerBuffer",
    "Texture1D Texture2D Texture3D TextureCube Texture2DArray Texture2DMS RWTexture2D Buffer RWBuffer StructuredBuffer RWStructuredBuffer ConstantBuffer",
    "+ - * / % & | ^ < > =",
];

/// Words, and single other characters, each with the blanks after it.
fn tokens(text: &str) -> Vec<&str> {
    let is_word = |character: char| character.is_alphanumeric() || character == '_';
    let pairs = text.char_indices().skip(1).zip(text.chars());
    let starts = pairs
        .filter(|&((_, next), last)| !(next.is_whitespace() || is_word(next) && is_word(last)));
    let starts = starts.map(|((at, _), _)| at);
    let bounds: Vec<_> = [0].into_iter().chain(starts).chain([text.len()]).collect();
    bounds
        .windows(2)
        .map(|pair| &text[pair[0]..pair[1]])
        .collect()
}

fn pick<'a>(words: &'a str, random: &mut Rng) -> &'a str {
    let words: Vec<_> = words.split_inclusive(' ').collect();
    words[random.usize(..words.len())]
}

pub fn mutate(text: &str, random: &mut Rng) -> String {
    let by_lines = random.u8(..6) == 0 && !text.is_empty();
    let mut parts = if by_lines {
        text.split_inclusive('\n').collect()
    } else {
        tokens(text)
    };
    for _ in 0..random.usize(1..3) {
        let [at, other] = [(); 2].map(|()| random.usize(..parts.len()));
        match random.u8(..if by_lines { 3 } else { 12 }) {
            0 => parts[at] = "",
            1 => parts.swap(at, other),
            2 => parts.insert(at, parts[other]),
            3 => parts[at] = pick(SPICE, random),
            4 => parts.insert(at, pick(SPICE, random)),
            5..8 => {
                let kin = |word: &str| {
                    FAMILIES
                        .into_iter()
                        .find(|family| family.split(' ').any(|it| it == word))
                };
                let found = (at..parts.len()).find_map(|at| Some((at, kin(parts[at].trim_end())?)));
                if let Some((at, family)) = found {
                    parts[at] = pick(family, random);
                }
            }
            _ => {
                let sort = |token: &str| {
                    token
                        .chars()
                        .next()
                        .map(|it| (it.is_alphabetic(), it.is_numeric()))
                };
                let alike = parts[other..]
                    .iter()
                    .find(|token| sort(token) == sort(parts[at]));
                parts[at] = alike.copied().unwrap_or_default();
            }
        }
    }
    parts.concat()
}
