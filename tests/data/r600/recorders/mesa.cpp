// Gives Mesa's decoder a random word for every opcode that it knows, and writes what it found in this
// project's syntax: `cpu bytes text`, and for ALU instructions `; slots`.
#include <map>
#include <random>
#include <regex>

#include "r600_pipe.h"
#include "sb/sb_bc.h"

using namespace r600_sb;
using std::string;
using std::to_string;
typedef unsigned __int128 Word;

static std::mt19937_64 generator(600);
static sb_context context;
static const char CHANNELS[] = "XYZW01?_";

static string field(const char *name, long value, long usual = 0) {
  return value == usual ? "" : string(" ") + name + ":" + to_string(value);
}
static string reg(unsigned number) { return "T" + to_string(number); }
static string plus(bool relative) { return relative ? "+" : ""; }
static long signExtend(unsigned value, int bits) { return long(value ^ 1 << (bits - 1)) - (1 << (bits - 1)); }
static string swizzle(const unsigned *selectors, int count = 4) {
  string text = ".";
  for (int place = 0; place < count; place++) text += CHANNELS[selectors[place]];
  return text;
}
static string mask(unsigned bits) {
  string text;
  for (int place = 0; place < 4; place++) text += bits >> place & 1 ? string(1, CHANNELS[place]) : "";
  return " MASK:" + (text.empty() ? "_" : text);
}
static string renamed(string name) {
  static const std::map<string, string> NAMES = {
      {"MOVA_INT", "HW_MOVA_INT"}, {"ALU_EXT", "ALU_EXTENDED"}, {"WAVE_SYNC", "GLOBAL_WAVE_SYNC"},
      {"MEM_REDUCT", "MEM_REDUCTION"}, {"MEM_RAT_NOCACHE", "MEM_RAT_CACHELESS"},
      {"MEM_MEM_COMBINED", "MEM_EXPORT_COMBINED"}, {"MEM_RAT_COMBINED_NOCACHE", "MEM_RAT_COMBINED_CACHELESS"}};
  return NAMES.count(name) ? NAMES.at(name) : name;
}

static string source(const bc_alu_src &src) {
  unsigned sel = src.sel;
  string name = sel < 128   ? reg(sel)
                : sel < 192 ? "KC" + to_string(sel / 32 - 4) + "[" + to_string(sel % 32) + "]"
                : sel < 253 ? "?"
                : sel < 256 ? std::vector<string>{"literal", "PV", "PS"}[sel - 253]
                : !context.is_egcm() ? "C[" + to_string(sel - 256) + "]"
                : context.is_kcache_sel(sel) ? "KC" + to_string(sel / 32 - 6) + "[" + to_string(sel % 32) + "]"
                : sel >= ALU_SRC_PARAM_OFFSET ? "Param[" + to_string(sel - ALU_SRC_PARAM_OFFSET) + "]" : "?";
  string bar = src.abs ? "|" : "";
  return (src.neg ? "-" : "") + bar + name + "." + CHANNELS[src.chan] + bar + plus(src.rel);
}

static string alu(bc_decoder decoder, uint32_t *words) {
  bool isOp3 = words[1] >> 15 & 7;
  unsigned code = isOp3 ? words[1] >> 13 & 31 : words[1] >> (context.is_r600() ? 8 : 7) & 255;
  if (!(isOp3 ? context.isa->alu_op3_map : context.isa->alu_op2_map)[code]) return "";
  unsigned at = 0;
  bc_alu bc;
  decoder.decode_alu(at, bc);
  const alu_op_info *op = bc.op_ptr;
  // The decoder takes LDS operation 0 for the first row of its table, which is ADD.
  if (isOp3 && bc.op == 0) op = r600_isa_alu(LDS_OP2_LDS_ADD);
  string name = renamed(op->name), text = name + (bc.last ? " * " : " ");
  if (name == "LDS_IDX_OP") return "";
  bool isLds = op->flags & AF_LDS;
  // The decoder leaves two bits of an LDS offset in the signs too.
  if (isLds) bc.src[0].neg = bc.src[1].neg = 0;
  if (name.rfind("GROUP_", 0) == 0) {
    text = name + field("LAST", bc.last, 1) + field("SLOT", bc.dst_chan) + field("DST", bc.dst_gpr | bc.dst_rel << 7);
  } else if (!isLds) {
    text += reg(bc.dst_gpr) + "." + CHANNELS[bc.dst_chan] + plus(bc.dst_rel) + ",";
  } else if (name.find("_RET") != string::npos && name != "LDS_CMP_XCHG_RET") {
    text += "OQAP,";
  }
  for (int place = 0; place < op->src_count; place++) text += " " + source(bc.src[place]) + ",";
  if (text.find('?') != string::npos) return "";
  if (isLds) text += field("SLOT", bc.dst_chan) + field("OFFSET", bc.lds_idx_offset);
  if (!isOp3) text += field("MASKED", !bc.write_mask, name.rfind("GROUP_", 0) == 0);
  text += field("CLAMP", bc.clamp) + field("OMOD", bc.omod) + field("FOG_MERGE", bc.fog_merge) +
          field("UPDATE_EXEC_MASK", bc.update_exec_mask) + field("UPDATE_PRED", bc.update_pred) +
          field("PRED_SEL", bc.pred_sel) + field("INDEX", bc.index_mode) + field("BS", bc.bank_swizzle, -1);
  unsigned slots = context.alu_slots(op);
  return text + " ; " + (slots & AF_V ? "V" : "") + (slots & AF_S ? "S" : "");
}

static string controlFlow(bc_decoder decoder, uint32_t *words) {
  bool isAlu = words[1] >> 29 & 1;
  unsigned code = isAlu ? 0x80 + (words[1] >> 26 & 15) : context.is_egcm() ? words[1] >> 22 & 255 : words[1] >> 23 & 127;
  if (!context.isa->cf_map[code]) return "";
  unsigned at = 0;
  bc_cf bc = {};
  decoder.decode_cf(at, bc);
  unsigned flags = bc.op_ptr->flags;
  string name = code == 0 ? "NOP" : renamed(bc.op_ptr->name), text = name;
  auto kcache = [&](int set) {
    string lead = "KC" + to_string(set);
    return field((lead + "_BANK").c_str(), bc.kc[set].bank) + field((lead + "_MODE").c_str(), bc.kc[set].mode) +
           field((lead + "_LINE").c_str(), bc.kc[set].addr) + field((lead + "_INDEX").c_str(), bc.kc[set].index_mode);
  };
  // The decoder folds an extension into the instruction after it, whose barrier it reports.
  if (at == 4) return "ALU_EXTENDED" + kcache(0) + kcache(1) + kcache(2) + kcache(3) + " NO_BARRIER";
  if (flags & CF_ALU) {
    text += " " + to_string(bc.count) + ", @" + to_string(bc.addr) + kcache(0) + kcache(1) +
            field("ALT_CONST", bc.alt_const) + field("USES_WATERFALL", bc.uses_waterfall);
  } else if (flags & (CF_EXP | CF_MEM)) {
    string data = " " + reg(bc.rw_gpr) + (flags & CF_EXP ? swizzle(bc.sel) : "") + plus(bc.rw_rel);
    text += flags & CF_RAT ? " " + to_string(bc.rat_inst) + data + ", " + reg(bc.index_gpr) : data + " INDEX_GPR:" + reg(bc.index_gpr);
    if (flags & CF_MEM) text += field("SIZE", bc.array_size, -1) + mask(bc.comp_mask);
    text += field("TYPE", bc.type, -1) + field("BASE", bc.array_base) + field("ELEM_SIZE", bc.elem_size, -1) +
            field("BURST", bc.burst_count) + field("MARK", bc.mark) + field("RAT_ID", bc.rat_id) + field("RAT_INDEX", bc.rat_index_mode);
  } else {
    // The decoder reads the fields of a wave sync as an address.
    if (flags & CF_FETCH) text += " " + to_string(bc.count) + " @" + to_string(bc.addr);
    else if (flags & (CF_BRANCH | CF_LOOP) || name == "CALL") text += " @" + to_string(bc.addr) + field("COUNT", bc.count);
    else text += field("COUNT", bc.count) + (name == "GLOBAL_WAVE_SYNC" ? "" : field("ADDR", bc.addr));
    if (name == "JUMPTABLE") text += field("JUMPTABLE_SEL", bc.jumptable_sel);
    text += field("POP", bc.pop_count) + field("CF_CONST", bc.cf_const) + field("COND", bc.cond) + field("CALL_COUNT", bc.call_count);
  }
  return text + field("EOP", bc.end_of_program) + field("VPM", bc.valid_pixel_mode) + field("WQM", bc.whole_quad_mode) +
         field("NO_BARRIER", !bc.barrier);
}

static string fetch(bc_decoder decoder, uint32_t *words) {
  unsigned code = words[0] & 31, memoryOp = words[0] >> 8 & 7, hardware = context.isa->hw_class;
  bool isGds = code == 2 && context.is_egcm() && (memoryOp == 4 || memoryOp == 5);
  if (code == 2 ? !isGds && (context.is_r600() || (memoryOp | 2) != 2) : !context.isa->fetch_map[code]) return "";
  unsigned at = 0;
  bc_fetch bc = {};
  decoder.decode_fetch(at, bc);
  if (isGds && memoryOp == 4) {
    // The decoder counts rows from the first GDS one, which goes wrong at the gaps between codes.
    int row = FETCH_OP_GDS_ADD;
    while (row < FETCH_OP_TF_WRITE && unsigned(r600_isa_fetch(row)->opcode[hardware] >> 8 & 255) != (words[1] >> 9 & 63)) row++;
    uint32_t plain[4] = {words[0], words[1] & ~(63u << 9), words[2], 0};
    if (row == FETCH_OP_TF_WRITE) return "";
    bc = {};
    bc_decoder(context, plain, 4).decode_fetch(at = 0, bc);
    bc.set_op(row);
  }
  unsigned flags = bc.op_ptr->flags;
  string name = bc.op_ptr->name, dst = reg(bc.dst_gpr) + swizzle(bc.dst_sel) + plus(bc.dst_rel);
  if (flags & FF_GDS) {
    return name + " " + dst + ", " + reg(bc.src_gpr) + swizzle(bc.src_sel, 3) + field("SRC_REL", 2 * bc.src_rel_global) +
           field("DST_REL", 2 * bc.dst_rel_global) + " SRC2_GPR:" + reg(bc.src2_gpr) + field("UAV_ID", bc.uav_id) +
           field("UAV_INDEX", bc.uav_index_mode) + field("ALLOC_CONSUME", bc.alloc_consume) + field("BCAST_FIRST_REQ", bc.bcast_first_req);
  }
  string common = field("WQM", bc.fetch_whole_quad) + field("ALT_CONST", bc.alt_const);
  if (flags & FF_VTX) {
    if (name == "SEMFETCH") dst = "S" + to_string(bc.semantic_id) + swizzle(bc.dst_sel);
    string text = name + " " + dst + ", " + reg(bc.src_gpr) + swizzle(bc.src_sel, 1) + plus(bc.src_rel);
    if (!(flags & FF_MEM)) text += ", " + to_string(bc.offset[0]) + ", #" + to_string(bc.resource_id);
    return text + common + " FORMAT:(" + to_string(bc.data_format) + ")" + field("NUM_FORMAT", bc.num_format_all) +
           field("SIGNED", bc.format_comp_all) + field("SRF_MODE", bc.srf_mode_all) + field("ENDIAN", bc.endian_swap) +
           field("TYPE", bc.fetch_type) + field("USE_CONST_FIELDS", bc.use_const_fields) + field("MEGA", bc.mega_fetch) +
           field("MEGA_COUNT", bc.mega_fetch_count) + field("NO_STRIDE", bc.const_buf_no_stride) +
           field("RESOURCE_INDEX", bc.resource_index_mode) + field("STRUCTURED", bc.structured_read) + field("LDS_REQ", bc.lds_req) +
           field("COALESCED", bc.coalesced_read) + field("SRC_SEL_Y", bc.src_sel[1]) + field("BASE", bc.array_base) +
           field("SIZE", bc.array_size) + field("ELEM_SIZE", bc.elem_size) + field("BURST", bc.burst_count) +
           field("INDEXED", bc.indexed) + field("UNCACHED", bc.uncached);
  }
  string text = "TEX_" + name + " " + dst + ", " + reg(bc.src_gpr) + swizzle(bc.src_sel) + plus(bc.src_rel) + " CT:";
  for (unsigned type : bc.coord_type) text += type ? "N" : "U";
  // The decoder gives R700 the layout of Evergreen by mistake.
  if (context.is_egcm()) text += field("INST_MOD", bc.inst_mod) + field("RESOURCE_INDEX", bc.resource_index_mode) + field("SAMPLER_INDEX", bc.sampler_index_mode);
  return text + common + field("RID", bc.resource_id) + field("SID", bc.sampler_id) + field("BC_FRAC_MODE", bc.bc_frac_mode) +
         field("LOD_BIAS", signExtend(bc.lod_bias, 7)) + field("OFFSET_X", signExtend(bc.offset[0], 5)) +
         field("OFFSET_Y", signExtend(bc.offset[1], 5)) + field("OFFSET_Z", signExtend(bc.offset[2], 5));
}

// Records a word for the opcode whose bits under `fixed` are `bits`, without the bits that Mesa ignores.
static void record(const char *cpu, string (*describe)(bc_decoder, uint32_t *), Word fixed, Word bits) {
  int size = describe == fetch ? 16 : 8;
  auto text = [&](Word word) {
    // An empty ALU clause follows a control-flow word, for an extension to extend.
    if (size == 8) word |= Word(8) << 122;
    return describe(bc_decoder(context, (uint32_t *)&word, 4), (uint32_t *)&word);
  };
  for (int attempt = 0; attempt < 40; attempt++) {
    Word word = ((size == 16 ? Word(generator()) << 64 : 0) | generator()) & ~fixed | bits;
    string found = text(word);
    if (found.empty()) continue;
    // Twice, as clearing one bit of a field can make another one needless.
    for (int bit = 0; bit < 16 * size; bit++)
      if (Word fewer = word & ~(Word(1) << bit % (8 * size)); text(fewer) == found) word = fewer;
    printf("%s ", cpu);
    for (int byte = 0; byte < size; byte++) printf("%02x", unsigned(word >> 8 * byte) & 255);
    printf(" %s\n", std::regex_replace(found, std::regex(" +"), " ").c_str());
    return;
  }
}

int main() {
  const char *CPUS[] = {"r600", "rv770", "cypress", "cayman"};
  for (int level = 0; level < 4; level++) {
    r600_context driver = {{R600 + level}};
    r600_isa_init(&driver, context.isa = new r600_isa());
    context.hw_class = sb_hw_class(HW_CLASS_R600 + level);
    int op2 = level == 0 ? 40 : 39, cf = level < 2 ? 55 : 54;
    auto each = [&](auto describe, int at, int width, Word fixed, Word bits, unsigned first = 0) {
      for (Word code = first; code < Word(1) << width; code++)
        record(CPUS[level], describe, fixed | ((Word(1) << width) - 1) << at, bits | code << at);
    };
    each(alu, op2, 47 - op2, Word(7) << 47, 0);
    for (Word code = 4; code < 32; code++)
      if (level < 2 || code != 0x11) record(CPUS[level], alu, Word(31) << 45, code << 45);
    if (level >= 2) each(alu, 53, 6, Word(31) << 45, Word(0x11) << 45);
    each(controlFlow, cf, 61 - cf, Word(1) << 61, 0);
    each(controlFlow, 58, 4, 0, 0, 8);
    record(CPUS[level], fetch, 31, 0);
    record(CPUS[level], fetch, 31, 1);
    each(fetch, 0, 5, 0, 0, 3);
    for (Word memoryOp : {0, 2, 5}) record(CPUS[level], fetch, 0x71f, 2 | memoryOp << 8);
    each(fetch, 41, 6, 0x71f, 0x402);
  }
}
