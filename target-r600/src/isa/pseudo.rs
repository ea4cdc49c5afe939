//! Pseudo-instructions, with the flags that LLVM gives them.

use mc_core::InstFlags;

use super::{Row, table};

#[rustfmt::skip]
table! { 4;
    // Structured control flow
    IF_LOGICALNZ_i32       if_logicalnz_i32       TEST           pseudo ().ends_block().llvm("IF_LOGICALNZ");
    IF_LOGICALNZ_f32       if_logicalnz_f32       TEST           pseudo ().ends_block().confused("IF_LOGICALNZ");
    IF_LOGICALZ_i32        if_logicalz_i32        TEST           pseudo ().ends_block().llvm("IF_LOGICALZ");
    IF_LOGICALZ_f32        if_logicalz_f32        TEST           pseudo ().ends_block().confused("IF_LOGICALZ");
    BREAK_LOGICALNZ_i32    break_logicalnz_i32    TEST           pseudo ().ends_block().llvm("BREAK_LOGICALNZ");
    BREAK_LOGICALNZ_f32    break_logicalnz_f32    TEST           pseudo ().ends_block().confused("BREAK_LOGICALNZ");
    BREAK_LOGICALZ_i32     break_logicalz_i32     TEST           pseudo ().ends_block().llvm("BREAK_LOGICALZ");
    BREAK_LOGICALZ_f32     break_logicalz_f32     TEST           pseudo ().ends_block().confused("BREAK_LOGICALZ");
    CONTINUE_LOGICALNZ_i32 continue_logicalnz_i32 TEST           pseudo ().ends_block().llvm("CONTINUE_LOGICALNZ");
    CONTINUE_LOGICALNZ_f32 continue_logicalnz_f32 TEST           pseudo ().ends_block().confused("CONTINUE_LOGICALNZ");
    CONTINUE_LOGICALZ_i32  continue_logicalz_i32  TEST           pseudo ().ends_block().llvm("CONTINUE_LOGICALZ");
    CONTINUE_LOGICALZ_f32  continue_logicalz_f32  TEST           pseudo ().ends_block().confused("CONTINUE_LOGICALZ");
    IF_PREDICATE_SET       if_predicate_set       ON_PREDICATE   pseudo ();
    ELSE                   else_                  BARE           pseudo ().ends_block();
    ENDIF                  endif                  BARE           pseudo ().ends_block();
    WHILELOOP              whileloop              BARE           pseudo ().ends_block().llvm("WHILE");
    BREAK                  break_                 BARE           pseudo ().ends_block();
    CONTINUE               continue_              BARE           pseudo ().ends_block();
    ENDLOOP                endloop                BARE           pseudo ().ends_block();
    RETURN                 return_                BARE           pseudo ().returns().inserted().flags(InstFlags::VARIADIC);
    END                    end                    BARE           pseudo ().ends_block();
    ENDMAIN                endmain                BARE           pseudo ().ends_block();

    // Left from AMD's intermediate language. LLVM neither makes these nor gives them a meaning.
    IFC_i32                ifc_i32                TEST2          pseudo ().ends_block().llvm("IFC");
    IFC_f32                ifc_f32                TEST2          pseudo ().ends_block().confused("IFC");
    BREAKC_i32             breakc_i32             TEST2          pseudo ().ends_block().llvm("BREAKC");
    BREAKC_f32             breakc_f32             TEST2          pseudo ().ends_block().confused("BREAKC");
    CONTINUEC_i32          continuec_i32          TEST2          pseudo ().ends_block().llvm("CONTINUEC");
    CONTINUEC_f32          continuec_f32          TEST2          pseudo ().ends_block().confused("CONTINUEC");
    DEFAULT                default                BARE           pseudo ().ends_block();
    ENDSWITCH              endswitch              BARE           pseudo ().ends_block();
    FUNC                   func                   BARE           pseudo ().ends_block();
    ENDFUNC                endfunc                BARE           pseudo ().ends_block();
    RETDYN                 retdyn                 BARE           pseudo ().ends_block().llvm("RET_DYN");

    // Branches between blocks
    BRANCH                 branch                 GOTO           pseudo ().branches().barrier().inserted();
    BRANCH_COND_i32        branch_cond_i32        GOTO_IF        pseudo ().branches().barrier().inserted();
    BRANCH_COND_f32        branch_cond_f32        GOTO_IF        pseudo ().branches().barrier().inserted();
    JUMP                   jump                   GOTO           pseudo ().branches().barrier().effects().flags(InstFlags::PREDICABLE);
    JUMP_COND              jump_cond              GOTO_PREDICATE pseudo ().branches().effects();
    PRED_X                 pred_x                 SET_PREDICATE  pseudo ().effects();

    // What the custom inserter rewrites
    MASK_WRITE             mask_write             TEST           pseudo ().inserted().effects();
    FABS_R600              fabs_r600              UNARY          pseudo ().inserted().llvm("FABS");
    FNEG_R600              fneg_r600              UNARY          pseudo ().inserted().llvm("FNEG");
    MOV_IMM_I32            mov_imm_i32            IMM_I32        pseudo ().inserted();
    MOV_IMM_F32            mov_imm_f32            IMM_F32        pseudo ().inserted();
    MOV_IMM_GLOBAL_ADDR    mov_imm_global_addr    IMM_ADDRESS    pseudo ().inserted();
    CONST_COPY             const_copy             UNARY          pseudo ().inserted().flags(InstFlags::CHEAP_AS_A_MOVE);
    TXD                    txd                    GRADIENTS      pseudo ().inserted().effects();
    TXD_SHADOW             txd_shadow             GRADIENTS      pseudo ().inserted().effects();

    // What lowering expands
    DUMMY_CHAIN            dummy_chain            BARE           pseudo ();
    DOT_4                  dot_4                  DOT            pseudo ().flags(InstFlags::PREDICABLE);
    CUBE_r600_pseudo       cube_r600_pseudo       CUBE           pseudo ();
    CUBE_eg_pseudo         cube_eg_pseudo         CUBE           pseudo ();
    R600_EXTRACT_ELT_V2    r600_extract_elt_v2    EXTRACT        pseudo ();
    R600_EXTRACT_ELT_V4    r600_extract_elt_v4    EXTRACT        pseudo ();
    R600_INSERT_ELT_V2     r600_insert_elt_v2     INSERT         pseudo ();
    R600_INSERT_ELT_V4     r600_insert_elt_v4     INSERT         pseudo ();
    R600_RegisterLoad      r600_register_load     REGISTER_LOAD  pseudo ().loads().llvm("RegisterLoad");
    R600_RegisterStore     r600_register_store    REGISTER_STORE pseudo ().stores().llvm("RegisterStore");
}
