fn main() -> std::process::ExitCode {
    monoku::run()
}
