//! The parameters of statements.

#[derive(Clone, Copy)]
pub(crate) enum Value<'a> {
    Bool(bool),
    Int(i64),
    MaybeInt(Option<i64>),
    Text(&'a str),
    MaybeText(Option<&'a str>),
    Bytes(&'a [u8]),
}

/// One parameter of every row of a bulk statement.
pub(super) enum Column<'a> {
    Bool(Vec<bool>),
    Int(Vec<Option<i64>>),
    Text(Vec<Option<String>>),
    Bytes(Vec<&'a [u8]>),
}

impl Column<'_> {
    pub(super) fn value(&self, row: usize) -> Value<'_> {
        match self {
            Column::Bool(flags) => Value::Bool(flags[row]),
            Column::Int(numbers) => Value::MaybeInt(numbers[row]),
            Column::Text(texts) => Value::MaybeText(texts[row].as_deref()),
            Column::Bytes(blobs) => Value::Bytes(blobs[row]),
        }
    }
}

/// PostgreSQL refuses text that holds a NUL.
pub(crate) fn without_nul(text: &str) -> String {
    text.replace('\0', "\u{fffd}")
}
