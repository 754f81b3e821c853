//! Compares JSON values, and names the first place where they differ.

use serde_json::Value;

/// Objects need the same keys, and tables, whose keys are numbers, the same order too.
pub(crate) fn assert_same(place: &str, ours: &Value, expected: &Value) {
    match (ours, expected) {
        (Value::Object(ours), Value::Object(expected)) => {
            let [our_keys, expected_keys] = [ours, expected].map(|object| {
                let mut keys: Vec<&String> = object.keys().collect();
                if keys.iter().any(|key| key.parse::<i64>().is_err()) {
                    keys.sort();
                }
                keys
            });
            assert_eq!(our_keys, expected_keys, "keys of {place}");
            for (key, value) in ours {
                assert_same(&format!("{place}.{key}"), value, &expected[key]);
            }
        }
        (Value::Array(ours), Value::Array(expected)) => {
            assert_eq!(ours.len(), expected.len(), "length of {place}");
            for (index, (ours, expected)) in ours.iter().zip(expected).enumerate() {
                assert_same(&format!("{place}[{index}]"), ours, expected);
            }
        }
        (Value::Number(ours), Value::Number(expected)) if ours.is_f64() => {
            let [ours, expected] = [ours, expected].map(|number| number.as_f64().unwrap());
            // JSON forgets a float's width. One that no f32 can hold was an f64.
            let is_f32 = f64::from(ours as f32) == ours;
            let expected = if is_f32 { f64::from(expected as f32) } else { expected };
            assert_eq!(ours, expected, "{place}");
        }
        _ => assert_eq!(ours, expected, "{place}"),
    }
}

/// Compares only the fields that `ours` has.
pub(crate) fn assert_part(place: &str, ours: &Value, expected: &Value) {
    for (key, value) in ours.as_object().unwrap() {
        assert_same(&format!("{place}.{key}"), value, &expected[key]);
    }
}
