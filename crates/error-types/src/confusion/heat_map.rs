//! A confusion matrix as a picture.

use std::collections::BTreeSet;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use safe_text::printable;

use super::{ConfusionMatrix, Layout};

const MAX_LABELS: usize = 60;
const MAX_LABEL_CHARS: usize = 28;

// Sizes in pixels. No font is at hand to measure, so a character is taken to be a wide one.
const CELL_HEIGHT: i32 = 22;
const CHARACTER: i32 = 9;
const LINE: i32 = 24;
const MARGIN: i32 = 12;

const CONFUSED: RGBColor = RGBColor(8, 69, 148);
const AGREED: RGBColor = RGBColor(82, 82, 82);
const EMPTY: RGBColor = RGBColor(247, 247, 247);

impl ConfusionMatrix {
    /// A heat map in SVG, with each count in its cell, of at most 60 labels an axis: the commonest.
    ///
    /// Shades follow the logarithm of the count. The diagonal of a square layout is grey and on a
    /// scale of its own, since it would drown the confusions.
    pub fn heat_map(&self, layout: &Layout<'_>) -> String {
        let [rows, columns] = self.axes(layout, MAX_LABELS);
        let map = HeatMap { matrix: self, layout, rows, columns };
        let mut svg = String::new();
        map.draw(&mut svg).expect("drawing into a string cannot fail");
        svg
    }
}

struct HeatMap<'a> {
    matrix: &'a ConfusionMatrix,
    layout: &'a Layout<'a>,
    rows: BTreeSet<&'a str>,
    columns: BTreeSet<&'a str>,
}

impl HeatMap<'_> {
    fn draw(&self, svg: &mut String) -> Result<(), DrawingAreaErrorKind<std::io::Error>> {
        let (title, caption) = (printable(self.layout.title), self.caption());
        let widest = |labels: &BTreeSet<&str>| {
            labels.iter().map(|label| width(&shortened(label))).max().unwrap_or(0)
        };
        let largest = [false, true].map(|diagonal| {
            let cells =
                self.cells().filter(|&(row, column, _)| self.agree(row, column) == diagonal);
            cells.map(|(.., count)| count).max().unwrap_or(0)
        });
        let cell_width = width(&largest[0].max(largest[1]).to_string()).max(CELL_HEIGHT) + 8;
        let (left, top) =
            (MARGIN + widest(&self.rows) + 6, MARGIN + 2 * LINE + widest(&self.columns) + 6);
        let right = left + cell_width * self.columns.len() as i32;
        let right = right.max(MARGIN + width(&title)).max(MARGIN + width(&caption) * 3 / 4);
        let bottom = top + CELL_HEIGHT * self.rows.len() as i32;

        let size = ((right + MARGIN) as u32, (bottom + MARGIN) as u32);
        let area = SVGBackend::with_string(svg, size).into_drawing_area();
        area.fill(&WHITE)?;
        let font = |size: u32, across| {
            TextStyle::from(("sans-serif", size)).pos(Pos::new(across, VPos::Center))
        };
        area.draw_text(&title, &font(20, HPos::Left), (MARGIN, MARGIN + LINE / 2))?;
        area.draw_text(&caption, &font(15, HPos::Left), (MARGIN, MARGIN + LINE * 3 / 2))?;

        let lefts = || (left..).step_by(cell_width as usize).zip(&self.columns);
        let upright = font(15, HPos::Left).transform(FontTransform::Rotate270);
        for (x, column) in lefts() {
            area.draw_text(&shortened(column), &upright, (x + cell_width / 2, top - 6))?;
        }
        for (y, row) in (top..).step_by(CELL_HEIGHT as usize).zip(&self.rows) {
            let middle = y + CELL_HEIGHT / 2;
            area.draw_text(&shortened(row), &font(15, HPos::Right), (left - 6, middle))?;
            for (x, column) in lefts() {
                let (count, agree) = (self.matrix.get(row, column), self.agree(row, column));
                let depth = (count as f64).ln_1p() / (largest[usize::from(agree)] as f64).ln_1p();
                let fill = match count {
                    0 => EMPTY.mix(1.0),
                    _ => if agree { AGREED } else { CONFUSED }.mix(0.08 + 0.92 * depth * depth),
                };
                let corners = [(x, y), (x + cell_width - 1, y + CELL_HEIGHT - 1)];
                area.draw(&Rectangle::new(corners, fill.filled()))?;
                if count > 0 {
                    let ink = if fill.3 > 0.72 { &WHITE } else { &BLACK };
                    let (style, centre) = (font(14, HPos::Center).color(ink), x + cell_width / 2);
                    area.draw_text(&count.to_string(), &style, (centre, middle))?;
                }
            }
        }
        area.present()
    }

    fn cells(&self) -> impl Iterator<Item = (&str, &str, u64)> {
        let cells = self.matrix.cells();
        cells.filter(|(row, column, _)| self.rows.contains(row) && self.columns.contains(column))
    }

    fn agree(&self, row: &str, column: &str) -> bool {
        self.layout.square && row == column
    }

    fn caption(&self) -> String {
        let shown: u64 = self.cells().map(|(.., count)| count).sum();
        let total = self.matrix.total();
        let count = if total == shown {
            format!("{total} in all")
        } else {
            format!("the commonest labels, {shown} of {total}")
        };
        let Layout { rows, columns, .. } = self.layout;
        printable(&format!("rows: {rows}; columns: {columns}; {count}")).into_owned()
    }
}

fn shortened(label: &str) -> String {
    // XML has no U+FFFE or U+FFFF.
    let label = printable(label).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    match label.char_indices().nth(MAX_LABEL_CHARS) {
        Some((end, _)) => format!("{}…", &label[..end]),
        None => label,
    }
}

fn width(text: &str) -> i32 {
    // From the CJK radicals on, a character fills a square.
    let widths = text.chars().take(200).map(|c| if c >= '\u{2e80}' { 13 } else { CHARACTER });
    widths.sum()
}
