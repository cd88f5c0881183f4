//! The shape of the source: modules form layers, and no two files import each other.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use syn::visit::{self, Visit};
use syn::{ItemMod, ItemUse, UseTree};

/// Each module may use only those before it.
const LAYERS: [&str; 19] = [
    "base", "cpu", "search", "othello", "renju", "game", "engine", "record", "study", "sys", "book",
    "growth", "requests", "library", "protocol", "arena", "train", "cli", "fuzz",
];

/// From the crate's root.
type ItemPath = Vec<String>;

/// What one file names, outside its tests.
#[derive(Default)]
struct Imports {
    module: ItemPath,
    used: Vec<ItemPath>,
    /// By the name that other files know it by.
    exported: BTreeMap<String, ItemPath>,
}

impl Imports {
    fn absolute(&self, path: &[String]) -> ItemPath {
        let mut absolute = self.module.clone();
        for segment in path {
            match segment.as_str() {
                "crate" => absolute.clear(),
                "super" => drop(absolute.pop()),
                "self" => {}
                name => absolute.push(name.into()),
            }
        }
        absolute
    }

    fn add(&mut self, mut path: ItemPath, tree: &UseTree, is_exported: bool) {
        let (name, alias) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.add(path, &step.tree, is_exported);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|item| self.add(path.clone(), item, is_exported));
            }
            UseTree::Glob(_) => return self.used.push(self.absolute(&path)),
            UseTree::Name(leaf) => (&leaf.ident, &leaf.ident),
            UseTree::Rename(leaf) => (&leaf.ident, &leaf.rename),
        };
        path.push(name.to_string());
        if is_exported {
            self.exported.insert(alias.to_string(), self.absolute(&path));
        } else {
            self.used.push(self.absolute(&path));
        }
    }
}

impl Visit<'_> for Imports {
    fn visit_item_use(&mut self, item: &ItemUse) {
        self.add(Vec::new(), &item.tree, !matches!(item.vis, syn::Visibility::Inherited));
    }

    /// The only modules within a file are its tests.
    fn visit_item_mod(&mut self, _: &ItemMod) {}

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        let segments: ItemPath = path.segments.iter().map(|segment| segment.ident.to_string()).collect();
        self.used.push(self.absolute(&segments));
        visit::visit_path(self, path);
    }
}

fn read_source() -> BTreeMap<ItemPath, Imports> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let paths = walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let mut files = BTreeMap::new();
    for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "rs")) {
        let stem: PathBuf = path.strip_prefix(&root).unwrap().with_extension("");
        let names = stem.iter().map(|name| name.to_str().unwrap().to_string());
        let module: ItemPath = names.filter(|name| name != "mod").collect();
        if LAYERS.contains(&module[0].as_str()) && !module.contains(&"tests".into()) {
            let mut imports = Imports { module: module.clone(), ..Imports::default() };
            let source = syn::parse_file(&std::fs::read_to_string(&path).unwrap());
            imports.visit_file(&source.unwrap_or_else(|error| panic!("{}: {error}", path.display())));
            files.insert(module, imports);
        }
    }
    files
}

/// The file that defines an item, past any re-exports. None for a module itself.
fn home<'a>(files: &'a BTreeMap<ItemPath, Imports>, item: &[String]) -> Option<&'a ItemPath> {
    let (module, file) = (0..=item.len()).rev().find_map(|length| files.get_key_value(&item[..length]))?;
    match file.exported.get(item.get(module.len())?) {
        Some(original) if original[..] != item[..=module.len()] => home(files, original),
        _ => Some(module),
    }
}

#[test]
fn modules_form_layers_and_no_two_files_import_each_other() {
    let files = read_source();
    let mut imports = BTreeSet::new();
    for (module, file) in &files {
        let others = file.used.iter().filter_map(|item| home(&files, item)).filter(|&other| other != module);
        imports.extend(others.map(|other| (module, other)));
    }
    assert!(imports.len() > files.len());

    let layer = |module: &ItemPath| LAYERS.iter().position(|&name| name == module[0]);
    let mut faults = Vec::new();
    for &(one, other) in &imports {
        let is_mutual = one < other && imports.contains(&(other, one));
        let joins_the_games = one[0] == "renju" && other[0] == "othello";
        if is_mutual || joins_the_games || layer(one) < layer(other) {
            faults.push(format!("{} and {}", one.join("/"), other.join("/")));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
