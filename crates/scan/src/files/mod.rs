//! Reading and writing a user's files safely, whatever their encoding and wherever they link to.

mod decode;
mod plain;
mod replace;
mod text_file;

pub use decode::decode;
pub use plain::{read_plain, read_plain_utf8, resolve_within, without_dots};
pub use replace::{Readers, check_writable, replace};
pub(crate) use text_file::TextFile;

/// The number of the line that holds a byte of the text. The first line is 1.
pub fn line_at(text: &str, offset: usize) -> usize {
    text.bytes()
        .take(offset)
        .filter(|&byte| byte == b'\n')
        .count()
        + 1
}
