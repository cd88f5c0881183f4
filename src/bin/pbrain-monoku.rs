//! The same program under the name that Gomocup managers require.

#[global_allocator]
static ALLOCATOR: monoku::Allocator = monoku::Allocator;

fn main() -> std::process::ExitCode {
    monoku::run()
}
