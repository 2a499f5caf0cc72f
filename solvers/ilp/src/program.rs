//! A mixed-integer program as plain data, so that one model serves both solvers and the LP file.

/// A variable's place in [`Program::columns`].
pub(crate) type Variable = usize;

/// A variable that is at least zero.
pub(crate) struct Column {
    pub(crate) name: String,
    pub(crate) cost: f64,
    pub(crate) is_binary: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Relation {
    Equal,
    AtMost,
}

pub(crate) struct Row {
    pub(crate) terms: Vec<(Variable, f64)>,
    pub(crate) relation: Relation,
    pub(crate) right: f64,
}

/// Minimise the columns' cost, subject to the rows.
#[derive(Default)]
pub(crate) struct Program {
    pub(crate) columns: Vec<Column>,
    pub(crate) rows: Vec<Row>,
}

impl Program {
    pub(crate) fn binary(&mut self, name: String, cost: f64) -> Variable {
        self.columns.push(Column { name, cost, is_binary: true });
        self.columns.len() - 1
    }

    pub(crate) fn real(&mut self, name: String, cost: f64) -> Variable {
        self.columns.push(Column { name, cost, is_binary: false });
        self.columns.len() - 1
    }

    /// No variable may appear twice among the `terms`.
    pub(crate) fn require(
        &mut self,
        terms: impl IntoIterator<Item = (Variable, f64)>,
        relation: Relation,
        right: f64,
    ) {
        self.rows.push(Row { terms: terms.into_iter().collect(), relation, right });
    }
}

/// Each of the `variables` with one `factor`.
pub(crate) fn times(factor: f64, variables: &[Variable]) -> impl Iterator<Item = (Variable, f64)> {
    variables.iter().map(move |&variable| (variable, factor))
}
