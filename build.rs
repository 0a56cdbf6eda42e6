//! Tells the crate about its build.

fn main() {
    // `include_dir!` alone does not notice a new built-in scene.
    println!("cargo::rerun-if-changed=scenes");

    // Without optimisation, inlined lanes get no shared stack slots, and one shader's frame takes megabytes.
    println!("cargo::rustc-check-cfg=cfg(optimized)");
    if std::env::var("OPT_LEVEL").is_ok_and(|level| level != "0") {
        println!("cargo::rustc-cfg=optimized");
    }
}
