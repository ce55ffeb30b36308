//! What an interrupted run needs to go on exactly where it stopped.
//!
//! The folder holds the model folders `best`, the best parser so far, and `latest`.

use std::path::Path;

use model_runtime::serialize_exact_weights;
use model_store::{Manifest, Model};
use serde::{Deserialize, Serialize};
use tch::Tensor;

use crate::{Error, ParserModel};

#[derive(Serialize, Deserialize)]
pub struct Position {
    /// A hash of the data and the options.
    pub run: u64,
    pub epochs_done: usize,
}

impl Manifest for Position {
    const KIND: &str = "parser checkpoint";
    const FORMAT_VERSION: u32 = 1;
}

pub struct Checkpoint {
    /// The network's and the optimiser's tensors.
    pub latest: Model<Position>,
    pub best: ParserModel,
}

impl Checkpoint {
    /// `None` if the run has not yet finished an epoch.
    pub fn open(folder: &Path, run: u64) -> Result<Option<Self>, Error> {
        match Model::<Position>::open(folder.join("latest")) {
            Ok(latest) if latest.manifest.run == run => {
                Ok(Some(Self { latest, best: ParserModel::open(folder.join("best"))? }))
            }
            Ok(_) => Err(Error::OtherRun(folder.into())),
            Err(model_store::Error::NoFolder(_) | model_store::Error::NoManifest(_)) => {
                ParserModel::check_writable(folder.join("best")).map(|()| None)
            }
            Err(error) => Err(error.into()),
        }
    }

    pub fn save(
        folder: &Path,
        position: Position,
        tensors: impl Iterator<Item = (String, Tensor)>,
        best: &ParserModel,
    ) -> Result<(), Error> {
        // In this order, a crash between the two only repeats an epoch.
        best.save(folder.join("best"))?;
        Ok(Model::new(position, serialize_exact_weights(tensors)?).save(folder.join("latest"))?)
    }
}
