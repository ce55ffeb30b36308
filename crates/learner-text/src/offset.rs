use std::ops::Range;

/// A place in the text as typed, counted from its start in each of three units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
pub struct Offset {
    /// Bytes of UTF-8, as Rust indexes strings.
    pub bytes: usize,
    /// Unicode scalar values, as Python indexes strings.
    pub chars: usize,
    /// UTF-16 code units, as JavaScript, Java and C# index strings.
    pub utf16: usize,
}

impl Offset {
    /// The end of `text`, if it starts here.
    #[must_use]
    pub fn after(self, text: &str) -> Self {
        text.chars().fold(self, Self::after_char)
    }

    pub(crate) fn after_char(self, c: char) -> Self {
        Self {
            bytes: self.bytes + c.len_utf8(),
            chars: self.chars + 1,
            utf16: self.utf16 + c.len_utf16(),
        }
    }

    pub(crate) fn after_ascii(self, len: usize) -> Self {
        Self { bytes: self.bytes + len, chars: self.chars + len, utf16: self.utf16 + len }
    }
}

/// A stretch of the text as typed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize)]
pub struct Span {
    /// Where it starts.
    pub start: Offset,
    /// Just past its last character.
    pub end: Offset,
}

impl Span {
    /// The range in bytes of UTF-8.
    pub fn bytes(&self) -> Range<usize> {
        self.start.bytes..self.end.bytes
    }

    /// The range in Unicode scalar values.
    pub fn chars(&self) -> Range<usize> {
        self.start.chars..self.end.chars
    }

    /// The range in UTF-16 code units.
    pub fn utf16(&self) -> Range<usize> {
        self.start.utf16..self.end.utf16
    }
}
