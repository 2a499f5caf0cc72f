//! A user's text as LaTeX that pdfLaTeX sets without any package.

use crate::tables::formats::escape_with;

/// pdfLaTeX has no Greek text without another encoding, but every document has these in math mode.
const MATH: &str = r"α\alpha β\beta γ\gamma δ\delta ε\varepsilon ϵ\epsilon ζ\zeta η\eta θ\theta
    ϑ\vartheta ι\iota κ\kappa λ\lambda μ\mu µ\mu ν\nu ξ\xi οo π\pi ρ\rho σ\sigma ς\varsigma τ\tau
    υ\upsilon φ\varphi ϕ\phi χ\chi ψ\psi ω\omega ά\acute\alpha έ\acute\varepsilon ή\acute\eta
    ί\acute\iota ό\acute{o} ύ\acute\upsilon ώ\acute\omega ϊ\ddot\iota ϋ\ddot\upsilon ΐ\ddot\iota
    ΰ\ddot\upsilon Γ\Gamma Δ\Delta ∆\Delta Θ\Theta Λ\Lambda Ξ\Xi Π\Pi Σ\Sigma Υ\Upsilon Φ\Phi Ψ\Psi
    Ω\Omega Ύ\acute\Upsilon Ϋ\ddot\Upsilon Ώ\acute\Omega
    −- ±\pm ×\times ÷\div ·\cdot ≤\leq ≥\geq ≈\approx ≠\neq ∞\infty √\surd ∈\in ∑\Sigma ⋈\bowtie
    →\rightarrow ←\leftarrow ′' °^\circ ⁻{}^- ⁺{}^+ ⁿ{}^n ⁰{}^0 ¹{}^1 ²{}^2 ³{}^3 ⁴{}^4
    ⁵{}^5 ⁶{}^6 ⁷{}^7 ⁸{}^8 ⁹{}^9 ₀{}_0 ₁{}_1 ₂{}_2 ₃{}_3 ₄{}_4 ₅{}_5 ₆{}_6 ₇{}_7 ₈{}_8 ₉{}_9";

/// The Greek capitals that have no command, and the Latin ones that look the same.
const CAPITALS: [&str; 2] = ["ΑΒΕΖΗΙΚΜΝΟΡΤΧΆΈΉΊΌΪ", "ABEZHIKMNOPTXÁÉHÍÓÏ"];

pub fn escape(text: &str) -> String {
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
        '†' => Some("\\dag{}".into()),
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

    #[test]
    fn no_greek_letter_is_left_for_pdflatex() {
        let letters = ('Α'..='Ω').chain('α'..='ω').filter(|letter| letter.is_alphabetic());
        assert!(escape(&letters.collect::<String>()).is_ascii());
        assert_eq!(escape("Δ-Α λ² ≥ é"), r"$\Delta$-A $\lambda$${}^2$ $\geq$ é");
    }
}
