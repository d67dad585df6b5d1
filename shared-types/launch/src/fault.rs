//! A problem in a text, before it is known which field the text came from.

use std::ops::Range;

use reins_types::{
    ErrorCode,
    launch::{Field, Problem},
};

/// `span` counts bytes.
#[derive(Debug)]
pub(super) struct Fault {
    pub code: ErrorCode,
    pub span: Range<usize>,
    pub message: String,
}

impl Fault {
    pub fn at(span: Range<usize>, message: impl Into<String>) -> Self {
        Self { code: ErrorCode::Invalid, span, message: message.into() }
    }

    pub fn place(self, field: Field, text: &str) -> Problem {
        let units = |bytes| text.get(..bytes).unwrap_or(text).encode_utf16().count();
        let Self { code, span, message } = self;
        Problem { code, field, start: units(span.start), end: units(span.end), message }
    }
}
