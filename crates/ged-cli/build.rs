//! Lets the program find libtorch.

fn main() {
    #[cfg(feature = "models")]
    libtorch_link::link();
}
