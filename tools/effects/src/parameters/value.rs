//! The Rust types that a parameter's value can have.

/// A type that can be read from the standard spelling of a parameter's value.
pub(crate) trait Value: Sized {
    fn parse(text: &str) -> Option<Self>;
}

impl Value for f64 {
    fn parse(text: &str) -> Option<Self> {
        text.parse().ok()
    }
}

impl Value for u32 {
    fn parse(text: &str) -> Option<Self> {
        // Whole numbers are checked as floats, so "-0" is a valid spelling.
        f64::parse(text).map(|number| number as u32)
    }
}

impl Value for bool {
    fn parse(text: &str) -> Option<Self> {
        Some(text == "on")
    }
}

impl Value for [f64; 3] {
    fn parse(text: &str) -> Option<Self> {
        let mut parts = text.split(',').map(f64::parse);
        let triple = [parts.next()??, parts.next()??, parts.next()??];
        parts.next().is_none().then_some(triple)
    }
}

impl Value for String {
    fn parse(text: &str) -> Option<Self> {
        Some(text.into())
    }
}

/// A parameter without a default has the empty text until it is set.
impl<T: Value> Value for Option<T> {
    fn parse(text: &str) -> Option<Self> {
        if text.is_empty() { Some(None) } else { T::parse(text).map(Some) }
    }
}

/// An enum whose variants the user chooses by word. [`choices!`] implements it.
pub(crate) trait Choice: Copy + 'static {
    /// The words, in the order in which the help lists them.
    const WORDS: &'static [&'static str];
    /// The variant for each word.
    const VARIANTS: &'static [Self];
}

impl<T: Choice> Value for T {
    fn parse(text: &str) -> Option<Self> {
        T::WORDS.iter().position(|word| *word == text).map(|index| T::VARIANTS[index])
    }
}

/// Gives an enum its words: `choices!(Side { "left" => Left, "right" => Right });`.
macro_rules! choices {
    ($type:ty { $($word:literal => $variant:ident),+ $(,)? }) => {
        impl $crate::parameters::Choice for $type {
            const WORDS: &'static [&'static str] = &[$($word),+];
            const VARIANTS: &'static [Self] = &[$(Self::$variant),+];
        }
    };
}

pub(crate) use choices;
