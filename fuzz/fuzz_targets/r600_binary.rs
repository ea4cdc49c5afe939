//! R600 code. The last byte picks the CPU. Each instruction survives bytes and text, and each program its
//! encoding.
#![no_main]

use mc_core::{CodeBuf, Context, Encoder, InstParser, InstPrinter, PrintContext};
use mc_fuzz::{R600_CPUS, pick, query};
use target_r600::{Content, Outline, Program, Subtarget};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((cpu, code)) = pick(&R600_CPUS, data) else { return };
    let target = Subtarget::default().with_cpu(cpu).unwrap();
    let walked = Outline::new(&target, code).walk(|piece| {
        let Content::Inst(inst) = piece.content else { return Ok(()) };
        query(&target, inst);
        let text = target.text(inst, &PrintContext::default()).unwrap();
        for inst in [inst, &target.parse(&text, &mut Context::new()).unwrap()] {
            let mut again = CodeBuf::new();
            target.encode(inst, &mut again)?;
            assert_eq!(again.bytes, piece.bytes, "{text}");
        }
        Ok::<(), mc_core::EncodeError>(())
    });
    walked.unwrap();

    let encoded = |program: &Program| {
        let mut code = CodeBuf::new();
        program.encode(&target, &mut code).map(|()| code.bytes)
    };
    if let Ok(Ok(bytes)) = Program::decode(&target, code).as_ref().map(encoded) {
        _ = Program::decode(&target, &bytes);
    }
});
