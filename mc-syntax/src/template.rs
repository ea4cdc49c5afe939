//! The body of a macro or of `.irp`, cut where arguments go.

use std::cell::OnceCell;
use std::ops::Range;

use indexmap::IndexSet;

use crate::blanks::Blanks;
use crate::cursor::{Cursor, NAME};
use crate::expand::ExpandedText;
use crate::sources::{Origin, Stretch};
use crate::statement::Assembler;
use crate::target::{Result, Target};

/// The names of parameters, in their order.
pub(crate) type Names = IndexSet<Vec<u8>, foldhash::fast::RandomState>;

#[derive(Clone, Debug)]
enum Segment {
    Text(Range<usize>),
    Parameter(usize),
    /// One of the names that `LOCAL` declares.
    Local(usize),
    /// `\@`, the number of macro calls so far.
    CallCount,
}

/// A body as segments, each with its offset in the file, for errors.
#[derive(Debug, Default)]
struct Cuts {
    segments: Vec<(Segment, u32)>,
    /// Where the text that is in no segment yet starts.
    rest: usize,
    locals: Names,
    /// The length of the segments that are text.
    text_length: usize,
    /// The other segments.
    inserted: Vec<Segment>,
    /// Whether a segment is the count of calls.
    counts_calls: bool,
}

impl Cuts {
    /// Puts `segment`, or nothing, in the place of `range`. `locate` gives an offset in the file.
    fn replace(&mut self, range: Range<usize>, segment: Option<Segment>, locate: impl Fn(usize) -> u32) {
        self.push(Segment::Text(self.rest..range.start), locate(self.rest));
        if let Some(segment) = segment {
            self.push(segment, locate(range.start));
        }
        self.rest = range.end;
    }

    fn push(&mut self, segment: Segment, in_file: u32) {
        self.counts_calls |= matches!(segment, Segment::CallCount);
        match &segment {
            Segment::Text(range) => self.text_length += range.len(),
            other => self.inserted.push(other.clone()),
        }
        self.segments.push((segment, in_file));
    }
}

#[derive(Debug)]
pub(crate) struct Template {
    pub parameters: Names,
    text: Vec<u8>,
    plain: Cuts,
    /// The cuts under `.altmacro`. The mode at the call decides, so they are made on first need.
    alternate: OnceCell<Cuts>,
}

fn name_at(text: &[u8], at: usize) -> &[u8] {
    let rest = text.get(at..).unwrap_or_default();
    &rest[..rest.iter().take_while(|byte| NAME.has(**byte)).count()]
}

/// If both syntaxes cut at `at`: where the cut ends, and what takes its place. They cut at line ends too, so that
/// line numbers stay right in a body that was itself expanded.
fn common_cut(text: &[u8], at: usize) -> Option<(usize, Option<Segment>)> {
    match text[at..] {
        [b'\n', ..] => Some((at + 1, Some(Segment::Text(at..at + 1)))),
        [b'\\', b'(', b')', ..] => Some((at + 3, None)),
        [b'\\', b'@', ..] => Some((at + 2, Some(Segment::CallCount))),
        _ => None,
    }
}

/// The extent of `& name` or `&name&` around the `&` at `at`, and the parameter that it names.
fn joined_parameter(
    text: &[u8],
    at: usize,
    parameters: &Names,
    blanks: &mut Blanks<'_>,
) -> Option<(Range<usize>, usize)> {
    let first = blanks.end_from(at + 1);
    let name = name_at(text, first);
    let index = parameters.get_index_of(name)?;
    // Only outside of a string are the blanks gone by then.
    if text[..at].ends_with(b"\\") || (first > at + 1 && blanks.is_in_string(at)) {
        return None;
    }
    let end = first + name.len();
    Some((at..end + usize::from(text.get(end) == Some(&b'&')), index))
}

impl Template {
    /// To GNU as, `&name` and `&name&` stand for an argument as well, `\name'` drops its quote, and `\(text)` is the text.
    pub fn new(
        whole: &[u8],
        body: Range<usize>,
        parameters: Names,
        origin: &Origin,
        follows_gnu: bool,
    ) -> Self {
        let text = &whole[body.clone()];
        let mut plain = Cuts::default();
        let mut blanks = Blanks::new(text);
        let locate = |at| origin.file_offset(body.start + at);
        for at in memchr::memchr3_iter(b'\\', b'\n', b'&', text) {
            // The lines of a body that stands in a file need no stretches of their own.
            if text[at] == b'\n' && origin.stretches.is_empty() {
                continue;
            }
            if text[at] == b'&' {
                if follows_gnu
                    && at >= plain.rest
                    && let Some((range, index)) = joined_parameter(text, at, &parameters, &mut blanks)
                {
                    let range = blanks.widened(range);
                    plain.replace(
                        range.start.max(plain.rest)..range.end,
                        Some(Segment::Parameter(index)),
                        locate,
                    );
                }
                continue;
            }
            let parameter = || {
                let name = name_at(text, at + 1);
                // To llvm-mc's users, `\name.s` and `\name$` end at the punctuation unless a parameter has that very name.
                let short = &name[..name.iter().take_while(|byte| !b".$".contains(byte)).count()];
                [name, if follows_gnu { name } else { short }].into_iter().find_map(|name| {
                    let end = at + 1 + name.len();
                    let is_closed = follows_gnu && text.get(end) == Some(&b'\'');
                    Some((
                        end + usize::from(is_closed),
                        Some(Segment::Parameter(parameters.get_index_of(name)?)),
                    ))
                })
            };
            let literal = || {
                let inside = text[at + 1..].strip_prefix(b"(").filter(|_| follows_gnu)?;
                let length = inside.iter().position(|byte| matches!(byte, b')' | b'\n' | b'\\' | b'&'))?;
                (inside[length] == b')')
                    .then_some((at + 3 + length, Some(Segment::Text(at + 2..at + 2 + length))))
            };
            if let Some((end, segment)) = common_cut(text, at).or_else(parameter).or_else(literal) {
                let range = if follows_gnu && text[at] == b'\\' { blanks.widened(at..end) } else { at..end };
                plain.replace(range, segment, locate);
            }
        }
        plain.replace(text.len()..text.len(), None, locate);
        Self { parameters, text: text.to_vec(), plain, alternate: OnceCell::new() }
    }

    pub fn body_length(&self) -> usize {
        self.text.len()
    }

    /// The bytes that an expansion of `length` bytes counts as.
    pub fn cost(&self, length: usize) -> u64 {
        length.max(self.text.len()) as u64
    }

    /// Whether the same arguments always give the same text, outside of `.altmacro`.
    pub fn is_repeatable(&self) -> bool {
        !self.plain.counts_calls
    }

    /// Under `.altmacro` a parameter needs no backslash, and `&` joins it to its neighbours.
    fn cut_alternately(&self) -> Cuts {
        let starts = self.plain.segments.iter().filter_map(|(segment, in_file)| match segment {
            Segment::Text(range) => Some(Stretch { start: range.start, in_file: *in_file }),
            _ => None,
        });
        let origin = Origin { stretches: starts.collect(), ..Origin::default() };
        let text = &self.text[..];
        let mut cuts = Cuts::default();
        let mut at = 0;
        let locate = |at| origin.file_offset(at);
        while at < text.len() {
            let first = at + usize::from(matches!(text[at], b'\\' | b'&'));
            let name =
                if text.get(first).is_some_and(u8::is_ascii_digit) { &[] } else { name_at(text, first) };
            let start = at;
            let end = first + name.len();
            let local = || cuts.locals.get_index_of(name).map(Segment::Local);
            at = end.max(at + 1);
            if let Some((end, segment)) = common_cut(text, start) {
                cuts.replace(start..end, segment, locate);
            } else if let Some(found) =
                self.parameters.get_index_of(name).map(Segment::Parameter).or_else(local)
            {
                let is_joined = matches!(text.get(end), Some(b'&' | b'\''));
                cuts.replace(start..end + usize::from(is_joined), Some(found), locate);
            } else if name.eq_ignore_ascii_case(b"local") && starts_statement(&text[..start]) {
                let mut list = Cursor::new(text, b'#');
                list.at = end;
                list.skip_blanks();
                while list.at > end && NAME.has(list.peek()) {
                    cuts.locals.insert(list.word().to_vec());
                    list.accept(b',');
                    at = list.at;
                }
                if at > end {
                    cuts.replace(start..at, None, locate);
                }
            }
            at = at.max(cuts.rest);
        }
        cuts.replace(text.len()..text.len(), None, locate);
        cuts
    }
}

fn starts_statement(before: &[u8]) -> bool {
    before.iter().rfind(|byte| !matches!(byte, b' ' | b'\t')).is_none_or(|byte| matches!(byte, b'\n' | b';'))
}

impl<T: Target> Assembler<'_, '_, T> {
    /// Makes `expanded` the text of `template` with one argument for each parameter. `count` is the value of `\@`.
    pub fn expand_template(
        &mut self,
        template: &Template,
        arguments: &[impl AsRef<[u8]>],
        count: u64,
        expanded: &mut ExpandedText,
    ) -> Result {
        let cuts = match self.macros.is_alternate {
            true => template.alternate.get_or_init(|| template.cut_alternately()),
            false => &template.plain,
        };
        let new_name = |_| {
            self.macros.locals += 1;
            format!(".LL{:04x}", self.macros.locals)
        };
        let count = if cuts.counts_calls { count.to_string() } else { String::new() };
        let locals = Vec::from_iter(cuts.locals.iter().map(new_name));
        let bytes = |segment: &Segment| match segment {
            Segment::Text(range) => &template.text[range.clone()],
            Segment::Parameter(index) => arguments[*index].as_ref(),
            Segment::Local(index) => locals[*index].as_bytes(),
            Segment::CallCount => count.as_bytes(),
        };
        let len = cuts.text_length + cuts.inserted.iter().map(|segment| bytes(segment).len()).sum::<usize>();
        self.spend(1, template.cost(len))?;
        let ExpandedText { text, stretches } = expanded;
        text.resize(len, 0);
        stretches.resize(cuts.segments.len(), Stretch::default());
        let mut start = 0;
        for ((segment, in_file), stretch) in cuts.segments.iter().zip(stretches) {
            let piece = bytes(segment);
            *stretch = Stretch { start, in_file: *in_file };
            text[start..start + piece.len()].copy_from_slice(piece);
            start += piece.len();
        }
        Ok(())
    }
}
