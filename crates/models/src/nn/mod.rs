//! A transformer encoder for short texts. Rows of all sequences are stacked, with no padding.

mod attention;
mod encoder;
mod linear;
#[cfg(target_arch = "x86_64")]
mod narrow_sums;
mod pieces;
mod rough_gelu;
mod short_attention;
mod side_by_side;
mod streamed;
mod tensors;

pub use attention::{POSITION_ROWS, RelativePositions};
pub use encoder::{Encoder, Keep, Layer, Norm, gelu};
pub use linear::{Linear, multiply, quantise_weights};
pub use pieces::PairTokenizer;
pub use side_by_side::run_side_by_side;
pub use tensors::Tensors;

use crate::{Error, Result};

/// Loads a tokenizer that neither truncates nor pads, whatever the file asks for.
pub fn load_tokenizer(path: &std::path::Path) -> Result<tokenizers::Tokenizer> {
    let mut tokenizer = tokenizers::Tokenizer::from_file(path).map_err(Error::inference)?;
    tokenizer
        .with_padding(None)
        .with_truncation(None)
        .map_err(Error::inference)?;
    // A claim that spells out "[SEP]" is still only text.
    tokenizer.set_encode_special_tokens(true);
    Ok(tokenizer)
}
