//! What the user may have meant.

const SUGGESTIONS: usize = 5;

/// The few of `known` that are most like `typed`, the nearest first.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let typed = typed.trim().to_lowercase();
    let distance = |text: &str| {
        let text = text.to_lowercase();
        (!text.contains(&typed), strsim::damerau_levenshtein(&typed, &text))
    };
    let mut ranked: Vec<_> = known.into_iter().map(|text| (distance(text), text)).collect();
    ranked.sort_unstable();
    ranked.into_iter().take(SUGGESTIONS).map(|(_, text)| text).collect()
}
