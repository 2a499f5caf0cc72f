/// A fault of an open plan. Nodes are named by id.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{key}: {fault}")]
#[non_exhaustive]
pub struct OpenPlanError {
    /// Where the fault is in the plan's JSON, such as `parts[0].r.tree`.
    pub key: String,
    /// What is wrong, and what it would lead to.
    pub fault: String,
}

impl OpenPlanError {
    /// Names a fault, and the key of the plan that it is found at.
    pub fn new(key: impl Into<String>, fault: impl Into<String>) -> Self {
        OpenPlanError { key: key.into(), fault: fault.into() }
    }
}
