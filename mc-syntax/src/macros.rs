//! `.macro`: definitions, arguments and substitution.

use std::ops::Range;
use std::rc::Rc;

use foldhash::HashMap;
use indexmap::IndexMap;
use mc_core::ParseError;
use mc_core::support::{DidYouMean, closest, escaped};

use crate::cursor::{Cursor, NAME};
use crate::sources::{Cause, Origin};
use crate::statement::{Assembler, Flow};
use crate::target::{Result, Target};

#[derive(Debug)]
enum Segment {
    Text(Range<usize>),
    Parameter(usize),
    /// `\@`, the number of macro calls so far.
    CallCount,
}

/// A body, cut where arguments go. Each segment has its offset in the file, for errors.
#[derive(Debug)]
pub(crate) struct Template {
    text: Vec<u8>,
    segments: Vec<(Segment, u32)>,
}

impl Template {
    pub fn new(
        whole: &[u8],
        body: Range<usize>,
        parameter: impl Fn(&[u8]) -> Option<usize>,
        origin: &Origin,
    ) -> Self {
        let (text, mut segments, mut start) = (&whole[body.clone()], Vec::new(), 0);
        let mut push = |segment, at: usize| segments.push((segment, origin.file_offset(body.start + at)));
        // Text is also cut at line ends, so that lines stay right in a body that was itself expanded.
        for at in memchr::memchr2_iter(b'\\', b'\n', text) {
            let rest = &text[at + 1..];
            let name = &rest[..rest.iter().take_while(|byte| NAME.has(**byte)).count()];
            // `\name.s` and `\name$` end at the punctuation unless a parameter has that very name.
            let short = &name[..name.iter().take_while(|byte| !b".$".contains(byte)).count()];
            let parameter = [name, short].into_iter().find_map(|name| Some((parameter(name)?, name.len())));
            let (segment, end) = match (text[at], rest, parameter) {
                (b'\n', ..) => (Some(Segment::Text(at..at + 1)), at + 1),
                (_, [b'(', b')', ..], _) => (None, at + 3),
                (_, [b'@', ..], _) => (Some(Segment::CallCount), at + 2),
                (_, _, Some((index, len))) => (Some(Segment::Parameter(index)), at + 1 + len),
                _ => continue,
            };
            push(Segment::Text(start..at), start);
            segment.into_iter().for_each(|segment| push(segment, at));
            start = end;
        }
        push(Segment::Text(start..text.len()), start);
        Self { text: text.to_vec(), segments }
    }
}

#[derive(Debug)]
struct Parameter {
    default: Vec<u8>,
    required: bool,
    /// `:vararg` takes the rest of the line.
    takes_rest: bool,
}

/// By name, in their order.
type Parameters = IndexMap<Vec<u8>, Parameter, foldhash::fast::RandomState>;

#[derive(Debug)]
pub(crate) struct Macro {
    parameters: Parameters,
    template: Template,
    file: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Macros {
    /// By name in lower case.
    defined: HashMap<Vec<u8>, Rc<Macro>>,
    pub calls: u64,
}

impl Macros {
    #[inline]
    pub fn find(&self, name: &[u8]) -> Option<Rc<Macro>> {
        if self.defined.is_empty() {
            return None;
        }
        let has_upper = name.iter().any(u8::is_ascii_uppercase);
        if has_upper { self.defined.get(&name.to_ascii_lowercase()) } else { self.defined.get(name) }.cloned()
    }
}

/// Takes one argument, without its quotes. It ends at a comma, or at blanks that no operator bridges.
pub(crate) fn argument<'t>(cursor: &mut Cursor<'t>) -> &'t [u8] {
    let is_operator = |byte: &u8| b"+-*/%<>=!&|^~".contains(byte);
    let (start, mut depth) = (cursor.at, 0usize);
    while !cursor.at_end() && (depth != 0 || cursor.peek() != b',') {
        let mut next = *cursor;
        next.skip_blanks();
        if next.at == cursor.at {
            depth = (depth + usize::from(cursor.peek() == b'('))
                .saturating_sub(usize::from(cursor.peek() == b')'));
            cursor.skip_piece();
        } else if !next.at_end()
            && (depth != 0
                || (next.peek() == b'(' && cursor.at > start && starts_base(next))
                || is_operator(&next.peek())
                || cursor.since(start).last().is_some_and(is_operator))
        {
            *cursor = next;
        } else {
            break;
        }
    }
    let (text, mut first) = (cursor.since(start), *cursor);
    first.at = start;
    first.skip_piece();
    let is_one_piece = first.at == cursor.at;
    cursor.skip_blanks();
    if let (true, [b'"', inner @ .., b'"']) = (is_one_piece, text) { inner } else { text }
}

/// Whether a parenthesis holds a register, and so belongs to the offset before it.
fn starts_base(mut cursor: Cursor<'_>) -> bool {
    cursor.accept(b'(') && cursor.peek() == b'$' && !cursor.word().is_empty() && cursor.peek() == b')'
}

fn parameters(cursor: &mut Cursor<'_>) -> Result<Parameters, ParseError> {
    let mut parameters = Parameters::default();
    loop {
        cursor.accept(b',');
        if cursor.at_end() {
            return Ok(parameters);
        }
        let (start, name) = (cursor.at, cursor.word());
        if name.is_empty() {
            return Err(cursor.expected("a parameter's name"));
        }
        if parameters.contains_key(name) || parameters.last().is_some_and(|(_, last)| last.takes_rest) {
            return Err(cursor.error_from(start, "this parameter is named twice, or follows a :vararg one"));
        }
        let qualified = cursor.accept(b':');
        let (required, takes_rest) =
            (qualified && cursor.accept_word("req"), qualified && cursor.accept_word("vararg"));
        if qualified && !required && !takes_rest {
            return Err(cursor.expected("'req' or 'vararg'"));
        }
        let default = if cursor.accept(b'=') { argument(cursor) } else { &[] };
        parameters.insert(name.to_vec(), Parameter { default: default.to_vec(), required, takes_rest });
    }
}

impl<T: Target> Assembler<'_, '_, T> {
    pub fn define_macro(&mut self, cursor: &mut Cursor<'_>) -> Result {
        let (start, name) = (cursor.at, cursor.word());
        let parameters = match name {
            [] => Err(cursor.expected("a macro's name")),
            _ if self.macros.find(name).is_some() => {
                Err(cursor.error_from(start, "this macro is already defined; remove it with .purgem first"))
            }
            _ => parameters(cursor),
        };
        // The body is taken even after a mistake, so that it is not run as statements.
        let body = self.body(true, cursor)?;
        let parameters = parameters?;
        let template =
            Template::new(cursor.text, body, |name| parameters.get_index_of(name), &self.parser.origin);
        let definition = Macro { parameters, template, file: self.current_file() };
        self.macros.defined.insert(name.to_ascii_lowercase(), Rc::new(definition));
        Ok(())
    }

    pub fn purge_macro(&mut self, cursor: &mut Cursor<'_>) -> Result {
        let (start, name) = (cursor.at, cursor.word().to_ascii_lowercase());
        self.macros
            .defined
            .remove(&name)
            .map(drop)
            .ok_or_else(|| cursor.error_from(start, "there is no such macro").into())
    }

    pub fn exit_macro(&mut self) -> Result {
        if self.expansion.depth == 0 {
            return Err(self.parser.error_at(self.parser.out.site(), "this .exitm is in no macro"));
        }
        self.flow = Flow::ExitMacro;
        Ok(())
    }

    pub fn call_macro(&mut self, definition: &Macro, cursor: &mut Cursor<'_>) -> Result {
        self.spend(0, definition.parameters.len() as u64)?;
        let arguments = bind(&definition.parameters, cursor)?;
        let count = self.macros.calls;
        self.macros.calls += 1;
        self.nested(definition.file, Cause::Macro, |this| {
            this.run_template(&definition.template, &arguments, count)
        })
    }

    pub fn run_template(&mut self, template: &Template, arguments: &[&[u8]], count: u64) -> Result {
        let count = count.to_string();
        let bytes = |segment: &Segment| match segment {
            Segment::Text(range) => &template.text[range.clone()],
            Segment::Parameter(index) => arguments[*index],
            Segment::CallCount => count.as_bytes(),
        };
        let len: usize = template.segments.iter().map(|(segment, _)| bytes(segment).len()).sum();
        self.spend(1, len.max(template.text.len()) as u64)?;
        let (mut text, mut pieces) = (Vec::with_capacity(len), Vec::with_capacity(template.segments.len()));
        for (segment, in_file) in &template.segments {
            pieces.push((text.len(), *in_file));
            text.extend_from_slice(bytes(segment));
        }
        self.run_pieces(&text, pieces)
    }
}

/// Takes a call's arguments, by position or as `name=value`, and gives one for each parameter.
fn bind<'a, 't: 'a>(
    parameters: &'a Parameters,
    cursor: &mut Cursor<'t>,
) -> Result<Vec<&'a [u8]>, ParseError> {
    let (mut arguments, mut position) = (vec![&[][..]; parameters.len()], 0);
    cursor.skip_blanks();
    while !cursor.at_end() {
        let (start, mut keyword) = (cursor.at, *cursor);
        let name = keyword.word();
        let takes_rest = parameters.get_index(position).is_some_and(|(_, parameter)| parameter.takes_rest);
        let index = if !name.is_empty() && keyword.peek_at(1) != b'=' && keyword.accept(b'=') {
            let index = parameters.get_index_of(name);
            if index.is_none() && !takes_rest {
                let known = parameters.keys().filter_map(|name| str::from_utf8(name).ok());
                let hint = DidYouMean(closest(&escaped(name), known));
                return Err(ParseError::new(
                    start..start + name.len(),
                    format!("the macro has no such parameter{hint}"),
                ));
            }
            index.inspect(|_| *cursor = keyword)
        } else {
            None
        };
        let index = index.unwrap_or_else(|| (position, position += 1).0);
        let Some((_, parameter)) = parameters.get_index(index) else {
            cursor.take_statement();
            return Err(
                cursor.error_from(start, format!("too many arguments: the macro takes {}", parameters.len()))
            );
        };
        arguments[index] = if parameter.takes_rest { cursor.take_statement() } else { argument(cursor) };
        cursor.accept(b',');
    }
    for (argument, (name, parameter)) in
        arguments.iter_mut().zip(parameters).filter(|(argument, _)| argument.is_empty())
    {
        if parameter.required {
            return Err(
                cursor.error_since(cursor.at, format!("the macro needs a value for '{}'", escaped(name)))
            );
        }
        *argument = &parameter.default;
    }
    Ok(arguments)
}
