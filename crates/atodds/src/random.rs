use atodds_engine::{Error, Result};

/// 128 bits that no one can guess, in hex.
pub fn name() -> Result<String> {
    let half = || getrandom::u64().map_err(Error::storage);
    Ok(format!("{:016x}{:016x}", half()?, half()?))
}
