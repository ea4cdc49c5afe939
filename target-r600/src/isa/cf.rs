//! Control-flow instructions, with exports and memory writes.
//!
//! The columns in brackets are the code, or the codes before and from Evergreen, and the generations.
//! Of rows that share a code, the first that fits decodes.

use mc_core::InstFlags;

use super::form::{CM, EG, Generations, NEW, OLD, R7};
use super::{Row, table};

const ALL: Generations = OLD | NEW;

#[rustfmt::skip]
table! { 2;
    PAD                        pad                        PAD          on    (0x00, ALL).known();
    CF_END                     cf_end                     END          new   [0, 0, 0, 0x20].text("CF_END").known().returns().barrier();
    CF_NOP                     cf_nop                     PLAIN        on    (0x00, ALL);

    // Clauses
    CF_ALU                     cf_alu                     ALUS         on    (0x08, ALL).known();
    CF_ALU_PUSH_BEFORE         cf_alu_push_before         ALUS         on    (0x09, ALL).known();
    CF_ALU_POP_AFTER           cf_alu_pop_after           ALUS         on    (0x0a, ALL).known();
    CF_ALU_POP2_AFTER          cf_alu_pop2_after          ALUS         on    (0x0b, ALL);
    CF_ALU_EXTENDED            cf_alu_extended            ALU_EXTENDED on    (0x0c, NEW);
    CF_ALU_CONTINUE            cf_alu_continue            ALUS         on    (0x0d, OLD | EG).known();
    CF_ALU_BREAK               cf_alu_break               ALUS         on    (0x0e, OLD | EG).known();
    CF_ALU_VALID_PIXEL_MODE    cf_alu_valid_pixel_mode    ALUS         on    (0x0e, CM);
    CF_ALU_ELSE_AFTER          cf_alu_else_after          ALUS         on    (0x0f, ALL).known();
    CF_TEX                     cf_tex                     FETCHES      on    (0x01, ALL).known();
    CF_VTX                     cf_vtx                     FETCHES      on    (0x02, OLD | EG).known();
    CF_VTX_TC                  cf_vtx_tc                  FETCHES      on    (0x03, OLD);
    CF_GDS                     cf_gds                     FETCHES      on    (0x03, NEW);
    CF_TEX_ACK                 cf_tex_ack                 FETCHES      on    (0x1b, R7 | NEW);
    CF_VTX_ACK                 cf_vtx_ack                 FETCHES      on    (0x1c, R7 | EG);
    CF_VTX_TC_ACK              cf_vtx_tc_ack              FETCHES      on    (0x1d, R7);

    // Loops
    CF_LOOP_START              cf_loop_start              LOOP         on    (0x04, ALL).branches();
    CF_LOOP_START_DX10         cf_loop_start_dx10         LOOP         on    (0x06, ALL).branches().known();
    CF_LOOP_START_NO_AL        cf_loop_start_no_al        LOOP         on    (0x07, ALL).branches();
    CF_LOOP_END                cf_loop_end                LOOP         on    (0x05, ALL).branches().llvm("END_LOOP");
    CF_LOOP_CONTINUE           cf_loop_continue           LOOP         on    (0x08, ALL).branches().llvm("CONTINUE");
    CF_LOOP_BREAK              cf_loop_break              LOOP         on    (0x09, ALL).branches().known();

    // Branches
    CF_JUMP                    cf_jump                    JUMP         on    (0x0a, ALL).branches().known();
    CF_PUSH                    cf_push                    JUMP         on    (0x0b, ALL).branches().known();
    CF_PUSH_ELSE               cf_push_else               LOOP         on    (0x0c, OLD).branches().known();
    CF_ELSE                    cf_else                    JUMP         on    (0x0d, ALL).branches().known();
    CF_POP                     cf_pop                     JUMP         on    (0x0e, ALL).branches().known();
    CF_POP_JUMP                cf_pop_jump                JUMP         on    (0x0f, OLD).branches();
    CF_POP_PUSH                cf_pop_push                JUMP         on    (0x10, OLD).branches();
    CF_POP_PUSH_ELSE           cf_pop_push_else           JUMP         on    (0x11, OLD).branches();
    CF_PUSH_WQM                cf_push_wqm                JUMP         on    (0x22, CM).branches();
    CF_POP_WQM                 cf_pop_wqm                 JUMP         on    (0x23, CM).branches();
    CF_ELSE_WQM                cf_else_wqm                JUMP         on    (0x24, CM).branches();
    CF_JUMP_ANY                cf_jump_any                JUMP         on    (0x25, CM).branches();
    CF_JUMPTABLE               cf_jumptable               TABLE        on    (0x1d, NEW).branches().flags(InstFlags::INDIRECT_BRANCH);

    // Subroutines
    CF_CALL                    cf_call                    LOOP         on    (0x12, ALL).calls();
    CF_CALL_FS                 cf_call_fs                 PLAIN        on    (0x13, ALL).calls().known();
    CF_RET                     cf_ret                     PLAIN        on    (0x14, ALL).returns();

    // Geometry, synchronisation and the wavefront's state
    CF_EMIT_VERTEX             cf_emit_vertex             PLAIN        on    (0x15, ALL).effects();
    CF_EMIT_CUT_VERTEX         cf_emit_cut_vertex         PLAIN        on    (0x16, ALL).effects();
    CF_CUT_VERTEX              cf_cut_vertex              PLAIN        on    (0x17, ALL).effects();
    CF_KILL                    cf_kill                    PLAIN        on    (0x18, ALL).effects();
    CF_END_PROGRAM             cf_end_program             PLAIN        on    (0x19, ALL).effects();
    CF_WAIT_ACK                cf_wait_ack                PLAIN        on    (0x1a, R7 | NEW).effects();
    CF_GLOBAL_WAVE_SYNC        cf_global_wave_sync        WAVE_SYNC    on    (0x1e, NEW).effects().convergent();
    CF_HALT                    cf_halt                    PLAIN        on    (0x1f, NEW).effects();
    CF_LDS_DEALLOC             cf_lds_dealloc             PLAIN        on    (0x21, CM).effects();
    CF_REACTIVATE              cf_reactivate              PLAIN        on    (0x26, CM).effects();
    CF_REACTIVATE_WQM          cf_reactivate_wqm          PLAIN        on    (0x27, CM).effects();
    CF_INTERRUPT               cf_interrupt               PLAIN        on    (0x28, CM).effects();
    CF_INTERRUPT_AND_SLEEP     cf_interrupt_and_sleep     PLAIN        on    (0x29, CM).effects();
    CF_SET_PRIORITY            cf_set_priority            PLAIN        on    (0x2a, CM).effects();

    // Exports
    EXPORT                     export                     EXPORT       split (0x27, 0x53, ALL).effects().inserted().known();
    EXPORT_DONE                export_done                EXPORT       split (0x28, 0x54, ALL).effects().inserted().confused("EXPORT");
    EXPORT_DONE_END            export_done_end            EXPORT       on    (0x5e, CM).effects();

    // Stream output. R600 and R700 have one stream, and call its buffers MEM_STREAM0 to MEM_STREAM3.
    MEM_STREAM0_BUF0           mem_stream0_buf0           WRITE        split (0x20, 0x40, ALL).stores().confused("EXPORT");
    MEM_STREAM0_BUF1           mem_stream0_buf1           WRITE        split (0x21, 0x41, ALL).stores().confused("EXPORT");
    MEM_STREAM0_BUF2           mem_stream0_buf2           WRITE        split (0x22, 0x42, ALL).stores().confused("EXPORT");
    MEM_STREAM0_BUF3           mem_stream0_buf3           WRITE        split (0x23, 0x43, ALL).stores().confused("EXPORT");
    MEM_STREAM1_BUF0           mem_stream1_buf0           WRITE        on    (0x44, NEW).stores();
    MEM_STREAM1_BUF1           mem_stream1_buf1           WRITE        on    (0x45, NEW).stores();
    MEM_STREAM1_BUF2           mem_stream1_buf2           WRITE        on    (0x46, NEW).stores();
    MEM_STREAM1_BUF3           mem_stream1_buf3           WRITE        on    (0x47, NEW).stores();
    MEM_STREAM2_BUF0           mem_stream2_buf0           WRITE        on    (0x48, NEW).stores();
    MEM_STREAM2_BUF1           mem_stream2_buf1           WRITE        on    (0x49, NEW).stores();
    MEM_STREAM2_BUF2           mem_stream2_buf2           WRITE        on    (0x4a, NEW).stores();
    MEM_STREAM2_BUF3           mem_stream2_buf3           WRITE        on    (0x4b, NEW).stores();
    MEM_STREAM3_BUF0           mem_stream3_buf0           WRITE        on    (0x4c, NEW).stores();
    MEM_STREAM3_BUF1           mem_stream3_buf1           WRITE        on    (0x4d, NEW).stores();
    MEM_STREAM3_BUF2           mem_stream3_buf2           WRITE        on    (0x4e, NEW).stores();
    MEM_STREAM3_BUF3           mem_stream3_buf3           WRITE        on    (0x4f, NEW).stores();

    // Other memory writes
    MEM_SCRATCH                mem_scratch                WRITE        split (0x24, 0x50, ALL).stores();
    MEM_REDUCTION              mem_reduction              WRITE        on    (0x25, OLD).stores();
    MEM_RING                   mem_ring                   WRITE        split (0x26, 0x52, ALL).stores();
    MEM_RING1                  mem_ring1                  WRITE        on    (0x58, NEW).stores();
    MEM_RING2                  mem_ring2                  WRITE        on    (0x59, NEW).stores();
    MEM_RING3                  mem_ring3                  WRITE        on    (0x5a, NEW).stores();
    MEM_EXPORT                 mem_export                 WRITE        split (0x3a, 0x55, R7 | NEW).stores();
    MEM_EXPORT_COMBINED        mem_export_combined        WRITE        on    (0x5b, NEW).stores();
    MEM_RAT                    mem_rat                    RAT          on    (0x56, NEW).loads().stores().inserted().known();
    MEM_RAT_CACHELESS          mem_rat_cacheless          RAT          on    (0x57, NEW).loads().stores().inserted().known();
    MEM_RAT_COMBINED_CACHELESS mem_rat_combined_cacheless RAT          on    (0x5c, NEW).loads().stores();
    MEM_RAT_COMBINED           mem_rat_combined           RAT          on    (0x5d, CM).loads().stores();
}
