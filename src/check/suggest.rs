//! Finds the name that a misspelt one was meant to be.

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
