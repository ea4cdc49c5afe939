//! The GNU assembler's source language, without any instruction set.
//!
//! Statements are read one at a time and streamed at once to an [`mc_object::Streamer`]; no syntax
//! tree is kept. A target crate adds its instructions, as [`target`] describes.
//! [`assemble_data`] is the assembler with none:
//!
//! ```
//! use mc_core::{Diagnostics, Endian, Source};
//! use mc_object::Output;
//! use mc_syntax::{Options, assemble_data};
//!
//! let source = Source::new("squares.s", ".irp n, 1, 2, 3\n.byte \\n * \\n\n.endr\n");
//! let options = Options::new(Output::Flat { base: 0 });
//! assert_eq!(assemble_data(&source, Endian::Little, &options, &mut Diagnostics::new())?, [1, 4, 9]);
//! # Ok::<(), mc_core::Failed>(())
//! ```

mod argument;
mod blanks;
mod conditional;
mod cursor;
mod directive;
mod expand;
mod expr;
mod file_log;
mod include;
mod labels;
mod line;
mod listing;
mod literal;
mod macros;
mod options;
mod parser;
mod repeat;
mod sources;
mod statement;
pub mod table;
pub mod target;
mod template;

pub use file_log::FileLog;
pub use listing::{Listing, ListingParts};
use mc_core::{Diagnostics, Endian, Failed, Source};
use mc_object::DataOnly;
pub use options::Options;
use target::{Cursor, Parser, Target};

/// Assembles a source that has labels, data and directives but no instructions.
pub fn assemble_data(
    source: &Source,
    endian: Endian,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<u8>, Failed> {
    struct NoInstructions(Endian);

    impl Target for NoInstructions {
        type Backend = DataOnly;

        fn backend(&self) -> DataOnly {
            DataOnly::new(self.0)
        }

        fn instruction(
            &mut self,
            name: &[u8],
            _: &mut Parser<'_, DataOnly>,
            cursor: &mut Cursor<'_>,
        ) -> target::Result {
            cursor.at -= name.len();
            Err(cursor.expected("a label or a directive").into())
        }
    }

    target::assemble(NoInstructions(endian), source, options, diagnostics)
}

/// Setting this symbol [gives the current section its address](mc_object::Streamer::place_section). To other
/// assemblers it is a private symbol like any other.
pub const ORIGIN: &str = ".Lorigin.";
