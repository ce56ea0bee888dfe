//! Gives the shared library the name that programs built against libshaderc ask for.

fn main() {
    match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("windows") => {}
        Ok("macos" | "ios") => {
            println!("cargo::rustc-cdylib-link-arg=-Wl,-install_name,@rpath/libshaderc.1.dylib")
        }
        _ => println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libshaderc.so.1"),
    }
}
