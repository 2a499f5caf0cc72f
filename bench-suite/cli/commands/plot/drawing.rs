//! The flags that every drawing command shares.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use joinbench_formats::unknown_name;
use joinbench_plots::{MAX_LABEL_LENGTH, Options, Page, Scale, StyleSheet, Width, column_names};

use crate::results::read_style;

const PAGES: &[(&str, Page)] = &[("ieee", Page::Ieee), ("acm", Page::Acm)];
const WIDTHS: &[(&str, Width)] = &[("column", Width::Column), ("full", Width::Full)];
const SCALES: &[(&str, Scale)] =
    &[("linear", Scale::Linear), ("log", Scale::Log), ("symlog", Scale::Symlog)];

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Figures and tables")]
pub struct Look {
    /// Draw only these figures, such as gap-by-planner,maps [default: all]
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = parse_figure)]
    figures: Vec<String>,
    /// A TOML file of colours, markers, the font, heights and labels; see docs/figures.md
    #[arg(long, value_name = "FILE", value_parser = parse_style)]
    style: Option<(PathBuf, StyleSheet)>,
    /// Size figures for IEEE (252 and 516 TeX points) or ACM (3.337 and 7.006 in)
    #[arg(long, default_value = "ieee", ignore_case = true, value_parser = one_of(PAGES))]
    page: Page,
    /// The width of every figure [default: to suit its panels]
    #[arg(long, ignore_case = true, value_parser = one_of(WIDTHS))]
    width: Option<Width>,
    /// Show other text for a planner, a swept key or value, or an axis such as gap (repeatable)
    #[arg(long = "label", value_name = "NAME=TEXT", value_parser = parse_label)]
    labels: Vec<(String, String)>,
    /// The scale of horizontal axes [default: to suit the data]
    #[arg(long, value_name = "SCALE", ignore_case = true, value_parser = one_of(SCALES))]
    x_scale: Option<Scale>,
    /// The scale of vertical axes [default: to suit the data]
    #[arg(long, value_name = "SCALE", ignore_case = true, value_parser = one_of(SCALES))]
    y_scale: Option<Scale>,
    /// Draw only the gap to the best region found, even where there are bounds
    #[arg(long)]
    gap_to_best: bool,
    /// Set one planner off from the others in figures and tables
    #[arg(long, value_name = "PLANNER")]
    highlight: Option<String>,
    /// The columns that tables show, in order, by their names in CSV [default: the usual ones]
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = parse_column)]
    columns: Vec<String>,
    /// The resolution of PNG files
    #[arg(long, default_value_t = 300, value_parser = clap::value_parser!(u32).range(36..=1200))]
    dpi: u32,
}

fn one_of<T: Copy + Send + Sync>(
    choices: &'static [(&str, T)],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|&(name, _)| name)).try_map(|given| {
        let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&given));
        found.map(|&(_, choice)| choice).ok_or("it is not one of the choices")
    })
}

fn parse_figure(text: &str) -> Result<String, String> {
    let name = Path::new(text.trim()).file_stem().ok_or("give a name such as gap-by-planner")?;
    Ok(name.to_string_lossy().to_ascii_lowercase())
}

/// The path is made absolute, since a Slurm job may run in another folder.
fn parse_style(text: &str) -> Result<(PathBuf, StyleSheet), String> {
    let sheet = read_style(Path::new(text)).map_err(|error| error.to_string())?;
    Ok((std::path::absolute(text).map_err(|error| error.to_string())?, sheet))
}

fn parse_column(text: &str) -> Result<String, String> {
    let (name, known) = (text.trim().to_ascii_lowercase(), column_names().collect::<Vec<_>>());
    if known.contains(&name.as_str()) {
        Ok(name)
    } else {
        Err(unknown_name("column", &name, &known))
    }
}

fn parse_label(text: &str) -> Result<(String, String), String> {
    // A planner's name can have settings, each with an equals sign: rotation:max_traffic=1.2=Ours.
    let settings = text.split('=').take_while(|part| part.contains(':')).count();
    let end = text.match_indices('=').nth(settings).or(text.match_indices('=').next());
    match end
        .map(|(end, _)| (&text[..end], &text[end + 1..]))
        .map(|(name, label)| (name.trim(), label.trim()))
    {
        Some((name, label)) if (1..=MAX_LABEL_LENGTH).contains(&label.chars().count()) => {
            Ok((name.to_owned(), label.to_owned()))
        }
        _ => Err(format!(
            "give NAME=TEXT, such as graph-dp=Ours, with 1 to {MAX_LABEL_LENGTH} characters of text"
        )),
    }
}

impl Look {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        (options.page, options.width) = (self.page, self.width);
        (options.x_scale, options.y_scale) = (self.x_scale, self.y_scale);
        options.labels = self.labels.iter().cloned().collect();
        options.gap_to_best = self.gap_to_best;
        options.highlight = self.highlight.as_ref().map(|name| name.trim().to_owned());
        options.columns = self.columns.clone();
        options.figures = self.figures.clone();
        options.style = self.style.as_ref().map(|(_, sheet)| sheet.clone()).unwrap_or_default();
        options.dots_per_inch = self.dpi;
        options
    }

    /// These choices as flags again, for a command that runs later.
    pub fn flags(&self) -> Vec<String> {
        fn flag<T: PartialEq>(
            flag: &str,
            choices: &[(&str, T)],
            chosen: Option<T>,
        ) -> Option<String> {
            let (name, _) = choices.iter().find(|(_, choice)| Some(choice) == chosen.as_ref())?;
            Some(format!("--{flag}={name}"))
        }
        let flags = [
            flag("page", PAGES, Some(self.page)),
            flag("width", WIDTHS, self.width),
            flag("x-scale", SCALES, self.x_scale),
            flag("y-scale", SCALES, self.y_scale),
            self.gap_to_best.then(|| "--gap-to-best".to_owned()),
            self.highlight.as_ref().map(|name| format!("--highlight={name}")),
            self.columns.first().map(|_| format!("--columns={}", self.columns.join(","))),
            self.figures.first().map(|_| format!("--figures={}", self.figures.join(","))),
            self.style.as_ref().map(|(path, _)| format!("--style={}", path.display())),
            Some(format!("--dpi={}", self.dpi)),
        ];
        let labels = self.labels.iter().map(|(name, text)| format!("--label={name}={text}"));
        flags.into_iter().flatten().chain(labels).collect()
    }
}
