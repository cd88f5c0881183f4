//! Writes the packed weights and books of the web module into a folder. `build-web.sh` runs it.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(env::args_os().nth(1).ok_or("usage: pack_assets FOLDER")?);
    fs::create_dir_all(&folder)?;
    for (name, bytes) in monoku::packed_assets()? {
        // A file that is written anew would make cargo compile the module again.
        if fs::read(folder.join(name)).ok().as_ref() != Some(&bytes) {
            fs::write(folder.join(name), bytes)?;
        }
    }
    Ok(())
}
