//! SErCl (Choshen, Nikolaev, Berzak and Abend 2020): an error's type is what its correction does
//! to the labels of Universal Dependencies.

mod profile;
mod recall;
mod representatives;
mod scheme;
mod survey;

pub use profile::{Profile, Similarity};
pub use recall::{RecallBound, RecallBounds};
pub use representatives::{FeatureChange, NO_WORD, Representatives};
pub use scheme::Sercl;
pub use survey::{Survey, SurveyedEdit};
