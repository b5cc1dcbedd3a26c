//! Matching the words that people type, and quoting them in messages.

/// The characters of a script's text that a message quotes.
pub(super) const EXCERPT_CHARS: usize = 60;
/// A message lists the known words only if there are at most this many.
const MOST_CHOICES: usize = 40;
/// The longest word, in bytes, whose spelling is compared. The comparison takes memory for each pair of letters.
const LONGEST_COMPARED: usize = 1_000;

/// The first characters of a text.
pub(super) fn first_chars(text: &str, count: usize) -> &str {
    text.char_indices().nth(count).map_or(text, |(end, _)| &text[..end])
}

/// Text from a script, cut short enough for a message.
pub(super) fn excerpt(text: &str) -> String {
    let start = first_chars(text, EXCERPT_CHARS);
    if start.len() < text.len() { format!("{start}…") } else { text.to_owned() }
}

pub(super) fn same_word(typed: &str, word: &str) -> bool {
    typed.trim().eq_ignore_ascii_case(word)
}

/// A message for a word that is none of the known ones, with the nearest if any is near.
pub(super) fn unknown<'a>(what: &str, typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let typed = excerpt(typed);
    let known: Vec<_> = known.into_iter().collect();
    match nearest(&typed.to_lowercase(), &known) {
        Some(word) => format!("{typed:?} is not {what}: did you mean {word:?}?"),
        None if known.is_empty() || known.len() > MOST_CHOICES => format!("{typed:?} is not {what}"),
        None => format!("{typed:?} is not {what}: the choices are {}", known.join(", ")),
    }
}

/// The word at the least Damerau-Levenshtein distance, unless more than a third of it differs. Of several, one with the
/// same first letter wins.
fn nearest<'a>(typed: &str, known: &[&'a str]) -> Option<&'a str> {
    let initial = typed.get(..1).unwrap_or("");
    let (word, distance) = known
        .iter()
        .filter(|word| word.len() <= LONGEST_COMPARED)
        .map(|&word| (word, strsim::damerau_levenshtein(typed, &word.to_lowercase())))
        .min_by_key(|&(word, distance)| (distance, !word.starts_with(initial)))?;
    let is_near = distance <= word.len().max(typed.len()).div_ceil(3);
    is_near.then_some(word)
}
