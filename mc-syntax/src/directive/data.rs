//! Directives that add bytes: values, strings, gaps and files.

use std::io::{Read, Seek, SeekFrom};

use mc_core::{Endian, Operand};
use mc_object::backend::Backend;

use crate::cursor::{Cursor, NAME};
use crate::literal::float_bits;
use crate::statement::Assembler;
use crate::target::{Result, Target};

impl<T: Target> Assembler<'_, '_, T> {
    /// Runs `item` for each entry of a list that may be empty. Errors in layout then point at the entry.
    #[inline(always)]
    fn list(
        &mut self,
        natural_alignment: u8,
        cursor: &mut Cursor<'_>,
        mut item: impl FnMut(&mut Self, &mut Cursor<'_>) -> Result,
    ) -> Result {
        self.target.before_data(natural_alignment.into(), &mut self.parser)?;
        let mut more = !cursor.at_end();
        while more {
            self.parser.start_at(cursor.at);
            item(self, cursor)?;
            if self.parser.is_expanding() {
                self.parser.out.check_bookkeeping()?;
            }
            more = cursor.accept(b',');
        }
        Ok(())
    }

    /// Adds `value`, as many times as a following `:count` says.
    #[inline(always)]
    fn repeated(&mut self, value: Operand, size: u8, cursor: &mut Cursor<'_>) -> Result {
        if !cursor.accept(b':') {
            return Ok(self.parser.out.value(value, size)?);
        }
        self.copies(value, size, cursor)
    }

    #[cold]
    fn copies(&mut self, value: Operand, size: u8, cursor: &mut Cursor<'_>) -> Result {
        let count = self.parser.constant_in(cursor, "the count", 0..=i64::MAX)?;
        if let Some(number) = self.parser.out.constant(value) {
            return Ok(self.parser.out.fill(count, size, number)?);
        }
        self.spend(count as u64, 0)?;
        for _ in 0..count {
            self.parser.out.value(value, size)?;
            self.parser.out.check_bookkeeping()?;
        }
        Ok(())
    }

    pub fn values(&mut self, size: u8, natural_alignment: u8, cursor: &mut Cursor<'_>) -> Result {
        self.list(natural_alignment, cursor, |this, cursor| {
            if cursor.peek() == b'"' && size == 1 {
                return Err(cursor.expected("a number; for text, use .ascii").into());
            }
            if size <= 8 {
                let value = this.parser.expression(cursor)?;
                return this.repeated(value, size, cursor);
            }
            let value = match cursor.signed_wide_integer() {
                Some(value) => value,
                None => i128::from(this.parser.constant(cursor, "a 16-byte value")?) as u128,
            };
            let is_big = this.parser.out.backend().format().endian == Endian::Big;
            Ok(this.parser.out.bytes(&if is_big { value.to_be_bytes() } else { value.to_le_bytes() })?)
        })
    }

    pub fn floats(&mut self, size: u8, natural_alignment: u8, cursor: &mut Cursor<'_>) -> Result {
        self.list(natural_alignment, cursor, |this, cursor| {
            let bits = float_bits(cursor, size)?;
            this.repeated(Operand::Imm(bits as i64), size, cursor)
        })
    }

    pub fn strings(&mut self, size: u8, terminated: bool, cursor: &mut Cursor<'_>) -> Result {
        self.list(1, cursor, |this, cursor| {
            this.scratch.clear();
            cursor.string_into(&mut this.scratch)?;
            while cursor.peek() == b'"' {
                cursor.string_into(&mut this.scratch)?;
            }
            if terminated {
                this.scratch.push(0);
            }
            Ok(match size {
                1 => this.parser.out.bytes(&this.scratch),
                _ => this.scratch.iter().try_for_each(|&byte| this.parser.out.value(i64::from(byte), size)),
            }?)
        })
    }

    pub fn leb128(&mut self, signed: bool, cursor: &mut Cursor<'_>) -> Result {
        self.list(1, cursor, |this, cursor| {
            let mut ahead = *cursor;
            if may_be_wide(*cursor)
                && this.parser.follows_gnu()
                && let Some(wide) = ahead.signed_wide_integer()
                && (ahead.at_end() || ahead.peek() == b',')
            {
                let is_negative = matches!(cursor.peek(), b'-' | b'~') && (wide as i128) < 0;
                if signed || !is_negative {
                    *cursor = ahead;
                    return Ok(this.parser.out.bytes(&wide_leb128(wide, signed, is_negative))?);
                }
            }
            let value = this.parser.expression(cursor)?;
            Ok(if signed { this.parser.out.sleb128(value) } else { this.parser.out.uleb128(value) }?)
        })
    }

    /// Takes `, value` if it is there and not empty.
    fn optional(&mut self, cursor: &mut Cursor<'_>, what: &str, min: i64, max: i64) -> Result<Option<i64>> {
        let is_given = cursor.accept(b',') && cursor.peek() != b',' && !cursor.at_end();
        Ok(is_given.then(|| self.parser.constant_in(cursor, what, min..=max)).transpose()?)
    }

    fn fill_value(&mut self, cursor: &mut Cursor<'_>) -> Result<Option<i64>> {
        self.optional(cursor, "the fill value", i64::MIN, i64::MAX)
    }

    pub fn space(&mut self, size: u8, cursor: &mut Cursor<'_>) -> Result {
        self.target.before_data(1, &mut self.parser)?;
        let count = self.parser.expression(cursor)?;
        let value = self.fill_value(cursor)?;
        Ok(self.parser.out.fill(count, size, value.unwrap_or(0))?)
    }

    pub fn float_space(&mut self, size: u8, cursor: &mut Cursor<'_>) -> Result {
        self.target.before_data(1, &mut self.parser)?;
        let count = self.parser.expression(cursor)?;
        let bits = if cursor.accept(b',') { float_bits(cursor, size)? } else { 0 };
        Ok(self.parser.out.fill(count, size, bits as i64)?)
    }

    pub fn fill(&mut self, cursor: &mut Cursor<'_>) -> Result {
        self.target.before_data(1, &mut self.parser)?;
        let count = self.parser.expression(cursor)?;
        // To GNU as, a size that is left empty is 0.
        let default_size = i64::from(cursor.peek() != b',' || !self.parser.follows_gnu());
        let size = self.optional(cursor, "the size", 0, 8)?.unwrap_or(default_size) as u8;
        let start = cursor.at;
        let mut value = self.fill_value(cursor)?.unwrap_or(0);
        if size > 4 {
            // Both GNU as and llvm-mc write four bytes of the value and then zeros, in either byte order.
            if !(i32::MIN.into()..=u32::MAX.into()).contains(&value) {
                return Err(cursor
                    .error_from(start, ".fill takes only a 4-byte value; use .rept with .8byte")
                    .into());
            }
            let is_big = self.parser.out.backend().format().endian == Endian::Big;
            value = i64::from(value as u32) << if is_big { 8 * (size - 4) } else { 0 };
        }
        if size == 0 { Ok(()) } else { Ok(self.parser.out.fill(count, size, value)?) }
    }

    pub fn align(&mut self, log2: bool, fill_size: u8, cursor: &mut Cursor<'_>) -> Result {
        self.target.before_data(1, &mut self.parser)?;
        let most = if log2 { 31 } else { 1 << 31 };
        let amount =
            if cursor.at_end() { 0 } else { self.parser.constant_in(cursor, "the alignment", 0..=most)? };
        let fill = self.fill_value(cursor)?.map(|value| (fill_size, value));
        let max_skip =
            self.optional(cursor, "the most bytes to skip", 0, i64::MAX)?.filter(|skip| *skip != 0);
        let alignment = if log2 { 1 << amount } else { amount.max(1) as u64 };
        Ok(self.parser.out.align_with(alignment, fill, max_skip.map(|skip| skip as u64))?)
    }

    pub fn nops(&mut self, exact: bool, cursor: &mut Cursor<'_>) -> Result {
        let start = cursor.at;
        let size = if exact || !cursor.at_end() {
            self.parser.constant_in(cursor, "the size", 0..=i64::MAX)?
        } else {
            1
        };
        cursor.require_end()?;
        self.parser.out.make_room(size as u64)?;
        self.debug_line()?;
        let mut left = if exact { size } else { size.max(1) };
        let mut is_paid = false;
        while left > 0 {
            let before = self.parser.out.place();
            let mut nop = Self::cursor(b"nop");
            self.target.instruction(nop.word(), &mut self.parser, &mut nop)?;
            let length = self.parser.out.bytes_since(before);
            let length = length.filter(|&length| length > 0 && (length <= left || !exact));
            let length =
                length.ok_or_else(|| cursor.error_from(start, "no-ops do not add up to this size"))?;
            // The first one shows how many there will be, so that too many are refused at once.
            if !std::mem::replace(&mut is_paid, true) {
                self.spend((left as u64).div_ceil(length as u64), 0)?;
            }
            left -= length;
        }
        // The last one must not leave for a delay slot.
        if exact { self.target.before_aside(&mut self.parser) } else { Ok(()) }
    }

    pub fn org(&mut self, cursor: &mut Cursor<'_>) -> Result {
        if let Some(here) = self.parser.absolute {
            return self.reserve(super::Directive::Org, here, cursor).map(drop);
        }
        self.target.before_data(1, &mut self.parser)?;
        let target = self.parser.expression(cursor)?;
        let fill = self.optional(cursor, "the fill value", -128, 255)?;
        Ok(self.parser.out.org(target, fill.unwrap_or(0) as u8)?)
    }

    pub fn incbin(&mut self, cursor: &mut Cursor<'_>) -> Result {
        self.target.before_data(1, &mut self.parser)?;
        let start = cursor.at;
        let (path, size) = self.find_file(cursor)?;
        let skip = self.optional(cursor, "the offset in the file", 0, size as i64)?.unwrap_or(0) as u64;
        let count = self
            .optional(cursor, "the length", 0, (size - skip) as i64)?
            .map_or(size - skip, |count| count as u64);
        self.parser.out.make_room(count)?;
        let mut bytes = Vec::new();
        let read = std::fs::File::open(path).and_then(|mut file| {
            file.seek(SeekFrom::Start(skip))?;
            file.take(count).read_to_end(&mut bytes)
        });
        read.map_err(|error| cursor.error_from(start, format!("cannot read this file: {error}")))?;
        Ok(self.parser.out.bytes(&bytes)?)
    }
}

/// Whether the number at `cursor` has digits enough to reach the 64th bit.
#[inline]
fn may_be_wide(mut cursor: Cursor<'_>) -> bool {
    if matches!(cursor.peek(), b'-' | b'~' | b'+') {
        cursor.at += 1;
        cursor.skip_blanks();
    }
    cursor.peek().is_ascii_digit() && NAME.has(cursor.peek_at(3)) && cursor.take(&NAME).len() >= 16
}

/// The LEB128 form of a number that has these low 128 bits.
fn wide_leb128(mut bits: u128, signed: bool, is_negative: bool) -> Vec<u8> {
    let sign = if is_negative { u128::MAX } else { 0 };
    let mut bytes = Vec::new();
    loop {
        let low = bits as u8 & 0x7f;
        bits = bits >> 7 | sign << 121;
        let shows_sign = !signed || (low & 0x40 != 0) == is_negative;
        if bits == sign && shows_sign {
            bytes.push(low);
            return bytes;
        }
        bytes.push(low | 0x80);
    }
}
