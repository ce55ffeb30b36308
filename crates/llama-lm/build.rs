//! Lets the tests of this package find libtorch.

fn main() {
    libtorch_link::link();
}
