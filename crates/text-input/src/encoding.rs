use std::fmt;
use std::str::FromStr;

/// How a file without a byte-order mark is decoded. The default is UTF-8.
///
/// It parses from the names that browsers know, such as `windows-1252`, `latin1`, `shift_jis`,
/// `gbk` and `utf-16le`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(pub(crate) &'static encoding_rs::Encoding);

/// A name that is not an [`Encoding`]'s.
#[derive(Clone, Debug, thiserror::Error)]
#[error("expected an encoding such as windows-1252, windows-1251, shift_jis or gbk, found {0:?}")]
pub struct UnknownEncoding(String);

impl Default for Encoding {
    fn default() -> Self {
        Self(encoding_rs::UTF_8)
    }
}

impl FromStr for Encoding {
    type Err = UnknownEncoding;

    fn from_str(name: &str) -> Result<Self, UnknownEncoding> {
        let known = encoding_rs::Encoding::for_label_no_replacement(name.as_bytes());
        known.map(Self).ok_or_else(|| UnknownEncoding(name.into()))
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.name())
    }
}
