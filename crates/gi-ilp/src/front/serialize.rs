//! The stored form of what reports and learners hold. Prolog is stored as its text.

use gi_core::{Confusion, Stop};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::learn::Shortfall;
use crate::syntax::{Clause, Literal, Term};
use crate::theory::Theory;

pub(super) fn stop<S: Serializer>(stop: &Stop, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(stop.name())
}

/// The counts, and the rates that follow from them.
pub(super) fn confusion<S: Serializer>(
    confusion: &Confusion,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let counts = [
        ("examples", confusion.total()),
        ("true_positives", confusion.true_positives),
        ("false_negatives", confusion.false_negatives),
        ("false_positives", confusion.false_positives),
        ("true_negatives", confusion.true_negatives),
    ];
    let rates = [
        ("accuracy", confusion.accuracy()),
        ("sensitivity", confusion.sensitivity()),
        ("specificity", confusion.specificity()),
        ("bcr", confusion.bcr()),
    ];
    let mut fields = serializer.serialize_struct("Confusion", counts.len() + rates.len())?;
    for (name, count) in counts {
        fields.serialize_field(name, &count)?;
    }
    for (name, rate) in rates {
        fields.serialize_field(name, &rate)?;
    }
    fields.end()
}

macro_rules! serialize_as_text {
    ($($type:ty),*) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }
    )*};
}

serialize_as_text!(Clause, Literal, Shortfall, Term);

impl<'de> Deserialize<'de> for Clause {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?
            .parse()
            .map_err(serde::de::Error::custom)
    }
}

impl Serialize for Theory {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.clauses().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Theory {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::<Clause>::deserialize(deserializer).map(Self::new)
    }
}
