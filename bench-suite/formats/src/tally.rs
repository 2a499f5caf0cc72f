//! Counting what a reader passes over, so that it can say so once.

/// How often something happened, and the first time.
#[derive(Default)]
pub(crate) struct Tally(pub usize, String);

impl Tally {
    pub fn add(&mut self, example: impl FnOnce() -> String) {
        if self.0 == 0 {
            self.1 = example();
        }
        self.0 += 1;
    }

    pub fn add_line(&mut self, line: usize) {
        self.add(|| format!("line {line}"));
    }

    pub fn notice(&self, what: &str) -> Option<String> {
        (self.0 > 0).then(|| format!("{what}: {}, the first being {}", self.0, self.1))
    }
}
