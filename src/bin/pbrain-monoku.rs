//! The same program under the name that Gomocup managers require.

fn main() -> std::process::ExitCode {
    monoku::run()
}
