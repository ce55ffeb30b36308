//! Lets the program find libtorch.

fn main() {
    #[cfg(feature = "models")]
    {
        if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux") {
            // Where `cargo xtask dist` puts libtorch. It comes first, and as an old-style rpath it
            // also wins over an LD_LIBRARY_PATH that leads to another PyTorch.
            let rpath = "$ORIGIN/../lib/ged/torch/lib";
            println!("cargo::rustc-link-arg-bins=-Wl,--disable-new-dtags,-rpath,{rpath}");
        }
        libtorch_link::link();
    }
}
