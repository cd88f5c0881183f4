//! Walking trees without recursion, so that the deepest record fits on any thread's stack.

pub trait Tree: Sized {
    fn children(&self) -> &[Self];
    fn take_children(&mut self) -> Vec<Self>;
}

/// Every node, each before its children.
pub fn preorder<T: Tree>(roots: &[T]) -> impl Iterator<Item = &T> {
    let mut pending: Vec<&T> = roots.iter().rev().collect();
    std::iter::from_fn(move || {
        let node = pending.pop()?;
        pending.extend(node.children().iter().rev());
        Some(node)
    })
}

/// Trees of the same shape. `build` gets each node, its depth from 0, and what was built of its children.
pub fn rebuild<T: Tree, U>(roots: &[T], mut build: impl FnMut(&T, usize, Vec<U>) -> U) -> Vec<U> {
    // The siblings that are being built, and those built so far; then the same for each level above.
    let (mut siblings, mut built) = (roots, Vec::with_capacity(roots.len()));
    let mut above = Vec::new();
    loop {
        if let Some(node) = siblings.get(built.len()) {
            above.push((siblings, built));
            (siblings, built) = (node.children(), Vec::with_capacity(node.children().len()));
            continue;
        }
        let children = built;
        let Some(level) = above.pop() else { return children };
        (siblings, built) = level;
        built.push(build(&siblings[built.len()], above.len(), children));
    }
}

/// For a node's `Drop`, which would otherwise recurse.
pub fn drop_descendants<T: Tree>(node: &mut T) {
    let mut pending = node.take_children();
    while let Some(mut next) = pending.pop() {
        pending.append(&mut next.take_children());
    }
}
