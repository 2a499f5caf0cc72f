/// The keys of real readings.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RecordedKeys {
    /// The distinct values, as the readings spell them.
    pub names: Vec<String>,
    /// R's tuples, then S's, in order of arrival: the place of each one's key in `names`, or
    /// `None` if its value is missing.
    pub of_tuples: [Vec<Option<u32>>; 2],
}

impl RecordedKeys {
    /// Each of `of_tuples` must be a place in `names`.
    pub fn new(names: Vec<String>, of_tuples: [Vec<Option<u32>>; 2]) -> Self {
        RecordedKeys { names, of_tuples }
    }
}
