// Assembly that needs no working register becomes services and volatile accesses. The rest stops the run if reached.

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>

#include <functional>

#include "sim/engine/source/compiler/conventions.hpp"
#include "sim/engine/source/compiler/parse/ir/dialect.hpp"
#include "sim/engine/source/compiler/parse/source/assembly_text.hpp"

namespace boardless::compiler {
namespace {

/// Translates one asm statement. Nothing is emitted unless all of it is understood.
class Translator {
public:
    Translator(llvm::CallBase& call, const Device& device)
        : call_(call),
          assembly_(*llvm::cast<llvm::InlineAsm>(call.getCalledOperand())),
          device_(device),
          builder_(&call) {}

    /// The instruction that is not understood, or nothing.
    std::optional<std::string> run() {
        std::vector<AssemblyStatement> statements = read_assembly(assembly_.getAsmString());
        std::erase_if(statements, [](const AssemblyStatement& statement) { return !statement.label.empty(); });
        for (const AssemblyStatement& statement : statements) {
            if (!plan(statement)) {
                return statement.mnemonic;
            }
        }
        if (!call_.getType()->isVoidTy() && !statements.empty()) {
            return statements.front().mnemonic;  // Its result would be in a working register.
        }
        if (repeat_count_ != nullptr) {
            // The next statement holds the instruction to repeat. It adds its own cycle.
            plan_delay(1);
        }
        for (const Step& step : steps_) {
            step();
        }
        return std::nullopt;
    }

private:
    using Step = std::function<void()>;

    bool plan(const AssemblyStatement& statement) {
        const auto [name, suffix] = llvm::StringRef(statement.mnemonic).split('.');
        const std::vector<std::string>& operands = statement.operands;
        if (repeat_count_ != nullptr) {
            return (name == "nop" || name == "nopr") && plan_delay(2);
        }
        if (operands.empty()) {
            return name == "nop" || name == "nopr" ? plan_service("nop")
                   : name == "clrwdt"              ? plan_service("clear_watchdog")
                                                   : name == "reset" && plan_service("reset");
        }
        if (operands.size() == 1 && name == "clr") {
            return plan_clear(operands[0], suffix == "b");
        }
        if (operands.size() == 1) {
            llvm::Value* value = number(operands[0]);
            if (value != nullptr && name == "repeat") {
                repeat_count_ = value;
                return true;
            }
            return value != nullptr && (name == "disi" || name == "pwrsav") &&
                   plan_service(name == "disi" ? "disi" : "power_save", value);
        }
        return operands.size() == 2 && (name == "bset" || name == "bclr" || name == "btg") &&
               plan_bit_change(name.str(), operands[0], operands[1]);
    }

    bool plan_service(const char* name, llvm::Value* argument = nullptr) {
        steps_.emplace_back([=, this] {
            if (argument == nullptr) {
                call_service(builder_, name);
            } else {
                call_service(builder_, name, {builder_.CreateZExtOrTrunc(argument, builder_.getInt16Ty())});
            }
        });
        return true;
    }

    /// REPEAT #n takes a cycle, and its NOP runs n + 1 times.
    bool plan_delay(unsigned more_cycles) {
        steps_.emplace_back([this, more_cycles, count = std::exchange(repeat_count_, nullptr)] {
            llvm::Value* wide = builder_.CreateZExtOrTrunc(count, builder_.getInt32Ty());
            call_service(
                builder_, "delay",
                {builder_.CreateAdd(builder_.CreateAnd(wide, kLongestRepeat), builder_.getInt32(more_cycles))});
        });
        return true;
    }

    bool plan_clear(const std::string& target, bool is_byte) {
        llvm::Value* place = address(target);
        steps_.emplace_back([=, this] { builder_.CreateStore(builder_.getIntN(is_byte ? 8 : 16, 0), place, true); });
        return place != nullptr;
    }

    bool plan_bit_change(const std::string& operation, const std::string& target, const std::string& bit_text) {
        llvm::Value* place = address(target);
        const auto* bit = llvm::dyn_cast_or_null<llvm::ConstantInt>(number(bit_text));
        if (place == nullptr || bit == nullptr || bit->getZExtValue() > 15) {
            return false;
        }
        const bool is_word = bit->getZExtValue() > 7 || place->getPointerAlignment(layout()) >= 2;
        const std::uint64_t mask = 1U << bit->getZExtValue();
        steps_.emplace_back([=, this] {
            llvm::Value* old = builder_.CreateLoad(builder_.getIntNTy(is_word ? 16 : 8), place, true);
            llvm::Value* changed = operation == "bset"   ? builder_.CreateOr(old, mask)
                                   : operation == "bclr" ? builder_.CreateAnd(old, mask ^ (is_word ? 0xFFFF : 0xFF))
                                                         : builder_.CreateXor(old, mask);
            builder_.CreateStore(changed, place, true);
        });
        return true;
    }

    /// The C expression behind "$0" or "#$0".
    llvm::Value* argument(llvm::StringRef operand) const {
        unsigned index = 0;
        operand = operand.ltrim('#');
        return operand.consume_front("$") && llvm::to_integer(operand, index) && index < call_.arg_size()
                   ? call_.getArgOperand(index)
                   : nullptr;
    }

    llvm::Value* number(llvm::StringRef operand) {
        if (llvm::Value* value = argument(operand)) {
            return value->getType()->isIntegerTy() ? value : nullptr;
        }
        const auto value = evaluate_literal(operand);
        return value ? builder_.getInt16(static_cast<std::uint16_t>(*value)) : nullptr;
    }

    /// A register or global by name, a number, or a memory operand; the first two may have an offset.
    llvm::Value* address(llvm::StringRef operand) {
        if (llvm::Value* value = argument(operand)) {
            return value->getType()->isPointerTy() ? value : nullptr;
        }
        if (const auto fixed = evaluate_literal(operand)) {
            return builder_.CreateIntToPtr(builder_.getInt16(static_cast<std::uint16_t>(*fixed)), builder_.getPtrTy());
        }
        const auto [name, offset_text] = operand.split('+');
        const auto offset = offset_text.empty() ? 0 : evaluate_literal(offset_text);
        llvm::Value* base = symbol(name.trim());
        if (base == nullptr || !offset) {
            return nullptr;
        }
        return builder_.CreateConstGEP1_32(builder_.getInt8Ty(), base, static_cast<unsigned>(*offset));
    }

    /// The assembler knows registers with and without the underscore that it puts before C names.
    llvm::Value* symbol(llvm::StringRef name) {
        llvm::Module& unit = *call_.getModule();
        const bool is_c_name = name.consume_front("_");
        if (const RegisterInfo* info = device_.find_register(name.str())) {
            const bool is_byte = info->address % 2 != 0;
            return unit.getOrInsertGlobal(name, builder_.getIntNTy(is_byte ? 8 : 16));
        }
        return is_c_name ? unit.getGlobalVariable(name, true) : nullptr;
    }

    const llvm::DataLayout& layout() const { return call_.getModule()->getDataLayout(); }

    llvm::CallBase& call_;
    const llvm::InlineAsm& assembly_;
    const Device& device_;
    llvm::IRBuilder<> builder_;
    std::vector<Step> steps_;
    llvm::Value* repeat_count_ = nullptr;
};

void replace_statement(llvm::CallBase& call, const Device& device, Messages& warnings) {
    llvm::IRBuilder<> builder(&call);
    if (const auto unknown = Translator(call, device).run()) {
        const std::string problem = fmt::format("inline assembly with '{}' is not supported", *unknown);
        warnings.push_back(warning_at(place_of(call), problem + "; the run stops if it gets here"));
        call_unsupported(builder, problem + "; write this part in C, or " + kBinaryRemedy);
    }
    if (!call.getType()->isVoidTy()) {
        // An empty template with a "+r" operand only hides a value from the optimiser.
        const bool passes_through = call.arg_size() == 1 && call.getArgOperand(0)->getType() == call.getType();
        call.replaceAllUsesWith(passes_through ? call.getArgOperand(0) : llvm::Constant::getNullValue(call.getType()));
    }
    if (auto* jump = llvm::dyn_cast<llvm::CallBrInst>(&call)) {
        builder.CreateBr(jump->getDefaultDest());
    }
    call.eraseFromParent();
}

void drop_file_assembly(llvm::Module& unit, AssemblySymbols& symbols, Messages& warnings) {
    if (unit.getModuleInlineAsm().empty()) {
        return;
    }
    const SourcePlace file{unit.getSourceFileName()};
    warnings.push_back(warning_at(file, "assembly outside a function is not supported, and is left out"));
    for (const auto& symbol : assembly_symbols(unit.getModuleInlineAsm())) {
        symbols.emplace(symbol.first, AssemblySymbol{file});
    }
    unit.setModuleInlineAsm("");
}

}  // namespace

void replace_assembly(llvm::Module& unit, const Device& device, AssemblySymbols& symbols, Messages& warnings) {
    drop_file_assembly(unit, symbols, warnings);
    for (llvm::Function& function : unit) {
        for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
            if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction); call != nullptr && call->isInlineAsm()) {
                replace_statement(*call, device, warnings);
            }
        }
    }
}

bool define_as_assembly(llvm::Function& function, const std::string& routine, const Device& device) {
    // Its result would be in a working register.
    if (llvm::any_of(function.users(),
                     [](const llvm::User* user) { return !llvm::isa<llvm::CallBase>(user) || !user->use_empty(); })) {
        return false;
    }
    llvm::IRBuilder<> builder(llvm::BasicBlock::Create(function.getContext(), "", &function));
    llvm::CallInst* call = builder.CreateCall(
        llvm::InlineAsm::get(llvm::FunctionType::get(builder.getVoidTy(), false), routine, "", true));
    llvm::Type* result = function.getReturnType();
    result->isVoidTy() ? builder.CreateRetVoid() : builder.CreateRet(llvm::Constant::getNullValue(result));
    if (Translator(*call, device).run()) {
        function.deleteBody();
        return false;
    }
    call->eraseFromParent();
    function.setLinkage(llvm::GlobalValue::InternalLinkage);
    function.setSubprogram(nullptr);
    function.addFnAttr(llvm::Attribute::NoInline);
    return true;
}

}  // namespace boardless::compiler
