//! Maps files, so that only the rows in use take memory.

use std::fs::File;
use std::io;

use memmap2::{Mmap, MmapOptions};
use tch::{Kind, Tensor};

/// A matrix in a file, of which only the rows that are gathered enter memory.
#[derive(Debug)]
pub struct MappedRows {
    bytes: Mmap,
    rows: usize,
    row_bytes: usize,
    kind: Kind,
}

pub(crate) fn map(file: &File, options: &MmapOptions) -> io::Result<Mmap> {
    // SAFETY: a map is sound while nobody rewrites its file. Downloads and caches are written
    // under another name and renamed, so a file under its final name never changes.
    unsafe { options.map(file) }
}

impl MappedRows {
    /// Maps `rows` × `width` values of `kind` that start at byte `offset`.
    pub fn new(
        file: &File,
        offset: u64,
        [rows, width]: [usize; 2],
        kind: Kind,
    ) -> io::Result<Self> {
        let row_bytes = width.saturating_mul(kind.elt_size_in_bytes());
        let length = rows.saturating_mul(row_bytes);
        if file.metadata()?.len().saturating_sub(offset) < length as u64 {
            return Err(io::Error::new(io::ErrorKind::UnexpectedEof, "the file is cut short"));
        }
        let bytes = map(file, MmapOptions::new().offset(offset).len(length))?;
        Ok(Self { bytes, rows, row_bytes, kind })
    }

    /// Copies the rows with these indices.
    pub fn gather(&self, indices: &[i64]) -> Tensor {
        let (shape, strides) =
            ([self.rows as i64, self.row_bytes as i64], [self.row_bytes as i64, 1]);
        // SAFETY: the map has exactly this shape and outlives the view, which is only read. It
        // is viewed as bytes because a safetensors file need not align its values.
        let view = unsafe {
            Tensor::from_blob(self.bytes.as_ptr(), &shape, &strides, Kind::Uint8, tch::Device::Cpu)
        };
        view.index_select(0, &Tensor::from_slice(indices)).view_dtype(self.kind)
    }
}
