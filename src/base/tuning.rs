//! Constants that `scripts/tune.py` can set.

/// Declares each `NAME = value, step;`, to be read as `*NAME`. The step is the change that is worth testing.
/// In a build with the `tuning` feature, the environment variable `MONOKU_NAME` replaces the value.
macro_rules! tunable {
    ($($(#[$doc:meta])* $name:ident = $value:literal, $step:literal;)*) => {$(
        $(#[$doc])*
        #[cfg(not(feature = "tuning"))]
        const $name: &i32 = &$value;
        #[cfg(feature = "tuning")]
        static $name: std::sync::LazyLock<i32> = std::sync::LazyLock::new(|| {
            let text = std::env::var(concat!("MONOKU_", stringify!($name)));
            text.map_or($value, |text| text.parse().expect("a tuned value is a whole number"))
        });
    )*};
}
pub(crate) use tunable;
