#![doc = include_str!("../NOTICE.md")]

/// The model, which `ged_detector::DetectorModel::research` opens.
pub static MODEL: model_store::Embedded = model_store::embedded!();
