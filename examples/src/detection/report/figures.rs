//! The result figures. Each has a panel for words and one for gaps.

use std::ops::Range;

use ged_heads::Task;
use plotters::chart::MeshStyle;
use plotters::coord::Shift;
use plotters::prelude::*;

use super::super::audit::EXTERNAL;
use super::Report;

const WIDTH: u32 = 980;
const FONT: (&str, u32) = ("sans-serif", 16);
/// Colours that stay apart for colour-blind readers.
const OURS: RGBColor = RGBColor(0, 114, 178);
const OTHER: RGBColor = RGBColor(213, 94, 0);
const GRID: RGBColor = RGBColor(230, 230, 230);

type Panel<'a> = DrawingArea<SVGBackend<'a>, Shift>;

/// An estimate and the two ends of its bar, in points.
type Bar = [f64; 3];

/// A name, our bar and the paper's.
type BarRow = (String, Bar, Option<Bar>);

impl Report<'_> {
    /// The paper's Figure 3.
    pub(super) fn comparison(&self) -> anyhow::Result<String> {
        let around = |[mean, deviation]: [f64; 2]| [mean, mean - deviation, mean + deviation];
        let rows = |task| {
            let column = if task == Task::Word { 4 } else { 7 };
            let means = self
                .scores
                .means
                .iter()
                .filter(|mean| (mean.task, mean.partition) == (task, EXTERNAL));
            Vec::from_iter(means.map(|mean| {
                let ours = [mean.f1, mean.f1_deviation.unwrap_or(0.0)].map(|share| 100.0 * share);
                let papers = self.paper.numbers("scores", mean.condition, column);
                (mean.condition.to_owned(), around(ours), papers.map(around))
            }))
        };
        bars("external F1, ± standard deviation over seeds", rows)
    }

    /// The paper's Figure 4.
    pub(super) fn intervals(&self) -> anyhow::Result<String> {
        let rows = |task| {
            Vec::from_iter(self.principal_contrasts(task).map(|row| {
                let name = format!("seed {}", row.seed);
                let papers = self.paper.numbers(&self.principal(), &format!("{task}, {name}"), 2);
                (name, [row.difference, row.low, row.high].map(|share| 100.0 * share), papers)
            }))
        };
        bars(&format!("{}, paired 95% interval", self.principal()), rows)
    }

    /// The paper's Figure 6.
    pub(super) fn curves(&self) -> anyhow::Result<String> {
        let specification = &self.results.specification;
        let conditions = [(&*specification.baseline, OURS), (&*specification.system, OTHER)];
        figure(380, &conditions, |task, panel| {
            let shown = |condition| {
                self.epochs.iter().filter(move |row| (row.condition, row.task) == (condition, task))
            };
            let scores = conditions
                .iter()
                .flat_map(|(name, _)| shown(*name))
                .map(|row| 100.0 * row.tuning_f1);
            let mut chart = frame(panel, task, 60)
                .build_cartesian_2d(1..specification.epochs.max(2), padded(scores))?;
            mesh(&mut chart.configure_mesh())
                .x_desc("epoch: a line for each seed, and a dot where it was selected")
                .y_desc("tuning F1")
                .draw()?;
            for (condition, colour) in conditions {
                for &seed in &specification.seeds {
                    let epochs = shown(condition).filter(|row| row.seed == seed);
                    let points =
                        epochs.map(|row| ((row.epoch, 100.0 * row.tuning_f1), row.selected));
                    chart.draw_series(LineSeries::new(
                        points.clone().map(|(point, _)| point),
                        colour,
                    ))?;
                    let selected = points.filter(|(_, selected)| *selected);
                    chart.draw_series(
                        selected.map(|(point, _)| Circle::new(point, 4, colour.filled())),
                    )?;
                }
            }
            Ok(())
        })
    }
}

/// A row of bars for each name, from the top down.
fn bars(axis: &str, rows: impl Fn(Task) -> Vec<BarRow>) -> anyhow::Result<String> {
    let words = rows(Task::Word);
    let legend = [("ours", OURS), ("the paper", OTHER)];
    let legend = if words.iter().any(|(.., papers)| papers.is_some()) { &legend[..] } else { &[] };
    figure(130 + 36 * words.len() as u32, legend, |task, panel| {
        let rows = rows(task);
        let values =
            rows.iter().flat_map(|(_, ours, papers)| ours.iter().chain(papers.iter().flatten()));
        let (across, down) = (padded(values.copied().chain([0.0])), 0.5 - rows.len() as f64..0.5);
        let mut chart = frame(panel, task, 110).build_cartesian_2d(across, down.clone())?;
        let name = |at: &f64| {
            let row = rows.get(-at.round() as usize).filter(|_| (at - at.round()).abs() < 1e-6);
            row.map(|(name, ..)| name.clone()).unwrap_or_default()
        };
        mesh(&mut chart.configure_mesh())
            .y_labels(rows.len() + 1)
            .y_label_formatter(&name)
            .x_desc(axis)
            .draw()?;
        chart.draw_series([PathElement::new(
            [(0.0, down.start), (0.0, down.end)],
            BLACK.mix(0.5),
        )])?;
        for (row, (_, ours, papers)) in (0..).zip(&rows) {
            let shift = if papers.is_some() { 0.14 } else { 0.0 };
            for (bar, shift, colour) in [(&Some(*ours), shift, OURS), (papers, -shift, OTHER)] {
                let Some([estimate, low, high]) = *bar else { continue };
                let at = shift - f64::from(row);
                chart.draw_series([PathElement::new(
                    [(low, at), (high, at)],
                    colour.stroke_width(2),
                )])?;
                chart.draw_series([Circle::new((estimate, at), 3, colour.filled())])?;
            }
        }
        Ok(())
    })
}

fn figure(
    height: u32,
    legend: &[(&str, RGBColor)],
    draw: impl Fn(Task, &Panel<'_>) -> anyhow::Result<()>,
) -> anyhow::Result<String> {
    let mut svg = String::new();
    {
        let whole = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
        whole.fill(&WHITE)?;
        let (top, rest) = whole.split_vertically(28);
        for (left, (name, colour)) in (20..).step_by(150).zip(legend) {
            top.draw(&Circle::new((left, 14), 5, colour.filled()))?;
            top.draw(&Text::new(*name, (left + 12, 9), FONT))?;
        }
        Task::BOTH
            .into_iter()
            .zip(rest.split_evenly((1, 2)))
            .try_for_each(|(task, panel)| draw(task, &panel))?;
        whole.present()?;
    }
    Ok(svg)
}

fn frame<'a, 'b>(
    panel: &'a Panel<'b>,
    task: Task,
    label_width: u32,
) -> ChartBuilder<'a, 'static, SVGBackend<'b>> {
    let mut chart = ChartBuilder::on(panel);
    chart.caption(format!("{task}s"), ("sans-serif", 20)).margin(10);
    chart.x_label_area_size(45).y_label_area_size(label_width);
    chart
}

/// Only the labelled lines show. Asking for no others makes plotters loop forever on whole numbers.
fn mesh<'m, 'a, 'b, X, Y, DB>(
    mesh: &'m mut MeshStyle<'a, 'b, X, Y, DB>,
) -> &'m mut MeshStyle<'a, 'b, X, Y, DB>
where
    X: Ranged,
    Y: Ranged,
    DB: DrawingBackend,
{
    mesh.max_light_lines(1).light_line_style(TRANSPARENT).bold_line_style(GRID);
    mesh.label_style(FONT).x_labels(8).y_labels(8)
}

/// A range that holds the values with some room, also when there are none.
fn padded(values: impl Iterator<Item = f64> + Clone) -> Range<f64> {
    let [low, high] = [f64::min, f64::max].map(|end| values.clone().reduce(end).unwrap_or(0.0));
    let room = (0.06 * (high - low)).max(0.1);
    low - room..high + room
}
