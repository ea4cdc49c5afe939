//! Where text came from: files, and the macro calls, repeats and includes that led to it.
//!
//! A [`Site`] is a frame and an offset in that frame's file. A place in a macro's expansion is mapped
//! back to the macro's definition when its site is made, so expanded text never has to be kept.

use std::ops::{Deref, Range};
use std::path::Path;
use std::rc::Rc;

use mc_core::support::usually;
use mc_core::{Diagnostic, Location, Source};
use mc_object::Site;

use crate::Options;
use crate::cursor::NAME;

/// A long chain of calls is shown by its ends.
const NOTES_AT_EACH_END: usize = 5;

#[derive(Clone, Debug)]
pub(crate) enum File<'a> {
    Main(&'a Source),
    Included(Rc<Source>, Rc<Path>),
}

impl Deref for File<'_> {
    type Target = Source;

    fn deref(&self) -> &Source {
        match self {
            Self::Main(source) => source,
            Self::Included(source, _) => source,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    Input,
    Include,
    Macro,
    Repeat,
}

#[derive(Clone, Copy, Debug)]
struct Frame {
    file: u32,
    cause: Cause,
    caller: Site,
}

/// What the preprocessor's `# 12 "name"` says about the lines from `offset` on.
#[derive(Clone, Debug)]
struct LineMarker {
    offset: usize,
    line: usize,
    name: String,
}

/// A part of expanded text that comes from one place in a file.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stretch {
    /// Where it starts in the expanded text.
    pub start: usize,
    pub in_file: u32,
}

/// The text being parsed, as the means to make sites in it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Origin {
    pub frame: u32,
    /// Empty for a file.
    pub stretches: Vec<Stretch>,
    /// How many of them start at or before the last statement.
    pub passed: usize,
}

impl Origin {
    #[inline]
    pub fn file_offset(&self, at: usize) -> u32 {
        if self.stretches.is_empty() {
            return at as u32;
        }
        self.offset_before(self.count_until(at), at)
    }

    /// The same for the start of a statement, which is usually a little past the last one.
    #[inline(always)]
    fn advance_to(&mut self, at: usize) -> u32 {
        if usually(self.stretches.is_empty()) {
            return at as u32;
        }
        if self.stretches[..self.passed].last().is_some_and(|last| last.start > at) {
            self.passed = self.count_until(at);
        }
        self.passed += self.stretches[self.passed..].iter().take_while(|next| next.start <= at).count();
        self.offset_before(self.passed, at)
    }

    fn count_until(&self, at: usize) -> usize {
        self.stretches.partition_point(|stretch| stretch.start <= at)
    }

    /// The offset in the file of `at`, which lies just before the stretch `next`.
    #[inline]
    fn offset_before(&self, next: usize, at: usize) -> u32 {
        let Stretch { start, in_file } = self.stretches[next.saturating_sub(1)];
        // An argument can be longer than the name that it replaces.
        let end =
            self.stretches.get(next).map_or(u32::MAX, |next| next.in_file.saturating_sub(1).max(in_file));
        in_file.saturating_add(at.saturating_sub(start) as u32).min(end)
    }

    #[inline]
    pub fn site(&self, at: usize) -> Site {
        site_in(self.frame, self.file_offset(at))
    }

    #[inline(always)]
    pub fn statement_site(&mut self, at: usize) -> Site {
        site_in(self.frame, self.advance_to(at))
    }
}

#[inline]
fn site_in(frame: u32, offset: u32) -> Site {
    Site(u64::from(frame) << 32 | u64::from(offset))
}

#[derive(Debug)]
struct MarkedFile<'a> {
    source: File<'a>,
    markers: Vec<LineMarker>,
}

#[derive(Debug)]
pub(crate) struct Sources<'a> {
    files: Vec<MarkedFile<'a>>,
    frames: Vec<Frame>,
}

impl<'a> Sources<'a> {
    pub fn new(main: &'a Source) -> Self {
        let frame = Frame { file: 0, cause: Cause::Input, caller: Site::default() };
        Self {
            files: vec![MarkedFile { source: File::Main(main), markers: Vec::new() }],
            frames: vec![frame],
        }
    }

    pub fn file(&self, file: u32) -> &File<'a> {
        &self.files[file as usize].source
    }

    pub fn file_of(&self, frame: u32) -> u32 {
        self.frames[frame as usize].file
    }

    /// Where a file lies. Its name is for messages, and lacks the bytes that are not UTF-8.
    pub fn path<'p>(&'p self, file: u32, options: &'p Options) -> &'p Path {
        match self.file(file) {
            File::Main(source) => options.source_path.as_deref().unwrap_or(Path::new(source.name())),
            File::Included(_, path) => path,
        }
    }

    pub fn add_file(&mut self, source: Source, path: &Path) -> u32 {
        let source = File::Included(Rc::new(source), path.into());
        self.files.push(MarkedFile { source, markers: Vec::new() });
        self.files.len() as u32 - 1
    }

    pub fn add_frame(&mut self, file: u32, cause: Cause, caller: Site) -> u32 {
        self.frames.push(Frame { file, cause, caller });
        self.frames.len() as u32 - 1
    }

    /// Records that the line after the one at `site` is `line` of the file `name`.
    pub fn mark_line(&mut self, site: Site, line: usize, name: String) {
        let (frame, offset) = self.split(site);
        let markers = &mut self.files[frame.file as usize].markers;
        if markers.last().is_none_or(|last| last.offset < offset) {
            markers.push(LineMarker { offset, line, name });
        }
    }

    /// Records that the line at `site` is `line`, in the file `name` or in the same as before.
    pub fn number_line(&mut self, site: Site, line: usize, name: Option<String>) {
        let name = name.unwrap_or_else(|| self.file_and_line(site).0.to_owned());
        self.mark_line(site, line + 1, name);
    }

    /// Takes back what markers said in the repeat from `start` to `end`, as GNU as does.
    pub fn end_numbering(&mut self, start: Site, end: Site) {
        let (frame, offset) = self.split(start);
        let last = self.files[frame.file as usize].markers.last();
        if last.is_some_and(|last| last.offset > offset) {
            let length = self.physical_line(end).1.saturating_sub(self.physical_line(start).1);
            let (name, line) = self.file_and_line(start);
            self.number_line(end, line + length, Some(name.to_owned()));
        }
    }

    /// The frame of `site`, and the offset in its file.
    fn split(&self, site: Site) -> (Frame, usize) {
        let frame = self.frames.get((site.0 >> 32) as usize).unwrap_or(&self.frames[0]);
        (*frame, site.0 as u32 as usize)
    }

    /// The calls, repeats and includes that led to `site`, innermost first.
    fn chain(&self, site: Site) -> impl Iterator<Item = Frame> {
        let frame_of = |site| self.split(site).0;
        let frames = std::iter::successors(Some(frame_of(site)), move |frame| Some(frame_of(frame.caller)));
        frames.take_while(|frame| frame.cause != Cause::Input)
    }

    /// The file and line that a person would look at for `site`.
    fn file_and_line(&self, site: Site) -> (&str, usize) {
        let (frame, offset) = self.split(site);
        let MarkedFile { source, markers } = &self.files[frame.file as usize];
        let line = source.line_of(offset);
        match markers[..markers.partition_point(|marker| marker.offset < offset)].last() {
            Some(marker) => {
                (&marker.name, (marker.line + line).saturating_sub(source.line_of(marker.offset) + 1))
            }
            None => (source.name(), line),
        }
    }

    /// The number of the file that holds `site`, and the line there, whatever line markers say.
    pub fn physical_line(&self, site: Site) -> (u32, usize) {
        let (frame, offset) = self.split(site);
        (frame.file, self.file(frame.file).line_of(offset))
    }

    /// Whether a macro or a repeat led to `site`.
    pub fn is_expanded(&self, site: Site) -> bool {
        self.chain(site).any(|frame| frame.cause != Cause::Include)
    }

    /// The file and line for a debugger: those of the outermost call, if `site` is in a macro.
    pub fn debug_line(&self, site: Site) -> (&str, usize) {
        let calls = self.chain(site).filter(|frame| frame.cause == Cause::Macro);
        self.file_and_line(calls.last().map_or(site, |frame| frame.caller))
    }

    /// The place of `len` bytes at `site`, or of the word there.
    pub fn locate(&self, site: Site, len: Option<usize>) -> Location {
        let (frame, offset) = self.split(site);
        let source = self.file(frame.file);
        let word = || source.text().iter().skip(offset).take_while(|byte| NAME.has(**byte)).count();
        let span: Range<usize> = offset..offset + len.unwrap_or_else(word);
        let mut location = source.locate(span);
        let (name, line) = self.file_and_line(site);
        location.file = name.to_owned();
        location.line = line;
        location
    }

    /// Places `diagnostic` at `site`, with the calls and includes that led there.
    pub fn place(&self, diagnostic: Diagnostic, site: Site, len: Option<usize>) -> Diagnostic {
        let mut diagnostic = diagnostic.at(self.locate(site, len));
        let chain: Vec<Frame> = self.chain(site).collect();
        let hidden = NOTES_AT_EACH_END..chain.len().saturating_sub(NOTES_AT_EACH_END);
        for (index, frame) in chain.iter().enumerate().filter(|(index, _)| !hidden.contains(index)) {
            let mut message = match frame.cause {
                Cause::Macro => "in the macro called here",
                Cause::Repeat => "in the repeat that starts here",
                Cause::Include | Cause::Input => "in the file included here",
            }
            .to_owned();
            if index == hidden.end && !hidden.is_empty() {
                message += &format!(", after {} more levels", hidden.len());
            }
            diagnostic = diagnostic.with_note(message, self.locate(frame.caller, None));
        }
        diagnostic
    }
}
