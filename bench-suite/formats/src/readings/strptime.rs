//! From a format in `strptime`'s notation to jiff's, which is stricter and has no locale.

/// Each of these directives stands for any one of the forms beside it, as in the C locale.
const FORMS: [(&str, &[&str]); 10] = [
    ("%z", &["%z", "%:z", "%:::z", "Z"]),
    // Other names of zones are ambiguous.
    ("%Z", &["UTC", "GMT"]),
    ("%b", &["%b", "%B"]),
    ("%B", &["%B", "%b"]),
    ("%a", &["%a", "%A"]),
    ("%A", &["%A", "%a"]),
    ("%c", &["%a %b %e %H:%M:%S %Y"]),
    ("%x", &["%m/%d/%y"]),
    ("%X", &["%H:%M:%S"]),
    ("%r", &["%I:%M:%S %p"]),
];

/// Lists formats in jiff's notation. A time fits `format` if it fits any of them.
pub(super) fn spellings(format: &str) -> Vec<String> {
    // No text holds a NUL, so one can stand for a literal percent sign meanwhile.
    let mut all = vec![format.replace("%%", "\0").replace("%E", "%").replace("%O", "%")];
    for (directive, forms) in FORMS {
        if all[0].contains(directive) {
            let respelt = |format: &String| {
                forms.iter().map(|form| format.replace(directive, form)).collect::<Vec<_>>()
            };
            all = all.iter().flat_map(respelt).collect();
        }
    }
    all.iter().map(|format| format.replace('\0', "%%")).collect()
}
