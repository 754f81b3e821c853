//! The crate's error type.

/// Why a parameter could not be set, or a frame could not be drawn.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The effect has no parameter of this name.
    #[error("there is no parameter `{name}`. {hint}")]
    UnknownParameter {
        /// The name that was asked for.
        name: String,
        /// A sentence that suggests a similar name, or lists all the names.
        hint: String,
    },
    /// A parameter was given a value that it does not accept.
    #[error("parameter `{name}` is {found:?}; expected {expected}")]
    BadValue {
        /// The name of the parameter.
        name: &'static str,
        /// The value that was given.
        found: String,
        /// A description of the values that are accepted.
        expected: String,
    },
    /// The scene lacks something that the effect needs. The text says what.
    #[error("nothing can be drawn: {0}")]
    Unfit(&'static str),
    /// Scripts ask for more than a limit allows. The text says which limit.
    #[error("{0}")]
    Limit(String),
    /// The rasterizer refused a frame, a texture or a draw.
    #[error(transparent)]
    Raster(#[from] warpkit_raster::Error),
    /// The effect's state machine could not be run with these settings.
    #[error(transparent)]
    Flow(#[from] warpkit_flow::Error),
}
