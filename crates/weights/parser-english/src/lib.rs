#![doc = include_str!("../NOTICE.md")]

/// The model, which `ud_parser::ParserModel::english` opens.
pub static MODEL: model_store::Embedded = model_store::embedded!();
