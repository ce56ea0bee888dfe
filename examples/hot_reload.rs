//! Compiles a fragment shader again whenever it or a file that it includes is saved.
//!
//!     cargo run --example hot_reload examples/shaders/triangle.frag

use std::{
    cell::RefCell,
    collections::HashMap,
    error::Error,
    fs,
    path::{Path, PathBuf},
    thread,
    time::{Duration, SystemTime},
};

use shaderc_rs::{CompileOptions, Compiler, ResolvedInclude, ShaderKind};

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|file| file.modified()).ok()
}

fn main() -> Result<(), Box<dyn Error>> {
    let main = std::env::args().nth(1).ok_or("name a fragment shader")?;
    // A file that is missing is watched too, so that creating it mends the shader.
    let watched = RefCell::new(HashMap::<PathBuf, Option<SystemTime>>::new());
    let read = |path: &Path| {
        watched.borrow_mut().insert(path.to_owned(), modified(path));
        fs::read_to_string(path).map_err(|error| error.to_string())
    };

    let compiler = Compiler::new()?;
    let mut options = CompileOptions::new()?;
    options.set_include_callback(|name, _, includer, _| {
        let path = Path::new(includer).with_file_name(name);
        Ok(ResolvedInclude {
            content: read(&path)?,
            resolved_name: path.display().to_string(),
        })
    });

    loop {
        watched.borrow_mut().clear();
        let module = read(Path::new(&main)).and_then(|source| {
            let module = compiler.compile_into_spirv(
                &source,
                ShaderKind::Fragment,
                &main,
                "main",
                Some(&options),
            );
            module.map_err(|error| error.to_string())
        });
        match module {
            // An engine would make its pipeline from `module.as_binary()` here.
            Ok(module) => println!("compiled to {} bytes", module.len()),
            Err(error) => eprintln!("keeping the last pipeline: {error}"),
        }
        while watched
            .borrow()
            .iter()
            .all(|(path, &time)| modified(path) == time)
        {
            thread::sleep(Duration::from_millis(100));
        }
    }
}
