//! The protocols' names.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    Gomocup,
    Gtp,
    NBoard,
}

impl Protocol {
    pub const ALL: [Protocol; 3] = [Protocol::Gomocup, Protocol::Gtp, Protocol::NBoard];

    pub fn name(self) -> &'static str {
        match self {
            Protocol::Gomocup => "gomocup",
            Protocol::Gtp => "gtp",
            Protocol::NBoard => "nboard",
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("the protocols are gomocup, gtp and nboard")]
pub struct UnknownProtocol;

impl FromStr for Protocol {
    type Err = UnknownProtocol;

    fn from_str(name: &str) -> Result<Protocol, UnknownProtocol> {
        Protocol::ALL
            .into_iter()
            .find(|protocol| protocol.name().eq_ignore_ascii_case(name))
            .ok_or(UnknownProtocol)
    }
}
