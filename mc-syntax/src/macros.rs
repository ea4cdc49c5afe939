//! `.macro`: definitions, calls and their arguments.

use std::borrow::Cow;
use std::cell::Cell;
use std::rc::Rc;

use foldhash::HashMap;
use mc_core::ParseError;
use mc_core::support::{DidYouMean, closest, escaped};
use smallvec::SmallVec;

use crate::argument::{bracketed, llvm_argument, plain_argument, squeezed};
use crate::cursor::Cursor;
use crate::expand::ExpandedText;
use crate::sources::Cause;
use crate::statement::{Assembler, Flow};
use crate::target::{Result, Target};
use crate::template::{Names, Template};

type Arguments<'a> = SmallVec<[Cow<'a, [u8]>; 4]>;

#[derive(Debug)]
struct Parameter {
    default: Vec<u8>,
    required: bool,
    /// `:vararg` takes the rest of the line.
    takes_rest: bool,
}

/// A macro keeps the text of a call only if that is at most so many times its body, so memory grows only with the definitions.
const KEPT_GROWTH: usize = 8;

/// A macro's last call. The next one uses its memory, and its text too if the arguments are written the same.
#[derive(Default)]
struct Call {
    /// The arguments, and the byte that ends their statement. Empty if the text must not be used again.
    written: Vec<u8>,
    expanded: ExpandedText,
}

impl Call {
    /// Takes the arguments at the cursor, if they are this call's.
    #[inline]
    fn take_same(&self, cursor: &mut Cursor<'_>) -> bool {
        let Some((&last, arguments)) = self.written.split_last() else { return false };
        let after = cursor.moved_to(cursor.at + arguments.len());
        let is_same = after.peek() == last && after.at_end() && cursor.rest().starts_with(arguments);
        if is_same {
            *cursor = after;
        }
        is_same
    }
}

pub(crate) struct Macro {
    /// In the order of their names in the template.
    parameters: Vec<Parameter>,
    template: Template,
    file: u32,
    last_call: Cell<Option<Box<Call>>>,
}

#[derive(Default)]
pub(crate) struct Macros {
    /// By name in lower case.
    defined: HashMap<Vec<u8>, Rc<Macro>>,
    /// The [`initials`] of all names so far, which tell most instructions from macros without a search.
    initials: u64,
    pub calls: u64,
    /// Whether `.altmacro` is on.
    pub is_alternate: bool,
    /// How many names `LOCAL` has made.
    pub locals: u64,
}

/// One bit, chosen by a name's length and its first and last letters in either case.
#[inline(always)]
fn initials(name: &[u8]) -> u64 {
    let letter = |byte: Option<&u8>| byte.map_or(0, |byte| usize::from(byte | 0x20));
    1 << ((letter(name.first()) * 5 + letter(name.last()) * 3 + name.len()) % 64)
}

impl Macros {
    #[inline(always)]
    pub fn find(&self, name: &[u8]) -> Option<Rc<Macro>> {
        if self.defined.is_empty() || self.initials & initials(name) == 0 { None } else { self.search(name) }
    }

    fn search(&self, name: &[u8]) -> Option<Rc<Macro>> {
        let has_upper = || name.iter().any(u8::is_ascii_uppercase);
        self.defined
            .get(name)
            .or_else(|| self.defined.get(&has_upper().then(|| name.to_ascii_lowercase())?))
            .cloned()
    }
}

fn parameters(cursor: &mut Cursor<'_>, follows_gnu: bool) -> Result<(Names, Vec<Parameter>), ParseError> {
    let mut names = Names::default();
    let mut parameters = Vec::<Parameter>::new();
    loop {
        cursor.accept(b',');
        if cursor.at_end() {
            return Ok((names, parameters));
        }
        let start = cursor.at;
        let name = cursor.word();
        if name.is_empty() {
            return Err(cursor.expected("a parameter's name"));
        }
        if !names.insert(name.to_vec()) || parameters.last().is_some_and(|last| last.takes_rest) {
            return Err(cursor.error_from(start, "this parameter is named twice, or follows a :vararg one"));
        }
        let qualified = cursor.accept(b':');
        let required = qualified && cursor.accept_word("req");
        let takes_rest = qualified && cursor.accept_word("vararg");
        if qualified && !required && !takes_rest {
            return Err(cursor.expected("'req' or 'vararg'"));
        }
        let default =
            if cursor.accept(b'=') { plain_argument(cursor, follows_gnu, false) } else { Cow::default() };
        parameters.push(Parameter { default: default.into_owned(), required, takes_rest });
    }
}

impl<T: Target> Assembler<'_, '_, T> {
    pub fn define_macro(&mut self, cursor: &mut Cursor<'_>) -> Result {
        self.expansion.choices += 1;
        let start = cursor.at;
        let name = cursor.word();
        let parameters = match name {
            [] => Err(cursor.expected("a macro's name")),
            _ if self.macros.find(name).is_some() => {
                Err(cursor.error_from(start, "this macro is already defined; remove it with .purgem first"))
            }
            _ => parameters(cursor, self.parser.follows_gnu()),
        };
        // The body is taken even after a mistake, so that it is not run as statements.
        let body = self.body(true, cursor)?;
        self.take_skipped_markers(body.start, *cursor);
        let (names, parameters) = parameters?;
        let template =
            Template::new(cursor.text, body, names, &self.parser.origin, self.parser.follows_gnu());
        let definition =
            Macro { parameters, template, file: self.current_file(), last_call: Cell::new(None) };
        self.target.forget_statements();
        self.macros.initials |= initials(name);
        self.macros.defined.insert(name.to_ascii_lowercase(), Rc::new(definition));
        Ok(())
    }

    pub fn purge_macro(&mut self, cursor: &mut Cursor<'_>) -> Result {
        let start = cursor.at;
        let name = cursor.word().to_ascii_lowercase();
        match self.macros.defined.remove(&name) {
            Some(_) => Ok(()),
            None => Err(cursor.error_from(start, "there is no such macro").into()),
        }
    }

    pub fn exit_macro(&mut self) -> Result {
        if !self.parser.is_expanding() {
            return Err(self.parser.error_here("this .exitm is in no macro"));
        }
        self.flow = Flow::ExitMacro;
        Ok(())
    }

    pub fn call_macro(&mut self, definition: &Macro, cursor: &mut Cursor<'_>) -> Result {
        self.spend(0, definition.parameters.len() as u64)?;
        let template = &definition.template;
        let mut call = definition.last_call.take().unwrap_or_default();
        let start = cursor.at;
        let is_same = !self.macros.is_alternate && call.take_same(cursor);
        let arguments = if is_same { None } else { Some(self.bind(definition, cursor)?) };
        if !is_same {
            call.written.clear();
            if template.is_repeatable() && !self.macros.is_alternate {
                call.written.extend_from_slice(cursor.since(start));
                call.written.push(cursor.peek());
            }
        }
        let count = self.macros.calls;
        self.macros.calls += 1;
        self.nested(definition.file, Cause::Macro, |this| {
            match &arguments {
                Some(arguments) => this.expand_template(template, arguments, count, &mut call.expanded)?,
                None => this.spend(1, template.cost(call.expanded.text.len()))?,
            }
            this.run_stretches(&call.expanded.text, &mut call.expanded.stretches)
        })?;
        let is_kept = call.written.len() + call.expanded.text.len() <= KEPT_GROWTH * template.body_length();
        definition.last_call.set(is_kept.then_some(call));
        Ok(())
    }

    /// Takes one argument of a call or of `.irp`.
    pub fn argument<'t>(&mut self, cursor: &mut Cursor<'t>) -> Result<Cow<'t, [u8]>, ParseError> {
        let start = cursor.at;
        Ok(match self.macros.is_alternate.then(|| cursor.peek()) {
            Some(b'%') if cursor.accept(b'%') => {
                self.parser.constant(cursor, "an argument after '%'")?.to_string().into_bytes().into()
            }
            Some(b'<') => bracketed(cursor)?.into(),
            Some(b'"') => {
                llvm_argument(cursor);
                cursor.since(start).trim_ascii_end().into()
            }
            _ => plain_argument(cursor, self.parser.follows_gnu(), self.macros.is_alternate),
        })
    }

    /// `text` with the blanks that a macro or `.ifc` sees.
    pub fn as_passed<'t>(&self, text: &'t [u8]) -> Cow<'t, [u8]> {
        if self.parser.follows_gnu() { squeezed(text) } else { text.into() }
    }

    /// Takes a call's arguments, by position or as `name=value`, and gives one for each parameter.
    fn bind<'a, 't: 'a>(
        &mut self,
        definition: &'a Macro,
        cursor: &mut Cursor<'t>,
    ) -> Result<Arguments<'a>, ParseError> {
        let names = &definition.template.parameters;
        let parameters = &definition.parameters;
        let mut arguments: Arguments<'a> = SmallVec::from_elem(Cow::default(), parameters.len());
        let mut position = 0;
        cursor.skip_blanks();
        while !cursor.at_end() {
            let start = cursor.at;
            let takes_rest = parameters.get(position).is_some_and(|parameter| parameter.takes_rest);
            let named = if self.macros.is_alternate { None } else { keyword(names, takes_rest, cursor)? };
            let index = named.unwrap_or(position);
            if named.is_none() {
                position += 1;
            }
            let Some(parameter) = parameters.get(index) else {
                cursor.take_statement();
                let message = format!("too many arguments: the macro takes {}", parameters.len());
                return Err(cursor.error_from(start, message));
            };
            arguments[index] = if parameter.takes_rest {
                self.as_passed(cursor.take_statement())
            } else {
                self.argument(cursor)?
            };
            cursor.accept(b',');
        }
        for (index, argument) in arguments.iter_mut().enumerate().filter(|(_, given)| given.is_empty()) {
            if parameters[index].required {
                let message = format!("the macro needs a value for '{}'", escaped(&names[index]));
                return Err(cursor.error_since(cursor.at, message));
            }
            *argument = parameters[index].default[..].into();
        }
        Ok(arguments)
    }
}

/// Takes `name=` if that is next, and gives the parameter's place. Text for `:vararg` may start with anything.
fn keyword(names: &Names, takes_rest: bool, cursor: &mut Cursor<'_>) -> Result<Option<usize>, ParseError> {
    let start = cursor.at;
    let mut ahead = *cursor;
    let name = ahead.word();
    if name.is_empty() || ahead.peek_at(1) == b'=' || !ahead.accept(b'=') {
        return Ok(None);
    }
    if let Some(index) = names.get_index_of(name) {
        *cursor = ahead;
        return Ok(Some(index));
    }
    if takes_rest {
        return Ok(None);
    }
    let known = names.iter().filter_map(|name| str::from_utf8(name).ok());
    let hint = DidYouMean(closest(&escaped(name), known));
    Err(ParseError::new(start..start + name.len(), format!("the macro has no such parameter{hint}")))
}
