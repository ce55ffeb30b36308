//! Checks the model folder, and compiles it in.

fn main() {
    model_store::embed("model");
}
