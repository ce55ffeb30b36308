#![doc = include_str!("../NOTICE.md")]

/// The model, which `error_types::TypeModel::research_english` opens.
pub static MODEL: model_store::Embedded = model_store::embedded!();
