/// A scenario value that cannot be used, with what to do about it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{key}: {advice}")]
#[non_exhaustive]
pub struct InputError {
    /// The dotted key, such as `network.radius`.
    pub key: String,
    /// What is wrong, and what to give instead.
    pub advice: String,
}

impl InputError {
    /// An error about the value of a dotted key.
    pub fn new(key: impl Into<String>, advice: impl Into<String>) -> Self {
        InputError { key: key.into(), advice: advice.into() }
    }
}
