fn main() -> std::process::ExitCode {
    macos_agent::main()
}
