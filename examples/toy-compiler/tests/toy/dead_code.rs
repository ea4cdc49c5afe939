//! The one pass, on all four targets.

use mc_object::{Annotations, Output};
use toy_compiler::backend::{hsail, mips, ptx, r600};
use toy_compiler::dead_code::{self, Convention};

use crate::parse;

/// The text of a kernel on each target.
fn texts(body: &str) -> [String; 4] {
    let program = parse(&format!("kernel k(a: [f32], n: i32) {{ {body} }} fn main() {{}}"));
    let text = Output::Text(Annotations::empty());
    [
        String::from_utf8(mips::compile(&program, text).unwrap()).unwrap(),
        target_nvptx::print(&ptx::compile(&program).unwrap()).unwrap(),
        String::from_utf8(r600::compile(&program, text).unwrap()).unwrap(),
        target_hsail::print(&hsail::compile(&program).unwrap()).unwrap(),
    ]
}

#[test]
fn only_what_reaches_a_store_is_kept() {
    let fused = ["maddf.s", "fma.rn.f32", "FMA", "fma_f32"];
    let has_it =
        |body: String| std::array::from_fn::<_, 4, _>(|target| texts(&body)[target].contains(fused[target]));
    let start = "let x = fma(a[0], a[1], a[2]);";
    assert_eq!(has_it(format!("{start} if n {{ a[0] = x; }}")), [true; 4]);
    assert_eq!(has_it(format!("{start} x = 2.0; a[0] = x;")), [false; 4]);
    // The product's only reader is dead too, and in another block.
    assert_eq!(has_it(format!("{start} if n {{ let y = x * x; }}")), [false; 4]);
}

#[test]
fn a_guarded_write_keeps_the_earlier_one() {
    let kept = |guard: &str| {
        let mut module = target_nvptx::parse(&format!(
            ".version 7.0 .target sm_75 .address_size 64 .entry k() {{ .reg .b32 %r; .reg .b64 %a; .reg .pred %p;
             mov.b32 %r, 1; {guard} mov.b32 %r, 2; st.b32 [%a], %r; }}"
        ))
        .unwrap();
        let gpu = module.header.subtarget.clone();
        dead_code::remove(
            &gpu,
            module.functions_mut().next().unwrap().body.as_mut().unwrap(),
            Convention::default(),
        );
        module.instructions().count()
    };
    assert_eq!((kept(""), kept("@%p")), (2, 3));
}
