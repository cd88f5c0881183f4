//! The protocols' names.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Dialect {
    Gomocup,
    Gtp,
    NBoard,
}

impl Dialect {
    pub const ALL: [Dialect; 3] = [Dialect::Gomocup, Dialect::Gtp, Dialect::NBoard];

    pub fn name(self) -> &'static str {
        match self {
            Dialect::Gomocup => "gomocup",
            Dialect::Gtp => "gtp",
            Dialect::NBoard => "nboard",
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("the protocols are gomocup, gtp and nboard")]
pub struct UnknownDialect;

impl FromStr for Dialect {
    type Err = UnknownDialect;

    fn from_str(name: &str) -> Result<Dialect, UnknownDialect> {
        Dialect::ALL
            .into_iter()
            .find(|dialect| dialect.name().eq_ignore_ascii_case(name))
            .ok_or(UnknownDialect)
    }
}
