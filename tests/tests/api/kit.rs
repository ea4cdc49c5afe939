//! The parts of the kit that neither MIPS nor RV32IM shows.

use mc_core::kit::{DecodeTable, Field, Packer, Registers, Row, Table};
use mc_core::{
    Arch, Context, Decoder, Endian, Features, InstFlags, InstParser, InstPrinter, MCInst, MCInstrDesc,
    Opcode, PrintContext,
};

const ARCH: Arch = Arch::named("kit");
const WIDE: Features = Features::single(0);
const R: Registers = Registers::new(ARCH, 0, "r", 16, &["a", "b", "c", "d"]);
static TABLE: Table = Table::new(ARCH, Endian::Big, ROWS, &[&R]);

mod fields {
    use mc_core::Reg;
    use mc_core::kit::{Choices, Field, Omit, RESERVED, Value};

    mc_core::fields! {
        odd: Reg = Field::register("odd", &super::R, 8).among(&Choices { values: &[1, 3], wanted: "b or d" });
        byte: Value = Field::signed("byte", 0, 8).either_sign();
        step: Value = Field::unsigned("step", 10, 2).among(&Choices { values: &[0, 4, RESERVED, 1], wanted: "0, 1 or 4" }).omit(Omit::Always);
        bank: Value = Field::unsigned("bank", 0, 4).needs(super::WIDE);
    }
}

mc_core::rows! {
    Row = Row::plain, in ARCH, from 0;
    PUT  put  "put"  (odd, byte, step) 0x1000_0000 InstFlags::empty();
    BANK bank "bank" (bank)            0x2000_0000 InstFlags::empty();
}

#[test]
fn choices_optional_operands_and_features() {
    let language = mc_syntax::table::Language::new(&TABLE, NoRelocations);
    let parse = |text| language.parse(text, &mut Context::new()).map_err(|error| error.to_string());
    let text = |table: &Table, word: u32| {
        let (_, inst) = table.decode_all(&word.to_be_bytes()).next()?;
        table.text(&inst.ok()?, &PrintContext::default()).ok()
    };
    assert_eq!(parse("put d, 0xff"), Ok(build::put(R.reg(3), -1, 0)));
    assert_eq!(TABLE.encode_word(&parse("put b, 2, 1").unwrap()), Ok(0x1000_0c02));
    assert_eq!(parse("put a, 0"), Err("expected b or d".into()));
    assert_eq!(text(&TABLE, 0x1000_01ff).unwrap(), "put\td, -1");
    assert_eq!(text(&TABLE, 0x1000_0402).unwrap(), "put\tb, 2, 4");
    assert_eq!(text(&TABLE, 0x1000_0802), None);

    let wide = Table::new(ARCH, Endian::Big, &ROWS[..END], &[&R]).with_features(WIDE);
    assert_eq!(wide.encode_word(&build::bank(3)), Ok(0x2000_0003));
    assert_eq!(text(&wide, 0x2000_0003).unwrap(), "bank\t3");
    assert!(TABLE.encode_word(&build::bank(3)).is_err());
    assert_eq!(text(&TABLE, 0x2000_0003), None);
}

struct NoRelocations;

impl mc_object::backend::Backend for NoRelocations {
    fn format(&self) -> mc_object::backend::Format {
        mc_object::backend::Format::elf32(0, Endian::Big)
    }

    fn encode(&mut self, inst: &MCInst, out: &mut mc_core::CodeBuf) -> Result<(), mc_core::EncodeError> {
        mc_core::Encoder::encode(&TABLE, inst, out)
    }
}

/// A row with fields anywhere, whose fixed bits are mostly 0, so that rows overlap.
fn random_row(rng: &mut fastrand::Rng) -> Row {
    let mut fields = Vec::new();
    let mut shift = rng.u8(..8);
    while shift < 32 && fields.len() < 5 {
        let width = rng.u8(1..=12).min(32 - shift);
        let number = if rng.bool() { Field::signed } else { Field::unsigned };
        fields.push(number("", shift, width).scale(rng.u8(..3)).plus(rng.i8(-1..=1)));
        shift += width + rng.u8(..12);
    }
    let bits = rng.u32(..) & rng.u32(..) & rng.u32(..);
    let bits = fields.iter().fold(bits, |bits, field: &Field| bits & !field.mask());
    Row::plain(MCInstrDesc::new(""), "", fields.leak(), bits, InstFlags::empty())
}

#[test]
fn the_short_cuts_of_any_table_agree_with_a_search_of_its_rows() {
    let mut rng = fastrand::Rng::with_seed(14);
    for count in [1, 2, 5, 20, 60] {
        let rows = (0..count).map(|_| random_row(&mut rng)).collect::<Vec<_>>().leak();
        let numbered = || (0..).map(|index| Opcode::new(ARCH, index)).zip(&*rows);
        let table = DecodeTable::new(numbered(), Features::NONE);
        for _ in 0..2000 {
            let near = rows[rng.usize(..count)];
            let word = (near.bits | rng.u32(..) & rng.u32(..) & !near.mask) ^ 1 << rng.u32(..32);
            let first = numbered().find(|(_, row)| word & row.mask == row.bits);
            let mut inst = MCInst::default();
            assert_eq!(table.decode(word, &mut inst), first.is_some(), "{word:#x}");
            let Some((opcode, row)) = first else { continue };
            let operands = row.fields.iter().map(|field| field.extract(word).unwrap());
            assert_eq!(inst, operands.fold(MCInst::new(opcode), MCInst::with), "{word:#x}");
            let packed = Packer::of(row).pack(&inst, Features::NONE, || true);
            assert_eq!(packed, (row.fields.len() <= 4).then_some(word));
        }
    }
}
