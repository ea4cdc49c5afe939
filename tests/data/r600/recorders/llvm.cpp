// Prints and encodes each of LLVM's real R600 opcodes with random operands: `cpu bytes text`.
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCCodeEmitter.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCInst.h>
#include <llvm/MC/MCInstPrinter.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/MCTargetOptions.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/Format.h>

#include <random>
#include <regex>

using namespace llvm;
extern "C" void LLVMInitializeAMDGPUTargetInfo(), LLVMInitializeAMDGPUTargetMC();

static std::mt19937 generator(600);
static unsigned below(unsigned count) { return generator() % count; }
static bool matches(StringRef name, const char *pattern) { return std::regex_search(name.str(), std::regex(pattern)); }

static bool cpuHas(StringRef cpu, StringRef name) {
  bool old = cpu.starts_with("r");
  if (matches(name, "^(FETCH|ALU)_CLAUSE$|^INTERP_(PAIR|VEC)")) return false;
  if (matches(name, "_r[67]00|R600")) return old;
  if (matches(name, "_cm|_CM|STORE_DWORD")) return cpu == "cayman";
  if (matches(name, "^CF_(END|VC)_EG|^VTX_READ.*_eg|^RAT.*_eg|^RECIP_UINT_eg")) return cpu == "cypress";
  if (matches(name, "^CF_ALU_(BREAK|CONTINUE)")) return cpu != "cayman";
  if (name == "MOVA_INT_eg") return true;
  return !old || !matches(name, "_eg|EG|^LDS|^RAT|^INTERP|^FLT(16|32)|^FFB|^BCNT|^(ADDC|SUBB)|BARRIER|LDPTR");
}

// The number for operand `index`. Those that the text leaves out get the values that it is read with.
static int64_t number(StringRef cpu, StringRef name, unsigned index, unsigned count) {
  bool old = cpu.starts_with("r");
  auto selector = [] { return std::array{0, 1, 2, 3, 4, 5, 7}[below(7)]; };
  if (name == "LITERALS") return int32_t(generator() >> below(32));
  if (name.ends_with("ExportSwz")) return index == 7 ? (old ? 39 : 83) : index >= 3 && index <= 6 ? selector() : 0;
  if (name.ends_with("ExportBuf")) return std::array{0, 0, 0, 4095, 15, old ? 0x20 : 0x40, 0}[index];
  if (name.starts_with("TEX_VTX")) return index == 2 ? below(65536) : 0;
  if (name.starts_with("VTX_READ")) return below(index == 2 ? 65536 : 256);
  if (name.starts_with("TEX_")) {
    if (index >= 6 && index <= 8) return 0;
    return index <= 12 ? selector() : below(index == 13 ? 256 : index == 14 ? 32 : 2);
  }
  if (name.starts_with("RAT_STORE_TYPED")) return index == 2 ? below(16) : name.ends_with("eg") && below(2);
  if (name.starts_with("CF_ALU")) return std::array{below(1 << 22), below(16), below(16), 1 + below(2), 1 + below(2), below(256), below(256), below(128), 1u}[index];
  if (matches(name, "^CF_|LOOP|^POP_")) return below(index == 0 ? 1 << 24 : 8);
  if (name.starts_with("LDS") && index == count - 1) return 0;
  if (matches(name, "^INTERP_(XY|ZW)") && index == count - 1) return 5;
  if (index == count - 1 && count > 8) return below(6);
  // The output modifier of an instruction with one source, or with two.
  return below((count == 14 && index == 2) || (count == 21 && index == 4) ? 4 : 2);
}

int main() {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTargetMC();
  Triple triple("r600");
  std::string error;
  const Target &target = *TargetRegistry::lookupTarget(triple, error);
  const MCRegisterInfo &registers = *target.createMCRegInfo(triple);
  const MCAsmInfo &syntax = *target.createMCAsmInfo(registers, triple, MCTargetOptions());
  const MCInstrInfo &opcodes = *target.createMCInstrInfo();
  MCInstPrinter &printer = *target.createMCInstPrinter(triple, 0, syntax, opcodes, registers);

  for (StringRef cpu : {"r600", "rv770", "cypress", "cayman"}) {
    const MCSubtargetInfo &subtarget = *target.createMCSubtargetInfo(triple, cpu, "");
    MCContext context(triple, &syntax, &registers, &subtarget);
    MCCodeEmitter &emitter = *target.createMCCodeEmitter(opcodes, context);
    for (unsigned opcode = 0; opcode < opcodes.getNumOpcodes(); opcode++) {
      const MCInstrDesc &desc = opcodes.get(opcode);
      StringRef name = opcodes.getName(opcode);
      if (desc.isPseudo() || !cpuHas(cpu, name)) continue;
      MCInst inst;
      inst.setOpcode(opcode);
      for (unsigned index = 0; index < desc.getNumOperands(); index++) {
        int regClass = desc.operands()[index].RegClass;
        if (regClass < 0) {
          inst.addOperand(MCOperand::createImm(number(cpu, name, index, desc.getNumOperands())));
          continue;
        }
        const MCRegisterClass &choices = registers.getRegClass(regClass);
        bool isSource = index >= desc.getNumDefs() && choices.getNumRegs() > 512;
        const char *wanted = !isSource ? "^(T\\d|PRED_SEL)" : std::array{"^T\\d", "^KC", "^(ZERO|HALF|ONE|PV_X|ALU_LITERAL)"}[below(3)];
        MCRegister reg;
        do reg = choices.getRegister(below(choices.getNumRegs()));
        while (!matches(registers.getName(reg), wanted));
        inst.addOperand(MCOperand::createReg(reg));
      }
      std::string text;
      raw_string_ostream stream(text);
      printer.printInst(&inst, 0, "", subtarget, stream);
      SmallVector<char> bytes;
      SmallVector<MCFixup> fixups;
      emitter.encodeInstruction(inst, bytes, fixups, subtarget);
      outs() << cpu << ' ';
      for (char byte : bytes) outs() << format_hex_no_prefix(uint8_t(byte), 2);
      outs() << ' ' << StringRef(text).trim() << '\n';
    }
  }
}
