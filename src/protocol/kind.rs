//! The protocols' names.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    Gomocup,
    Gtp,
    NBoard,
    Json,
}

impl Protocol {
    pub const ALL: [Protocol; 4] = [Protocol::Gomocup, Protocol::Gtp, Protocol::NBoard, Protocol::Json];

    pub fn name(self) -> &'static str {
        match self {
            Protocol::Gomocup => "gomocup",
            Protocol::Gtp => "gtp",
            Protocol::NBoard => "nboard",
            Protocol::Json => "json",
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("the protocols are gomocup, gtp, nboard and json")]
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
