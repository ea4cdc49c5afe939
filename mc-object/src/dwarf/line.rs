//! Collecting source files and line rows, as `.file` and `.loc` give them.

use std::collections::BTreeMap;
use std::fmt::Write;

use mc_core::SymbolId;

use super::view::EarlyViews;
use crate::backend::Backend;
use crate::error::Result;
use crate::fragment::Position;
use crate::symbol::Definition;
use crate::{Error, ErrorKind, Settings, Site, Streamer};

/// File numbers index a table in the object, so a huge one would make a huge table.
const MAX_FILE_NUMBER: u32 = 1 << 20;

/// A source file of the line table.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceFile {
    /// The directory that `name` is relative to; empty for the compilation's own.
    pub directory: Vec<u8>,
    /// The file's path.
    pub name: Vec<u8>,
    /// The file's checksum. It is written only if every file has one.
    pub md5: Option<[u8; 16]>,
}

impl SourceFile {
    /// The file at `name`.
    pub fn new(name: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}

bitflags::bitflags! {
    /// What a line row says about its instruction.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct LineFlags: u8 {
        /// A good place for a breakpoint.
        const IS_STMT = 1;
        /// The start of a basic block.
        const BASIC_BLOCK = 2;
        /// The first one after the function's prologue.
        const PROLOGUE_END = 4;
        /// The first one of the function's epilogue.
        const EPILOGUE_BEGIN = 8;
    }
}

/// GCC's way to tell apart rows at one address: the first is view 0, the next view 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum View {
    /// This symbol is defined as the row's view number.
    Symbol(SymbolId),
    /// The row is view 0, even if another has its address.
    Reset,
    /// The row is claimed to be view 0. That is checked if the target follows GNU as, and otherwise made so.
    Zero,
}

/// Where in the source an instruction comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LineRow {
    /// A number given to [`Streamer::source_file`].
    pub file: u32,
    /// The line, from 1; 0 for none.
    pub line: u32,
    /// The column, from 1; 0 for the whole line.
    pub column: u32,
    /// What the row says about its instruction.
    pub flags: LineFlags,
    /// The instruction set, for a target with several.
    pub isa: u32,
    /// Tells apart blocks on one line.
    pub discriminator: u32,
    /// The row's view. A row that has one is placed at once, and not at the next instruction.
    pub view: Option<View>,
}

impl LineRow {
    /// The start of a statement.
    pub const fn new(file: u32, line: u32, column: u32) -> Self {
        Self { file, line, column, flags: LineFlags::IS_STMT, isa: 0, discriminator: 0, view: None }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct PlacedRow {
    pub position: Position,
    pub row: LineRow,
    /// It names compressed code, which debuggers know by an odd address.
    pub is_odd: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Lines {
    pub(super) files: BTreeMap<u32, (SourceFile, Site)>,
    pub(super) rows: Vec<PlacedRow>,
    /// The room that the first row brings, as most sources have none.
    pub expected_rows: usize,
    /// So many rows came before the last alignment, and do not belong to the instruction after it.
    closed: usize,
    pub pending: Option<LineRow>,
    pub(super) early_views: EarlyViews,
    version: Option<u8>,
    /// That of the compilation, once the paths are final.
    pub(super) directory: Vec<u8>,
}

impl Lines {
    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    pub fn has_file(&self, number: u32) -> bool {
        self.files.contains_key(&number)
    }

    /// Keeps only the version.
    pub fn clear(&mut self) {
        *self = Self { version: self.version, ..Self::default() };
    }

    fn last_rows_at(&mut self, position: Position) -> impl Iterator<Item = &mut PlacedRow> {
        self.rows.iter_mut().rev().take_while(move |placed| placed.position == position)
    }

    /// Moves the last rows from one position to another.
    pub fn move_rows(&mut self, from: Position, to: Position) {
        self.last_rows_at(from).for_each(|placed| placed.position = to);
    }

    /// Notes that compressed code starts at `position`.
    pub fn mark_compressed(&mut self, position: Position) {
        let open = self.rows.len() - self.closed;
        self.last_rows_at(position).take(open).for_each(|placed| placed.is_odd = true);
    }

    pub fn close_rows(&mut self, position: Position) {
        if self.last_rows_at(position).next().is_some() {
            self.closed = self.rows.len();
        }
    }

    /// Makes the paths those that the tables hold. With `splits`, a file's name loses its directory.
    pub(super) fn settle_paths(&mut self, settings: &Settings, splits: bool) {
        self.directory = settings.mapped(match self.files.get(&0) {
            Some((file, _)) if !file.directory.is_empty() => &file.directory,
            _ => settings.compilation_directory.as_deref().unwrap_or(b"."),
        });
        for (&number, (file, _)) in &mut self.files {
            let is_whole_path = file.directory.is_empty() || number == 0;
            if is_whole_path {
                file.name = settings.mapped(&file.name);
            }
            if !file.directory.is_empty() {
                file.directory = settings.mapped(&file.directory);
            }
            if let Some(slash @ 1..) = file.name.iter().rposition(|byte| *byte == b'/')
                && splits
                && is_whole_path
            {
                file.directory = file.name.drain(..=slash).take(slash).collect();
            }
        }
    }

    /// File 0 exists only in version 5.
    pub(super) fn version(&self) -> u8 {
        if self.files.contains_key(&0) { 5 } else { self.version.unwrap_or(4) }
    }
}

impl<B: Backend> Streamer<B> {
    /// Sets the DWARF version of the line table, from 2 to 5. It is 4 by default, and 5 if there is a file 0.
    pub fn set_dwarf_version(&mut self, version: u8) -> Result {
        if !(2..=5).contains(&version) {
            return Err(self.error(ErrorKind::Range, "the DWARF version must be 2 to 5"));
        }
        self.lines.version = Some(version);
        Ok(())
    }

    /// Gives a source file its number in the line table.
    pub fn source_file(&mut self, number: u32, file: SourceFile) -> Result {
        if number > MAX_FILE_NUMBER {
            return Err(
                self.error(ErrorKind::Range, format!("the file number must be 0 to {MAX_FILE_NUMBER}"))
            );
        }
        self.echo_with(|_, out| {
            _ = write!(out, ".file\t{number} ");
            if !file.directory.is_empty() {
                out.push_quoted(&file.directory);
                out.push(b' ');
            }
            out.push_quoted(&file.name);
            if let Some(md5) = file.md5 {
                _ = write!(out, " md5 {:#034x}", u128::from_be_bytes(md5));
            }
        });
        let (known, earlier) = self.lines.files.entry(number).or_insert((file.clone(), self.site));
        if *known == file {
            return Ok(());
        }
        Err(Error::new(ErrorKind::Redefined, self.site, format!("file {number} is already defined"))
            .with_earlier(*earlier))
    }

    /// Says where in the source the next instruction comes from.
    pub fn line(&mut self, row: LineRow) -> Result {
        if !self.lines.has_file(row.file) {
            return Err(self.error(
                ErrorKind::Undefined,
                format!("file {0} is not defined; add .file {0} \"name\" first", row.file),
            ));
        }
        self.echo_with(|context, out| {
            let has = |flag, text| if row.flags.contains(flag) { text } else { "" };
            _ = write!(out, ".loc\t{} {} {}", row.file, row.line, row.column);
            out.push_str(has(LineFlags::BASIC_BLOCK, " basic_block"));
            out.push_str(has(LineFlags::PROLOGUE_END, " prologue_end"));
            out.push_str(has(LineFlags::EPILOGUE_BEGIN, " epilogue_begin"));
            _ = write!(out, " is_stmt {}", u8::from(row.flags.contains(LineFlags::IS_STMT)));
            for (name, value) in [("isa", row.isa), ("discriminator", row.discriminator)] {
                if value != 0 {
                    _ = write!(out, " {name} {value}");
                }
            }
            out.push_str(if row.view.is_some() { " view " } else { "" });
            match row.view {
                Some(View::Symbol(symbol)) => context.print_symbol(symbol, out),
                Some(View::Reset) => out.push_str("-0"),
                Some(View::Zero) => out.push_str("0"),
                None => {}
            }
        });
        if let Some(View::Symbol(symbol)) = row.view {
            self.define(symbol, Definition::View)?;
        }
        if self.lines.rows.capacity() == 0 {
            self.lines.rows.reserve(self.lines.expected_rows);
        }
        self.place_pending_row();
        let shares_address = || self.lines.rows.last().is_some_and(|last| last.position == self.here());
        if row.view == Some(View::Zero) && self.backend.follows_gnu() && shares_address() {
            let message = "this is not view 0, as the row before it has the same address; write 'view -0' to make it so";
            return Err(self.error(ErrorKind::Misuse, message));
        }
        self.lines.pending = Some(row);
        if row.view.is_some() {
            self.place_pending_row();
        }
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn place_pending_row(&mut self) {
        if let Some(row) = self.lines.pending {
            self.lines.pending = None;
            self.lines.rows.push(PlacedRow { position: self.here(), row, is_odd: false });
        }
    }
}
