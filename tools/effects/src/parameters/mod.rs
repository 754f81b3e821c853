//! Parameters: how an effect declares them, and how the user's values reach the effect.
//!
//! An effect lists its parameters once, in [`parameters!`]. That gives the table of
//! [`Parameter`]s, which [`Settings`] checks the user's values against, and a struct with a typed
//! field for each parameter, which is all that the effect reads.

mod declare;
mod settings;
pub(crate) mod shared;
mod table;
#[cfg(test)]
mod tests;
mod value;

pub(crate) use declare::{Declaration, choice, number, parameters, switch, text, triple, whole};
pub(crate) use settings::NoEffect;
pub use settings::Settings;
pub(crate) use table::Name;
pub use table::{Job, Kind, Parameter};
pub(crate) use value::{Choice, choices};
