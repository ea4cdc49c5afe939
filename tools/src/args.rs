//! The flags that both tools take, and llvm-mc's way of writing them.

use std::ffi::OsString;
use std::io::{IsTerminal, Write};
use std::path::PathBuf;

use clap::{Args, Parser, ValueEnum};
use mc_core::{Diagnostics, Limits, Severity};

use crate::failure::{Result, report};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Colour {
    Auto,
    Always,
    Never,
}

#[derive(Debug, Args)]
pub struct Common {
    /// The input; standard input if absent or -
    #[arg(value_name = "FILE")]
    pub input: Option<PathBuf>,
    /// The output; standard output if absent or -
    #[arg(short = 'o', long = "output", value_name = "FILE", allow_hyphen_values = true)]
    pub output: Option<PathBuf>,
    /// The target, such as mipsel-linux-gnu, nvptx64, r600 or hsail
    #[arg(long)]
    pub triple: Option<String>,
    /// Replaces the triple's first part
    #[arg(long)]
    pub arch: Option<String>,
    /// The processor; -mcpu=help lists them
    #[arg(long = "mcpu", value_name = "CPU")]
    pub cpu: Option<String>,
    /// Features to add or remove, such as +fp64,-nooddspreg
    #[arg(long = "mattr", value_name = "FEATURES", value_delimiter = ',', allow_hyphen_values = true)]
    pub attributes: Vec<String>,
    /// The MIPS ABI: o32, n32 or n64
    #[arg(long = "target-abi", value_name = "ABI")]
    pub abi: Option<String>,
    /// The address of the first byte of raw input or of -filetype=bin output
    #[arg(long, value_name = "ADDRESS", value_parser = number)]
    pub base: Option<u64>,
    /// Shows each instruction's bytes
    #[arg(long)]
    pub show_encoding: bool,
    /// Shows each instruction's MCInst
    #[arg(long)]
    pub show_inst: bool,
    /// Whether diagnostics have colours; auto honours NO_COLOR
    #[arg(long = "color", value_name = "WHEN", default_value = "auto")]
    colour: Colour,
    /// Stops after this many errors; 0 for no limit
    #[arg(long, value_name = "N", default_value_t = 20)]
    error_limit: usize,
    /// Treats warnings as errors
    #[arg(long)]
    fatal_warnings: bool,
    /// Shows no warnings
    #[arg(long)]
    no_warn: bool,
    /// How deep an expression, initialiser or block may nest [default: 1000]
    #[arg(long, value_name = "N", value_parser = number, help_heading = "Limits")]
    max_nesting: Option<u64>,
    /// How deep macros, repeats and includes may nest [default: 200]
    #[arg(long, value_name = "N", value_parser = number, help_heading = "Limits")]
    max_expansion_depth: Option<u64>,
    /// How many statements and repeats expansion may make [default: 32000000]
    #[arg(long, value_name = "N", value_parser = number, help_heading = "Limits")]
    max_expansion_steps: Option<u64>,
    /// How much text expansion may make [default: 1 GiB]
    #[arg(long, value_name = "BYTES", value_parser = number, help_heading = "Limits")]
    max_expansion_bytes: Option<u64>,
    /// How much one section may store [default: 1 GiB]
    #[arg(long, value_name = "BYTES", value_parser = number, help_heading = "Limits")]
    max_section_bytes: Option<u64>,
}

impl Common {
    /// The triple, with `-arch` in place of its first part.
    pub fn triple(&self) -> Option<String> {
        let rest = self.triple.as_deref().and_then(|triple| triple.find('-').map(|dash| &triple[dash..]));
        self.arch.as_ref().map(|arch| [arch, rest.unwrap_or("")].concat()).or(self.triple.clone())
    }

    pub fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        limits.nesting = self.max_nesting.map_or(limits.nesting, |limit| limit as usize);
        limits.expansion_depth =
            self.max_expansion_depth.map_or(limits.expansion_depth, |limit| limit as usize);
        limits.expansion_steps = self.max_expansion_steps.unwrap_or(limits.expansion_steps);
        limits.expansion_bytes = self.max_expansion_bytes.unwrap_or(limits.expansion_bytes);
        limits.section_bytes = self.max_section_bytes.unwrap_or(limits.section_bytes);
        limits
    }

    /// Runs a tool's `work`, reports on it, and gives the exit status.
    pub fn run(&self, tool: &str, work: impl FnOnce(&mut Diagnostics) -> Result + Send) -> u8 {
        let warnings = if self.fatal_warnings { Severity::Error } else { Severity::Warning };
        let mut diagnostics = Diagnostics::new()
            .with_error_limit(self.error_limit)
            .with_warnings_as((!self.no_warn).then_some(warnings));
        let result = if self.max_nesting.or(self.max_expansion_depth).is_none() {
            work(&mut diagnostics)
        } else {
            with_stack_for(&self.limits(), || work(&mut diagnostics))
        };
        let wants_colour = || {
            std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
                && std::io::stderr().is_terminal()
        };
        let colour = !diagnostics.as_slice().is_empty()
            && (self.colour == Colour::Always || (self.colour == Colour::Auto && wants_colour()));
        report(tool, result, &diagnostics, colour)
    }
}

/// Parsers recurse, so raised nesting limits need a larger stack.
fn with_stack_for(limits: &Limits, work: impl FnOnce() -> Result + Send) -> Result {
    let size =
        limits.nesting.saturating_add(limits.expansion_depth).saturating_add(1 << 10).saturating_mul(8 << 10);
    std::thread::scope(|scope| {
        match std::thread::Builder::new()
            .stack_size(size.min(isize::MAX as usize / 2))
            .spawn_scoped(scope, work)
        {
            Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(error) => Err(crate::failure::Failure::Usage(format!(
                "the nesting limits need too large a stack: {error}"
            ))),
        }
    })
}

/// A decimal or `0x` hexadecimal number.
pub fn number(text: &str) -> Result<u64, String> {
    let parsed = match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        Some(digits) => u64::from_str_radix(digits, 16),
        None => text.parse(),
    };
    parsed.map_err(|_| "expected a decimal number, or a hexadecimal one that starts with 0x".to_owned())
}

/// Parses a command line whose long flags may have one dash. `rewrite` sees each other word that
/// starts with a dash, with the words after it, and gives what to parse in its place.
/// The error is the exit status, after help or a complaint was printed.
pub fn parse<T: Parser>(
    words: Vec<OsString>,
    mut rewrite: impl FnMut(&str, &mut dyn Iterator<Item = OsString>) -> Option<Vec<OsString>>,
) -> Result<T, u8> {
    let mut command = T::command();
    let mut words = words.into_iter();
    let mut rewritten: Vec<OsString> = words.next().into_iter().collect();
    while let Some(word) = words.next() {
        let Some(text) = word.to_str().filter(|text| text.len() > 1 && text.starts_with('-')) else {
            rewritten.push(word);
            continue;
        };
        let flag = text.strip_prefix("--").unwrap_or(&text[1..]);
        let name = flag.split('=').next().unwrap_or(flag);
        let is_called = |arg: &&clap::Arg| {
            arg.get_long() == Some(name)
                || arg.get_all_aliases().is_some_and(|aliases| aliases.contains(&name))
        };
        let long = command.get_arguments().find(is_called);
        let short =
            command.get_arguments().find(|arg| name.len() == 1 && arg.get_short() == name.chars().next());
        let has_separate_value =
            long.or(short).is_some_and(|arg| arg.get_action().takes_values()) && name == flag;
        if text == "--" {
            rewritten.push(word);
            rewritten.extend(&mut words);
        } else if long.is_some() || matches!(name, "help" | "version") {
            rewritten.push(format!("--{flag}").into());
        } else {
            let is_unknown_long = short.is_none()
                && name.len() > 1
                && !text.starts_with("--")
                && !text.starts_with("-I")
                && !text.starts_with("-o");
            // With two dashes, the complaint names the whole flag and suggests a near one.
            let plain = || vec![if is_unknown_long { format!("-{text}").into() } else { word.clone() }];
            rewritten.extend(rewrite(text, &mut words).unwrap_or_else(plain));
        }
        rewritten.extend(has_separate_value.then(|| words.next()).flatten());
    }
    command.try_get_matches_from_mut(rewritten).and_then(|matches| T::from_arg_matches(&matches)).map_err(
        |error| {
            let text = error.render().to_string();
            // There is no one left to tell if this fails.
            _ = if error.use_stderr() {
                std::io::stderr().write_all(text.as_bytes())
            } else {
                std::io::stdout().write_all(text.as_bytes())
            };
            error.exit_code() as u8
        },
    )
}
