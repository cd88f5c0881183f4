//! Reviews as one HTML page that needs no other file. Its markup, style and scripts are in `web/`.

mod data;
mod lines;

use serde_json::{Value, json};

pub use self::data::page_data;

macro_rules! web_files {
    ($($path:literal),* $(,)?) => { [$(include_str!(concat!("../../../web/", $path))),*] };
}

const TEMPLATE: &str = include_str!("../../../web/review/index.html");
const STYLES: &[&str] = &web_files!["shared/theme.css", "shared/board.css", "review/style.css"];
/// They become one module, so no two may declare the same name. The last one starts the page.
const SCRIPTS: &[&str] = &web_files![
    "shared/dom.js",
    "shared/history.js",
    "shared/points.js",
    "shared/words.js",
    "shared/scores.js",
    "shared/facts.js",
    "shared/board.js",
    "shared/review.js",
    "shared/table.js",
    "shared/graph.js",
    "review/replay.js",
    "review/place.js",
    "review/heading.js",
    "review/games.js",
    "review/gaps.js",
    "review/game.js",
    "review/main.js",
];

/// Where a game was found.
#[derive(Clone, Copy)]
pub struct Origin {
    /// Which of the files, from 1.
    pub file: usize,
    /// Which of that file's games, from 1. Games that could not be read count too.
    pub number: usize,
}

/// The games of a page, and what is missing from them.
#[derive(Default)]
pub struct Collection {
    /// Each from [`page_data`].
    pub games: Vec<(Origin, Value)>,
    /// The files' names.
    pub files: Vec<String>,
    /// A message for each thing that could not be read.
    pub faults: Vec<String>,
    /// How many games an interrupt left out.
    pub unreviewed: usize,
}

/// Drops the `import` statements, which joined scripts do not need.
fn without_imports(script: &str) -> String {
    let mut kept = String::new();
    let mut is_in_import = false;
    for line in script.split_inclusive('\n') {
        is_in_import |= line.starts_with("import ");
        if is_in_import {
            is_in_import = !line.contains(';');
        } else {
            kept.push_str(line);
        }
    }
    kept
}

fn with_origin((origin, mut game): (Origin, Value)) -> Value {
    game["file"] = origin.file.into();
    game["number"] = origin.number.into();
    game
}

pub fn html_page(collection: Collection) -> String {
    let Collection { games, files, faults, unreviewed } = collection;
    let games: Value = games.into_iter().map(with_origin).collect();
    let data = json!({"games": games, "files": files, "faults": faults, "unreviewed": unreviewed});
    // With no `<` in it, no name can close the script element.
    let data = data.to_string().replace('<', "\\u003c");
    // The data goes in last, so that nothing in it is taken for a place to fill.
    TEMPLATE
        .replace("THE_STYLE", &STYLES.concat())
        .replace("THE_SCRIPTS", &without_imports(&SCRIPTS.concat()))
        .replace("GAMES_AS_JSON", &data)
}
