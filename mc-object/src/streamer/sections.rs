//! Creating sections and switching between them.

use mc_core::SymbolId;

use super::Streamer;
use crate::backend::{Backend, STACK_NOTE};
use crate::error::Result;
use crate::fragment::Chunk;
use crate::unit::{SectionKey, SectionState};
use crate::{ErrorKind, Section, SectionFlags, SectionId};

impl<B: Backend> Streamer<B> {
    /// Switches to a section, which is created if it is new. One that exists keeps its description.
    pub fn section(&mut self, section: Section) -> Result<SectionId> {
        if !section.alignment.is_power_of_two() || section.name.contains('\0') {
            return Err(self.error(
                ErrorKind::Misuse,
                "a section needs a power-of-two alignment and a name without NUL",
            ));
        }
        for symbol in [section.group, section.linked_to].into_iter().flatten() {
            self.unit.note_owner(symbol);
        }
        let id =
            self.find_section(&section).map(|(id, _)| id).unwrap_or_else(|| self.create_section(section));
        self.switch_to(id, 0).map(|()| id)
    }

    /// Switches to a subsection. A section is its subsections in order of their numbers.
    pub fn switch_to(&mut self, section: SectionId, subsection: u32) -> Result {
        let Some((_, state)) = self.unit.sections.get_index_mut(section.0) else {
            return Err(self.error(ErrorKind::Misuse, "the section belongs to another streamer"));
        };
        let chunks = &mut self.unit.chunks;
        let is_stored = state.is_stored();
        self.chunk = *state.chunks.entry(subsection).or_insert_with(|| {
            chunks.push(Chunk::new(section, subsection, is_stored, None));
            chunks.len() - 1
        });
        if self.writes_text() {
            let spec = self.current_section().clone();
            self.echo_with(|context, out| spec.print(context, out));
            if subsection != 0 {
                self.echo(format_args!(".subsection\t{subsection}"));
            }
        } else {
            self.settle_views();
        }
        Ok(())
    }

    /// The section and subsection that statements go to.
    pub fn position(&self) -> (SectionId, u32) {
        let chunk = &self.unit.chunks[self.chunk];
        (chunk.section, chunk.subsection)
    }

    /// The offset in the current section, if it is known before layout.
    pub fn offset(&self) -> Option<u64> {
        self.unit.distance(self.unit.start_of(self.position().0), self.here()).map(|offset| offset as u64)
    }

    /// The description of the section that statements go to.
    #[inline]
    pub fn current_section(&self) -> &Section {
        &self.unit.section(self.unit.chunks[self.chunk].section).spec
    }

    pub(crate) fn find_section(&self, section: &Section) -> Option<(SectionId, &Section)> {
        self.unit
            .sections
            .get_full(&SectionKey::<&str>::of(section, self.backend.follows_gnu()))
            .map(|(index, _, state)| (SectionId(index), &state.spec))
    }

    /// Puts the current section into the group that `signature` names, as `.attach_to_group` does.
    pub fn attach_to_group(&mut self, signature: SymbolId) -> Result {
        let (id, _) = self.position();
        let mut spec = self.current_section().clone();
        if spec.group.replace(signature).is_some() {
            return Err(self.error(ErrorKind::Misuse, "this section is in a group already"));
        }
        spec.flags |= SectionFlags::GROUP;
        let key = SectionKey::of(&spec, self.backend.follows_gnu());
        if self.unit.sections.replace_index(id.0, key).is_err() {
            return Err(self.error(ErrorKind::Misuse, "the group has a section of this name already"));
        }
        self.unit.note_owner(signature);
        self.unit.sections[id.0].spec = spec;
        self.echo_values(".attach_to_group", &[signature.into()], "");
        Ok(())
    }

    /// Says whether the program needs an executable stack. It does if any call or the source says so.
    pub fn mark_stack(&mut self, is_executable: bool) -> Result {
        let (current, subsection) = self.position();
        let note = self.silently(|this| this.section(Section::new(STACK_NOTE)))?;
        if is_executable {
            self.unit.sections[note.0].spec.flags |= SectionFlags::EXECUTE;
        }
        self.switch_to(note, 0)?;
        self.switch_to(current, subsection)
    }

    #[inline]
    pub(crate) fn raise_alignment(&mut self, alignment: u64) {
        let spec = &mut self.unit.sections[self.unit.chunks[self.chunk].section.0].spec;
        spec.alignment = spec.alignment.max(alignment);
    }

    pub(crate) fn aside(&mut self, section: Section, stream: impl FnOnce(&mut Self) -> Result) -> Result {
        let chunk = self.chunk;
        let result = self.silently(|this| this.section(section).and_then(|_| stream(this)));
        self.chunk = chunk;
        result
    }

    /// Adds a string to `.comment`, as `.ident` does.
    pub fn ident(&mut self, text: &[u8]) -> Result {
        self.echo_with(|_, out| {
            out.push_str(".ident\t");
            out.push_quoted(text);
        });
        let flags = SectionFlags::MERGE | SectionFlags::STRINGS;
        self.aside(Section { flags, entry_size: 1, ..Section::new(".comment") }, |this| {
            let lead: &[u8] = if this.here().offset == 0 { b"\0" } else { b"" };
            this.bytes(&[lead, text, b"\0"].concat())
        })
    }

    /// Pads the sections that the target wants padded at their ends.
    pub(super) fn close_sections(&mut self) -> Result {
        for index in 0..self.unit.sections.len() {
            let state = &self.unit.sections[index];
            if let Some(closing) = self.backend.closing(&state.spec)
                && let Some(&last) = state.chunks.values().last()
            {
                self.chunk = last;
                self.raise_alignment(closing.alignment);
                self.align(closing.size_multiple)?;
            }
        }
        Ok(())
    }

    /// Gives the current section, which is still empty, its `address`. Its labels are then numbers, in an object too.
    ///
    /// Bare bytes start at the lowest such address. If their base is not 0, the first section that is placed moves
    /// there, and the others move with it. An executable has a layout of its own.
    pub fn place_section(&mut self, address: u64) -> Result {
        let id = self.current().section;
        if self.here() != self.unit.start_of(id) || self.unit.section(id).chunks.len() != 1 {
            return Err(self.error(ErrorKind::Misuse, "a section's address must come before its contents"));
        }
        if self.unit.is_executable {
            return Ok(());
        }
        let to_base = self.unit.base.filter(|base| *base != 0).map_or(0, |base| base.wrapping_sub(address));
        let address = address.wrapping_add(*self.unit.displacement.get_or_insert(to_base));
        let section = &mut self.unit.sections[id.0];
        section.origin = Some(address);
        section.address = address;
        self.unit.chunks[section.chunks[&0]].skew = address;
        Ok(())
    }

    pub(super) fn create_section(&mut self, mut spec: Section) -> SectionId {
        let id = SectionId(self.unit.sections.len());
        // `Section::new` knows no target's names.
        if spec.flags.is_empty()
            && let Some(convention) = B::SECTIONS.iter().find(|own| own.names.contains(&spec.name))
        {
            spec.flags = convention.flags;
            spec.kind = convention.kind;
        }
        if spec.kind.is_pointer_array() {
            spec.entry_size = if self.backend.format().is_64 { 8 } else { 4 };
        }
        self.backend.adjust_section(&mut spec);
        spec.flags.set(SectionFlags::GROUP, spec.group.is_some());
        if spec.linked_to.is_some() {
            spec.flags |= SectionFlags::LINK_ORDER;
        }
        // Only `.text` starts at the base. Any other section starts at a multiple of its alignment.
        let address = self.unit.base.filter(|_| id.0 == 0).unwrap_or(0);
        let chunks = [(0, self.unit.chunks.len())].into();
        let state = SectionState { spec, site: self.site, chunks, origin: None, address, size: 0 };
        self.unit.chunks.push(Chunk::new(id, 0, state.is_stored(), Some(address)));
        self.unit.sections.insert(SectionKey::of(&state.spec, self.backend.follows_gnu()), state);
        id
    }
}
