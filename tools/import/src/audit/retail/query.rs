//! Evaluates the paths and values of the files in `known`. The first lines of `records.txt` describe
//! them.

use serde_json::Value;

/// Splits a text at each separator that is not between double quotes.
pub(super) fn split_outside_quotes(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    text.split(move |letter| {
        is_quoted ^= letter == '"';
        letter == separator && !is_quoted
    })
}

fn unquoted(word: &str) -> &str {
    word.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(word)
}

/// The plain values under a path, in order.
pub(super) fn select(root: &Value, path: &str) -> Vec<Value> {
    let mut nodes = vec![root];
    for step in split_outside_quotes(path, '/') {
        match step {
            "#" => return vec![nodes.len().into()],
            "+" => return vec![nodes.iter().filter_map(|node| node.as_u64()).sum::<u64>().into()],
            _ => nodes = nodes.into_iter().flat_map(|node| children(node, step)).collect(),
        }
    }
    nodes.into_iter().flat_map(leaves).collect()
}

fn children<'a>(node: &'a Value, step: &str) -> Vec<&'a Value> {
    let Value::Array(items) = node else { return node.get(step).into_iter().collect() };
    if let Some((field, wanted)) = step.split_once('=') {
        return items.iter().filter(|item| is(&item[field], unquoted(wanted))).collect();
    }
    let (first, last) = step.split_once('-').unwrap_or((step, step));
    match (first.parse::<usize>(), last.parse::<usize>()) {
        (Ok(first), Ok(last)) => items.iter().take(last + 1).skip(first).collect(),
        _ => items.iter().filter(|_| step == "*").collect(),
    }
}

fn leaves(node: &Value) -> Vec<Value> {
    match node {
        Value::Array(items) => items.iter().flat_map(leaves).collect(),
        Value::Object(fields) => fields.values().flat_map(leaves).collect(),
        plain => vec![plain.clone()],
    }
}

pub(super) fn words(expected: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for word in split_outside_quotes(expected, ' ') {
        let repeated =
            word.split_once('*').and_then(|(count, word)| Some((count.parse().ok()?, word)));
        let (count, word) = repeated.unwrap_or((1, word));
        words.extend(std::iter::repeat_n(unquoted(word), count));
    }
    words
}

pub(super) fn matches(found: &[Value], expected: &str) -> bool {
    let words = words(expected);
    found.len() == words.len() && found.iter().zip(words).all(|(value, word)| is(value, word))
}

pub(super) fn number(word: &str) -> Option<f64> {
    match word.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok().map(|whole| whole as f64),
        None => word.parse().ok(),
    }
}

fn is(value: &Value, word: &str) -> bool {
    match (value, value.as_f64().zip(number(word))) {
        (Value::String(text), _) => text == word,
        (Value::Bool(truth), _) => word.parse() == Ok(*truth),
        // The known decimals are rounded.
        (_, Some((found, known))) if value.is_f64() => {
            (found - known).abs() <= 1e-5 + 1e-3 * known.abs()
        }
        (_, numbers) => numbers.is_some_and(|(found, known)| found == known),
    }
}
