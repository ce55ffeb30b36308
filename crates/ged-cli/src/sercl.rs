//! `ged sercl`: what corrections do to parts of speech, relations and features.

mod summary;
mod tables;

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use error_types::{Profile, RecallBounds, Sercl, Survey};
use learner_text::Corpus;
use m2_labels::{Annotator, Sentence};

use self::summary::Summary;
use crate::{corpus, io, parses};

/// Analyse a corpus's syntactic errors: confusion matrices, profiles and a system's recall bounds
///
/// `ged classify --scheme` writes the same types into M2.
#[derive(clap::Args)]
pub struct Args {
    /// Files with edits. Each gets a profile of its own, so give one for each proficiency level.
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,
    /// A folder for the tables, as CSV, and the heat maps, as SVG
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// A system's M2 for the same sentences, to bound its recall; may be repeated
    #[arg(long, value_name = "FILE")]
    system: Vec<PathBuf>,
    /// Which label gives an edit its type
    #[arg(long, value_enum, default_value_t = Scheme::Pos)]
    scheme: Scheme,
    /// How to print the summary
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    corpus: corpus::Args,
    #[command(flatten)]
    parses: parses::Args,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Scheme {
    /// The universal part of speech
    #[value(alias = "sercl-pos")]
    Pos,
    /// The dependency relation
    #[value(alias = "sercl-relation")]
    Relation,
    /// The part of speech and the morphological features
    #[value(alias = "sercl-feature")]
    Feature,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// For people
    Text,
    /// One object, with shares as fractions
    Json,
}

/// All that is printed or written comes from this.
struct Results {
    scheme: Sercl,
    /// The edits of all the files.
    survey: Survey,
    profiles: Vec<(String, Profile)>,
    systems: Vec<(String, RecallBounds)>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    io::is_one_stdin(args.files.iter().chain(&args.system))?;
    if let Some(out) = &args.out {
        fs::create_dir_all(out).with_context(|| format!("cannot write to {}", out.display()))?;
    }
    let results = analyze(&args)?;
    if let Some(out) = &args.out {
        tables::write(out, &results)?;
    }
    let (summary, mut out) = (Summary::new(&results), io::stdout());
    match args.format {
        Format::Text => summary.write(&mut out)?,
        Format::Json => io::write_json_line(&mut out, &summary)?,
    }
    Ok(out.flush()?)
}

fn analyze(args: &Args) -> anyhow::Result<Results> {
    let annotator = args.corpus.annotator();
    let scheme = match args.scheme {
        Scheme::Pos => Sercl::Pos,
        Scheme::Relation => Sercl::Relation,
        Scheme::Feature => Sercl::Feature,
    };

    // Parsing is slow, so every file is checked first.
    let read = |paths: &[PathBuf]| -> anyhow::Result<Vec<_>> {
        paths
            .iter()
            .map(|path| Ok((path.display().to_string(), args.corpus.read([path])?)))
            .collect()
    };
    let (files, systems) = (read(&args.files)?, read(&args.system)?);
    let mut reference = Vec::new();
    for (name, corpus) in &files {
        args.corpus.note_unannotated(corpus)?;
        reference.extend(sentences(name, corpus)?);
    }
    for (name, corpus) in &systems {
        check_sources(name, &sentences(name, corpus)?, &reference)?;
    }

    args.parses.note_foreign(reference.iter().map(|sentence| sentence.tokens()));
    let parses = args.parses.load()?;
    let parser = parses.parser_for_sercl()?;
    let mut profiles = Vec::new();
    for (name, corpus) in &files {
        let profile = Profile::new(sentences(name, corpus)?, annotator, parser)?;
        check_parses(name, profile.survey())?;
        if let count @ 1.. = profile.unparsed_sentences() {
            io::note(format_args!(
                "note: {name}: {count} of the unedited sentences lack a tree, so the profile \
                 overstates the errors"
            ));
        }
        profiles.push((name.clone(), profile));
    }
    let survey = Survey::from_iter(profiles.iter().map(|(_, profile)| profile.survey().clone()));
    let mut bounds = Vec::new();
    for (name, corpus) in &systems {
        let both = sentences(name, corpus)?.into_iter().zip(&reference);
        let judged = both.filter(|(_, gold)| gold.has_labels_by(annotator)).map(|(own, _)| own);
        let system = Survey::new(judged, Annotator(0), parser)?;
        check_parses(name, &system)?;
        bounds.push((name.clone(), RecallBounds::new(&survey, &system, scheme)));
    }
    Ok(Results { scheme, survey, profiles, systems: bounds })
}

fn sentences<'c>(name: &str, corpus: &'c Corpus) -> anyhow::Result<Vec<&'c Sentence>> {
    ensure!(!corpus.is_empty(), "{name}: expected sentences, found none");
    corpus::sentences(corpus)
}

fn check_sources(name: &str, system: &[&Sentence], reference: &[&Sentence]) -> anyhow::Result<()> {
    let place = |one: &Sentence| one.location().map_or("its sentence".into(), ToString::to_string);
    let mut both = system.iter().zip(reference);
    if let Some((own, gold)) = both.find(|(own, gold)| !own.has_same_tokens(gold)) {
        bail!("{}: expected the words of {}, found others", place(own), place(gold));
    }
    let (found, expected) = (system.len(), reference.len());
    ensure!(found == expected, "{name}: expected {expected} sentences, found {found}");
    Ok(())
}

fn check_parses(name: &str, survey: &Survey) -> anyhow::Result<()> {
    let (unparsed, typed) = (survey.unparsed(), survey.edits().len());
    if unparsed > 0 {
        let problem = format!(
            "{name}: {unparsed} of {} edits lack a tree for their sentence or for its correction",
            unparsed + typed
        );
        ensure!(typed > 0, problem);
        io::note(format_args!("note: {problem}, and are left out"));
    }
    Ok(())
}
