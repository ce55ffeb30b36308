use std::fs::File;
use std::io::Write;

use model_runtime::{MappedRows, Runtime, to_bytes};
use ndarray::Array2;
use tch::{Kind, Tensor};

use crate::Error;

/// One vector for each word of some sentences, in reading order, in memory or in a mapped file.
#[derive(Debug)]
pub struct WordStates {
    rows: Rows,
    lengths: Vec<usize>,
    width: usize,
    runtime: Runtime,
}

#[derive(Debug)]
enum Rows {
    Memory(Tensor),
    Mapped(MappedRows),
}

impl WordStates {
    /// A matrix with a row for each word of sentences of these lengths. Gradients stay intact.
    pub fn from_tensor(
        rows: &Tensor,
        lengths: Vec<usize>,
        runtime: Runtime,
    ) -> Result<Self, Error> {
        let found = rows.size2().map_or([0, 0], |(words, width)| [words as usize, width as usize]);
        let expected = [lengths.iter().sum(), found[1].max(1)];
        if found != expected {
            return Err(Error::Shape { expected, found });
        }
        Ok(Self { rows: Rows::Memory(runtime.cast(rows)), lengths, width: found[1], runtime })
    }

    /// Maps a file that a [`StateWriter`] filled, in the same precision. It must not change.
    pub fn from_file(
        file: &File,
        lengths: Vec<usize>,
        width: usize,
        runtime: Runtime,
    ) -> Result<Self, Error> {
        let rows = MappedRows::new(file, 0, [lengths.iter().sum(), width], runtime.kind());
        Ok(Self { rows: Rows::Mapped(rows.map_err(Error::StateFile)?), lengths, width, runtime })
    }

    /// How many words each sentence has.
    pub fn lengths(&self) -> &[usize] {
        &self.lengths
    }

    /// How many words there are in all.
    pub fn word_count(&self) -> usize {
        self.lengths.iter().sum()
    }

    /// The length of a word's vector.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The device and precision of the tensors that this gives.
    pub fn runtime(&self) -> Runtime {
        self.runtime
    }

    /// The vectors in float32, one row a word.
    pub fn to_array(&self) -> Array2<f32> {
        let mut array = Array2::zeros((self.word_count(), self.width));
        if let Some(values @ [_, ..]) = array.as_slice_mut() {
            self.tensor().detach().to_kind(Kind::Float).copy_data(values, values.len());
        }
        array
    }

    /// All the rows, for model authors. Rows in a file are copied into memory.
    pub fn tensor(&self) -> Tensor {
        match &self.rows {
            Rows::Memory(rows) => rows.shallow_clone(),
            Rows::Mapped(_) => self.gather(&(0..self.word_count() as i64).collect::<Vec<_>>()),
        }
    }

    /// The rows with these indices, for model authors. Like a slice, it panics past the end.
    pub fn gather(&self, indices: &[i64]) -> Tensor {
        let device = self.runtime.tch_device();
        match &self.rows {
            Rows::Memory(rows) => {
                rows.index_select(0, &Tensor::from_slice(indices).to_device(device))
            }
            Rows::Mapped(rows) => rows.gather(indices).to_device(device),
        }
    }
}

/// Gathers the vectors of a corpus in a file, so that they need not fit in memory.
#[derive(Debug)]
pub struct StateWriter {
    file: File,
    lengths: Vec<usize>,
    width: usize,
    runtime: Runtime,
}

impl StateWriter {
    /// Writes vectors of this width to an empty file that is open for reading and writing.
    pub fn new(file: File, width: usize, runtime: Runtime) -> Self {
        Self { file, lengths: Vec::new(), width, runtime }
    }

    /// Writes to a nameless temporary file, which is gone once the vectors are dropped.
    pub fn temporary(width: usize, runtime: Runtime) -> Result<Self, Error> {
        Ok(Self::new(tempfile::tempfile().map_err(Error::StateFile)?, width, runtime))
    }

    /// Adds some sentences' vectors after those before.
    pub fn append(&mut self, states: &WordStates) -> Result<(), Error> {
        if states.width != self.width {
            let words = states.word_count();
            return Err(Error::Shape {
                expected: [words, self.width],
                found: [words, states.width],
            });
        }
        let bytes = to_bytes(&states.tensor().to_kind(self.runtime.kind()));
        self.file.write_all(&bytes).map_err(Error::StateFile)?;
        self.lengths.extend(&states.lengths);
        Ok(())
    }

    /// Maps all that was written.
    pub fn finish(self) -> Result<WordStates, Error> {
        WordStates::from_file(&self.file, self.lengths, self.width, self.runtime)
    }
}
