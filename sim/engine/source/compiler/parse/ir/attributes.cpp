// XC16's attributes arrive as the annotations that clang/tokens.cpp makes of them.

#include <llvm/IR/Constants.h>

#include "sim/engine/source/compiler/conventions.hpp"
#include "sim/engine/source/compiler/parse/ir/dialect.hpp"

namespace boardless::compiler {
namespace {

constexpr llvm::StringLiteral kConfigSectionPrefix = ".config.";

struct Annotations {
    std::string words;  ///< Such as "interrupt no_auto_psv " or "space dma ".
    std::optional<std::uint64_t> address;

    bool has(llvm::StringRef word) const { return llvm::StringRef(words).contains(word); }
};

const llvm::Constant* initializer_of(const llvm::Value* value) {
    const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(value);
    return global != nullptr ? global->getInitializer() : nullptr;
}

std::map<llvm::Value*, Annotations> take_annotations(llvm::Module& unit) {
    enum Field : unsigned { kObject = 0, kText = 1, kArguments = 4 };
    std::map<llvm::Value*, Annotations> found;
    llvm::GlobalVariable* table = unit.getGlobalVariable("llvm.global.annotations");
    if (table == nullptr) {
        return found;
    }
    for (const llvm::Use& row : table->getInitializer()->operands()) {
        const auto* entry = llvm::cast<llvm::ConstantStruct>(row);
        const auto* text = llvm::dyn_cast<llvm::ConstantDataArray>(initializer_of(entry->getOperand(kText)));
        if (text == nullptr || !text->isCString()) {
            continue;
        }
        Annotations& annotations = found[entry->getOperand(kObject)];
        annotations.words += text->getAsCString().str() + ' ';
        if (const llvm::Constant* arguments = initializer_of(entry->getOperand(kArguments))) {
            if (const auto* address = llvm::dyn_cast<llvm::ConstantInt>(arguments->getAggregateElement(0U))) {
                annotations.address = address->getZExtValue();
            }
        }
    }
    table->eraseFromParent();
    return found;
}

void mark_function(llvm::Function& function, const Annotations& annotations) {
    if (annotations.has("interrupt")) {
        function.addFnAttr(kHandlerAttribute);
        if (!annotations.has("no_auto_psv")) {
            function.addFnAttr(kAutoPsvAttribute);
        }
    }
    if (annotations.has("shadow")) {
        function.addFnAttr(kShadowAttribute);
    }
}

void place_variable(llvm::GlobalVariable& variable, const Annotations& annotations) {
    // A common symbol can be neither constant nor in a section.
    if (variable.hasCommonLinkage()) {
        variable.setLinkage(llvm::GlobalValue::WeakAnyLinkage);
    }
    if (annotations.has("space prog")) {
        variable.setSection(kProgramSection);
    } else if (annotations.has("space eedata")) {
        variable.setSection(kEepromSection);
        variable.setConstant(false);
        variable.setExternallyInitialized(true);  // Table writes change it behind the optimiser's back.
    } else if (annotations.has("psv")) {
        variable.setConstant(true);
    } else if (annotations.address && !variable.isConstant()) {
        variable.setSection(kFixedSectionPrefix.str() + std::to_string(*annotations.address));
    } else if (annotations.has("space dma")) {
        variable.setSection(kDmaSection);
    } else if (annotations.has("space ymemory")) {
        variable.setSection(kYMemorySection);
    }
    if (annotations.has("persistent") && !variable.isConstant()) {
        variable.addAttribute(kPersistentAttribute);
    }
}

/// The user's own section names say nothing without a linker script.
void read_sections(llvm::Module& unit, ConfigWords& config) {
    for (llvm::GlobalVariable& variable : llvm::make_early_inc_range(unit.globals())) {
        llvm::StringRef section = variable.getSection();
        if (section.consume_front(kConfigSectionPrefix) && variable.hasInitializer() && variable.use_empty()) {
            if (const auto* value = llvm::dyn_cast<llvm::ConstantInt>(variable.getInitializer())) {
                config[section.str()] = static_cast<std::uint16_t>(value->getZExtValue());
            }
            variable.eraseFromParent();
        } else if (section != "llvm.metadata") {
            variable.setSection("");
        }
    }
    for (llvm::Function& function : unit) {
        function.setSection("");
    }
}

}  // namespace

void apply_attributes(llvm::Module& unit, ConfigWords& config) {
    read_sections(unit, config);
    for (const auto& [object, annotations] : take_annotations(unit)) {
        if (auto* function = llvm::dyn_cast<llvm::Function>(object)) {
            function->removeDeadConstantUsers();
            mark_function(*function, annotations);
        } else if (auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(object)) {
            variable->removeDeadConstantUsers();
            place_variable(*variable, annotations);
        }
    }
}

}  // namespace boardless::compiler
