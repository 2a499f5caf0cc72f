//! LaTeX that compiles in a two-column class, inside a float or outside one.

use super::Table;
use super::formats::escape_with;

/// A longer table is several, between which a page can break. `longtable` needs a single column.
const MAX_TABULAR_ROWS: usize = 45;

const LONG: &str =
    "% It can take several pages: \\input it outside any float, after \\onecolumn.\n";

/// Shrinks box 0 to the line if it is wider, in a document that loads graphicx.
const FIT: &str = r"\ifdefined\resizebox\ifdim\wd0>\linewidth\setbox0=\hbox{\resizebox{\linewidth}{!}{\copy0}}\fi\fi\box0";

/// pdfLaTeX has no Greek text without another encoding, but every document has these in math mode.
const MATH: &str = r"α\alpha β\beta γ\gamma δ\delta ε\varepsilon ϵ\epsilon ζ\zeta η\eta θ\theta
    ϑ\vartheta ι\iota κ\kappa λ\lambda μ\mu µ\mu ν\nu ξ\xi οo π\pi ρ\rho σ\sigma ς\varsigma τ\tau
    υ\upsilon φ\varphi ϕ\phi χ\chi ψ\psi ω\omega ά\acute\alpha έ\acute\varepsilon ή\acute\eta
    ί\acute\iota ό\acute{o} ύ\acute\upsilon ώ\acute\omega ϊ\ddot\iota ϋ\ddot\upsilon ΐ\ddot\iota
    ΰ\ddot\upsilon Γ\Gamma Δ\Delta ∆\Delta Θ\Theta Λ\Lambda Ξ\Xi Π\Pi Σ\Sigma Υ\Upsilon Φ\Phi Ψ\Psi
    Ω\Omega Ύ\acute\Upsilon Ϋ\ddot\Upsilon Ώ\acute\Omega
    −- ±\pm ×\times ÷\div ·\cdot ≤\leq ≥\geq ≈\approx ≠\neq ∞\infty √\surd ∈\in ∑\Sigma ⋈\bowtie
    →\rightarrow ←\leftarrow ′' °^\circ †^\dagger ⁻{}^- ⁺{}^+ ⁿ{}^n ⁰{}^0 ¹{}^1 ²{}^2 ³{}^3 ⁴{}^4
    ⁵{}^5 ⁶{}^6 ⁷{}^7 ⁸{}^8 ⁹{}^9 ₀{}_0 ₁{}_1 ₂{}_2 ₃{}_3 ₄{}_4 ₅{}_5 ₆{}_6 ₇{}_7 ₈{}_8 ₉{}_9";

/// The Greek capitals that have no command, and the Latin ones that look the same.
const CAPITALS: [&str; 2] = ["ΑΒΕΖΗΙΚΜΝΟΡΤΧΆΈΉΊΌΪ", "ABEZHIKMNOPTXÁÉHÍÓÏ"];

impl Table {
    /// The table as LaTeX to `\input`, with its caption in a comment.
    pub fn latex(&self) -> String {
        let mut sides: Vec<&str> =
            self.text_columns().into_iter().map(|text| if text { "l" } else { "r" }).collect();
        let headings =
            self.headings().into_iter().zip(&sides).map(|(text, side)| stacked(text, side));
        let header = headings.collect::<Vec<_>>().join(" & ");
        if let Some(prose) = self.columns.iter().position(|column| column == "reason") {
            sides[prose] = "p{0.55\\linewidth}";
        }
        let line = |(is_bold, row): (bool, Vec<String>)| {
            let cell = |text: &String| match escape(text) {
                text if is_bold => format!("\\textbf{{\\boldmath {text}}}"),
                text => text,
            };
            format!("{} \\\\\n", row.iter().map(cell).collect::<Vec<_>>().join(" & "))
        };
        let tabular = |rows: &[String]| {
            format!(
                "\\noindent\\setbox0=\\hbox{{\\begin{{tabular}}{{{}}}\n\\toprule\n{header} \\\\\n\
                 \\midrule\n{}\\bottomrule\n\\end{{tabular}}}}%\n{FIT}\\par\\smallskip\n",
                sides.concat(),
                rows.concat()
            )
        };
        let rows: Vec<String> = self.marked_rows().map(line).collect();
        let tabulars: String = rows.chunks(self.rows_a_page()).map(tabular).collect();
        let advice = if self.len() > self.rows_a_page() { LONG } else { "" };
        let notes = self.notes.iter().map(|note| format!("\\noindent {}\\par\n", escape(note)));
        format!(
            "% {}\n% Needs \\usepackage{{booktabs}}. With graphicx, a table too wide for its line shrinks.\n\
             {advice}\\begingroup\\footnotesize\\setlength{{\\tabcolsep}}{{3pt}}%\n{tabulars}{}\\endgroup\n",
            escape(&self.caption),
            notes.collect::<String>(),
        )
    }

    /// A row with a reason takes several lines.
    fn rows_a_page(&self) -> usize {
        MAX_TABULAR_ROWS / if self.has("reason") { 5 } else { 1 }
    }
}

fn stacked(heading: &str, side: &str) -> String {
    match heading.rsplit_once(' ') {
        Some((top, bottom)) => {
            format!("\\shortstack[{side}]{{{}\\\\{}}}", escape(top), escape(bottom))
        }
        None => escape(heading),
    }
}

fn escape(text: &str) -> String {
    escape_with(text, |c| match c {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => Some(format!("\\{c}")),
        // After a row's \\ these would be taken as its arguments.
        '[' | ']' | '*' => Some(format!("{{{c}}}")),
        '\\' => Some("\\textbackslash{}".into()),
        '~' => Some("\\textasciitilde{}".into()),
        '^' => Some("\\textasciicircum{}".into()),
        '<' => Some("\\textless{}".into()),
        '>' => Some("\\textgreater{}".into()),
        '|' => Some("\\textbar{}".into()),
        '–' => Some("--".into()),
        _ if c.is_ascii() => None,
        _ => symbol(c),
    })
}

fn symbol(c: char) -> Option<String> {
    let math = MATH.split_whitespace().find_map(|entry| entry.strip_prefix(c));
    let mut capitals = CAPITALS[0].chars().zip(CAPITALS[1].chars());
    let latin = capitals.find(|&(greek, _)| greek == c).map(|(_, latin)| latin.to_string());
    math.map(|command| format!("${command}$")).or(latin)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tables::Cell;

    #[test]
    fn no_greek_letter_is_left_for_pdflatex() {
        let letters = ('Α'..='Ω').chain('α'..='ω').filter(|letter| letter.is_alphabetic());
        assert!(escape(&letters.collect::<String>()).is_ascii());
        assert_eq!(escape("Δ-Α λ² ≥ é"), r"$\Delta$-A $\lambda$${}^2$ $\geq$ é");
    }

    #[test]
    fn a_long_table_is_several_tabulars_with_a_header_each() {
        let mut table = Table::default();
        (0..100).for_each(|row| table.push([("runs", Cell::count(row))]));
        let latex = table.latex();
        assert_eq!(["\\begin{tabular}", "Runs"].map(|text| latex.matches(text).count()), [3, 3]);
        assert!(latex.contains("\n99 \\\\\n") && !latex.contains("longtable"));
    }
}
