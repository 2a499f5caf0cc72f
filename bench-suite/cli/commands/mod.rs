//! One module a command. Each has its `Args`, whose doc comment is its help, and a `run`.

pub mod compare;
pub mod completions;
pub mod init;
pub mod inspect;
pub mod instance;
pub mod lifetime;
pub mod paper;
pub mod plan;
pub mod planners;
pub mod plot;
pub mod route;
pub mod score;
mod source;
pub mod suite;
pub mod sweep;
