//! The twins of the functions in `pool.rs`, for a build with no threads.

pub struct Threads;

impl Threads {
    pub fn start(_count: usize) -> std::io::Result<Threads> {
        Ok(Threads)
    }

    pub fn count(&self) -> usize {
        1
    }

    pub fn install<R>(&self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

pub fn current_index() -> Option<usize> {
    None
}

pub fn on_each(_threads: usize, work: impl Fn()) {
    work();
}

pub fn with_helpers<R>(_threads: usize, _help: impl Fn(), lead: impl FnOnce() -> R) -> R {
    lead()
}

pub fn map<T, R>(items: &[T], work: impl Fn(&T) -> R) -> Vec<R> {
    items.iter().map(work).collect()
}

pub fn try_for_each_with<T, S, E>(
    items: &[T],
    mut state: S,
    work: impl Fn(&mut S, &T) -> Result<(), E>,
) -> Result<(), E> {
    items.iter().try_for_each(|item| work(&mut state, item))
}

pub fn each_on_its_own<W>(workers: &mut [W], work: impl Fn(&mut W)) {
    workers.first_mut().map(work);
}
