//! The `goldrast` command. Whatever it does, a caller of the library can do.

mod cli;

fn main() -> std::process::ExitCode {
    cli::main()
}
