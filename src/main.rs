#[global_allocator]
static ALLOCATOR: monoku::Allocator = monoku::Allocator;

fn main() -> std::process::ExitCode {
    monoku::run()
}
