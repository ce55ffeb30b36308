//! The annotator through its public interface.

mod llm;
