//! The macro that declares an effect's parameters, and the functions that describe each one.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use super::table::{Job, Kind, Name, Parameter};
use super::value::{Choice, Value};

/// Declares the parameters of one effect. A field's name is the parameter's name, and the order of
/// the fields is the order of the help.
///
/// ```text
/// parameters! {
///     struct GlowParameters {
///         time: f64 = shared::TIME,
///         radius: f64 = number(0.0, 10.0, "the radius of the glow, in metres").default("2"),
///         color: Option<[f64; 3]> = triple(0.0, 1.0, "the colour of the glow"),
///     }
/// }
/// ```
///
/// This makes the struct, `GlowParameters::TABLE`, `GlowParameters::read(&settings)`, and a
/// constant `NAMES` with a [`Name`] for each field. A field whose type does not fit its
/// description does not compile, and a field that the effect never reads gets a warning.
macro_rules! parameters {
    (@named $field:ident: $type:ty = $declaration:expr) => {
        const { $crate::parameters::Declaration::<$type>::named($declaration, stringify!($field)) }
    };
    (
        $(#[$attribute:meta])*
        $visibility:vis struct $struct_name:ident {
            $($(#[$field_attribute:meta])* $field:ident: $type:ty = $declaration:expr,)+
        }
    ) => {
        $(#[$attribute])*
        $visibility struct $struct_name {
            $($(#[$field_attribute])* $visibility $field: $type,)+
        }

        #[allow(dead_code, reason = "few parameters are ever referred to by name")]
        $visibility struct Names {
            $($visibility $field: $crate::parameters::Name,)+
        }

        /// The name of each parameter, for notes and errors.
        #[allow(dead_code, reason = "some effects refer to none")]
        $visibility const NAMES: Names =
            Names { $($field: parameters!(@named $field: $type = $declaration).name(),)+ };

        impl $struct_name {
            $visibility const TABLE: &'static [$crate::parameters::Parameter] =
                &[$(parameters!(@named $field: $type = $declaration).parameter(),)+];

            /// Reads the value of each parameter: the one that was set, or else its default.
            $visibility fn read(settings: &$crate::parameters::Settings) -> Self {
                let given = settings.given();
                Self { $($field: parameters!(@named $field: $type = $declaration).read(given),)+ }
            }
        }
    };
}

pub(crate) use parameters;

/// A parameter whose value has the type `T`. It starts without a default, so `T` is an `Option`,
/// and it starts as a parameter that only pictures depend on.
pub(crate) struct Declaration<T> {
    parameter: Parameter,
    value: PhantomData<fn() -> T>,
}

const fn declare<T>(kind: Kind, help: &'static str) -> Declaration<T> {
    let jobs = &[Job::Still, Job::Sequence];
    Declaration::of(Parameter { name: "", kind, default: "", help, jobs })
}

/// Describes a number from `low` to `high`.
pub(crate) const fn number(low: f64, high: f64, help: &'static str) -> Declaration<Option<f64>> {
    declare(Kind::Number(low, high), help)
}

/// Describes a whole number from `low` to `high`.
pub(crate) const fn whole(low: u32, high: u32, help: &'static str) -> Declaration<Option<u32>> {
    declare(Kind::Whole(low as f64, high as f64), help)
}

/// Describes three numbers, each from `low` to `high`.
pub(crate) const fn triple(
    low: f64,
    high: f64,
    help: &'static str,
) -> Declaration<Option<[f64; 3]>> {
    declare(Kind::Triple(low, high), help)
}

/// Describes something that is on or off.
pub(crate) const fn switch(help: &'static str) -> Declaration<Option<bool>> {
    declare(Kind::Switch, help)
}

/// Describes a choice among the variants of an enum.
pub(crate) const fn choice<T: Choice>(help: &'static str) -> Declaration<Option<T>> {
    declare(Kind::Choice(T::WORDS), help)
}

/// Describes free text.
pub(crate) const fn text(help: &'static str) -> Declaration<Option<String>> {
    declare(Kind::Text, help)
}

impl<T> Declaration<Option<T>> {
    /// Gives the parameter a default, written as a user would write it.
    pub(crate) const fn default(self, default: &'static str) -> Declaration<T> {
        Declaration::of(Parameter { default, ..self.parameter })
    }
}

impl<T> Declaration<T> {
    const fn of(parameter: Parameter) -> Self {
        Self { parameter, value: PhantomData }
    }

    /// Names the parameter. A shared parameter has a name already, which must not change.
    pub(crate) const fn named(self, name: &'static str) -> Self {
        let known = self.parameter.name.as_bytes();
        assert!(
            known.is_empty() || known.eq_ignore_ascii_case(name.as_bytes()),
            "the field for a shared parameter must have that parameter's name"
        );
        Self::of(Parameter { name, ..self.parameter })
    }

    /// Says that the parameter shapes the flow, so it also reaches the cue sheet and the copy of
    /// the cue sheet in an exported model.
    pub(crate) const fn in_timeline(self) -> Self {
        self.only_in(&[Job::Still, Job::Sequence, Job::Timeline, Job::Model])
    }

    /// Says that the parameter also shapes the exported model.
    pub(crate) const fn in_model(self) -> Self {
        self.only_in(&[Job::Still, Job::Sequence, Job::Model])
    }

    /// Says that the parameter overrides a value of the flow, in pictures and in the cue sheet.
    pub(crate) const fn overrides_flow(self) -> Self {
        self.only_in(&[Job::Still, Job::Sequence, Job::Timeline])
    }

    /// Says exactly which jobs depend on the parameter.
    pub(crate) const fn only_in(self, jobs: &'static [Job]) -> Self {
        Self::of(Parameter { jobs, ..self.parameter })
    }

    pub(crate) const fn parameter(self) -> Parameter {
        self.parameter
    }

    pub(crate) const fn name(self) -> Name {
        Name(self.parameter.name)
    }

    /// Returns the value that was set, or else the default. A value of the wrong type can only
    /// come from the settings of another effect, and is ignored.
    pub(crate) fn read(&self, given: &BTreeMap<&'static str, String>) -> T
    where
        T: Value,
    {
        let Parameter { name, default, .. } = self.parameter;
        let value = given.get(name).and_then(|text| T::parse(text));
        value.or_else(|| T::parse(default)).expect("a declared default has its parameter's type")
    }
}
