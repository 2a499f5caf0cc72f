/// A scenario value that cannot be used, with what to do about it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{key}: {advice}")]
#[non_exhaustive]
pub struct InputError {
    /// The dotted key, such as `network.radius`.
    pub key: String,
    pub advice: String,
}

impl InputError {
    pub fn new(key: impl Into<String>, advice: impl Into<String>) -> Self {
        InputError { key: key.into(), advice: advice.into() }
    }
}
