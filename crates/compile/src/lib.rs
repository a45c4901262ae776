//! Turning a solution's source into a program that can be run, as a judge does.
//!
//! A [`Compiler`] takes a [`Program`](casemill_run::Program) whose name is a source file, a folder of
//! sources, an executable or any command. It returns the program to run, with the same arguments, files
//! and limits. Set the limits first, because Java's heap and stack are chosen to fit them.
//!
//! The languages are one table, `languages.toml`, whose entries a user can change. What is built goes
//! into the user's cache folder, under a key made from all that the build depends on. So a source is
//! compiled again only when something has changed, and nothing is ever written beside it.
//!
//! Compilers are started by `casemill_run`, so `main` must begin with its `serve_if_helper`.
//!
//! ```standalone_crate
//! use std::fs;
//!
//! use casemill_compile::Compiler;
//! use casemill_run::{Limits, Program, Runner, serve_if_helper};
//!
//! serve_if_helper();
//! let mut runner = Runner::new()?;
//! let source = runner.scratch_folder().join("hello.c");
//! fs::write(&source, "#include <stdio.h>\nint main(int n, char **words) { puts(words[1]); }")?;
//!
//! let compiler = Compiler::with_cache(runner.scratch_folder().join("cache"));
//! let program = compiler.compile(&Program::new(source, ["hello"]))?;
//!
//! let input = runner.input_path();
//! fs::write(&input, "")?;
//! runner.run(&program, &input, Limits::of(&program))?;
//! assert_eq!(fs::read_to_string(runner.output_path())?, "hello\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! In the source, `compiler.rs` decides what kind of program a name stands for, and `build.rs` takes
//! sources from there to a command. `cache.rs` says how builds are shared and removed. All that depends
//! on the operating system is in `sys`.

mod build;
mod cache;
mod compiler;
mod copies;
mod dependencies;
mod encoding;
mod error;
mod files;
mod java;
mod languages;
mod python;
mod scripts;
mod sources;
mod start;
mod sys;
mod template;
mod tools;

#[doc(hidden)]
pub use self::sys::{split_command, starts_as_a_program};
pub use self::{compiler::Compiler, error::Error};
