//! The licences of everything in the archive.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use super::libraries::Wheels;
use super::{copy, copy_files};
use crate::cargo::output;

/// Fills `folder`, given the repository's root and the output of `cargo metadata`.
pub fn collect(root: &Path, wheels: &Wheels, metadata: &Value, folder: &Path) -> Result<()> {
    copy(&root.join("LICENSE"), folder.join("LICENSE"))?;
    // What the wheels hold without giving its licence.
    copy_files(&root.join("crates/xtask/licences"), &folder.join("libtorch"), |_| true)?;
    for (wheel, licences) in wheels.licences()? {
        copy_files(&licences, &folder.join("libtorch").join(wheel), |_| true)?;
    }
    // rustup installs this, and a distribution's Rust may not.
    let sysroot = output(Command::new("rustc").arg("--print=sysroot"))?;
    let standard = Path::new(sysroot.trim_end()).join("share/doc/rust/COPYRIGHT-library.html");
    if standard.exists() {
        copy(&standard, folder.join("crates/standard-library.html"))?;
    } else {
        eprintln!("warning: the archive lacks {}, which is missing", standard.display());
    }

    let mut index = "| Crate | Licence | Texts | Authors |\n|---|---|---|---|\n".to_owned();
    for package in dependencies(metadata, "ged-cli")? {
        let source = Path::new(text(&package["manifest_path"])).with_file_name("");
        let name = format!("{}-{}", text(&package["name"]), text(&package["version"]));
        let is_weights = source.starts_with(root.join("crates/weights"));
        let texts = format!("{}/{name}", if is_weights { "weights" } else { "crates" });
        let texts = match copy_files(&source, &folder.join(&texts), is_licence)? {
            0 if source.starts_with(root) => "LICENSE",
            0 => "none in the crate",
            _ => &texts,
        };
        let licence = package["license"].as_str().unwrap_or("its own");
        let authors = Vec::from_iter(list(&package["authors"]).map(text)).join(", ");
        writeln!(index, "| {name} | {licence} | {texts} | {authors} |")?;
    }
    Ok(fs::write(folder.join("crates.md"), index)?)
}

fn is_licence(file: &str) -> bool {
    let file = file.to_uppercase();
    let words = ["LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "NOTICE"];
    !file.ends_with(".RS") && words.iter().any(|word| file.contains(word))
}

/// A package and all that it depends on, but for its tests and its build script, sorted by name.
fn dependencies<'a>(metadata: &'a Value, name: &str) -> Result<Vec<&'a Value>> {
    let find = |among: &'a Value, field: &str, value: &str| {
        let found = list(among).find(|item| item[field] == value);
        found.with_context(|| format!("cargo's metadata lacks {value}"))
    };
    let mut found = BTreeMap::new();
    let mut waiting = vec![text(&find(&metadata["packages"], "name", name)?["id"])];
    while let Some(id) = waiting.pop() {
        let package = find(&metadata["packages"], "id", id)?;
        if found.insert((text(&package["name"]), id), package).is_none() {
            let edges = list(&find(&metadata["resolve"]["nodes"], "id", id)?["deps"]);
            let normal = edges.filter(|edge| list(&edge["dep_kinds"]).any(|k| k["kind"].is_null()));
            waiting.extend(normal.map(|edge| text(&edge["pkg"])));
        }
    }
    Ok(found.into_values().collect())
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
