use joinbench_model::Table;

/// What a tuple is joined on. Integers make every comparison exact, whichever side probes.
pub type Value = i64;

/// The value of a reading that has none. It matches nothing.
pub const MISSING: Value = Value::MIN;

/// The condition on R's value `r` and S's value `s` under which two tuples join.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Predicate {
    /// |r − s| is at most this. Zero makes it an equality.
    Within(u64),
    /// r ≠ s.
    NotEqual,
    /// r < s.
    Less,
    /// r ≤ s.
    LessOrEqual,
    /// r > s.
    Greater,
    /// r ≥ s.
    GreaterOrEqual,
}

impl Predicate {
    /// The definition, against which every delivered result is checked.
    #[inline]
    pub fn holds(self, r: Value, s: Value) -> bool {
        let compares = match self {
            Predicate::Within(width) => r.abs_diff(s) <= width,
            Predicate::NotEqual => r != s,
            Predicate::Less => r < s,
            Predicate::LessOrEqual => r <= s,
            Predicate::Greater => r > s,
            Predicate::GreaterOrEqual => r >= s,
        };
        compares && r != MISSING && s != MISSING
    }

    /// The values of the other table that `table`'s `value` joins, as up to two closed ranges.
    pub(crate) fn partners(self, table: Table, value: Value) -> [Option<[Value; 2]>; 2] {
        if value == MISSING {
            return [None; 2];
        }
        let least = MISSING + 1;
        let below = (value > least).then(|| [least, value - 1]);
        let above = value.checked_add(1).map(|next| [next, Value::MAX]);
        let only = match (self, table) {
            (Predicate::NotEqual, _) => return [below, above],
            (Predicate::Within(width), _) => Some([
                value.saturating_sub_unsigned(width).max(least),
                value.saturating_add_unsigned(width),
            ]),
            (Predicate::Less, Table::R) | (Predicate::Greater, Table::S) => above,
            (Predicate::Less, Table::S) | (Predicate::Greater, Table::R) => below,
            (Predicate::LessOrEqual, Table::R) | (Predicate::GreaterOrEqual, Table::S) => {
                Some([value, Value::MAX])
            }
            (Predicate::LessOrEqual, Table::S) | (Predicate::GreaterOrEqual, Table::R) => {
                Some([least, value])
            }
        };
        [only, None]
    }
}
