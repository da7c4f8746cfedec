// XC16's linker compares no types, so files that disagree still link. They do here too, with a warning.

#include <fmt/core.h>

#include "sim/engine/source/compiler/parse/ir/dialect.hpp"

namespace boardless::compiler {
namespace {

std::string describe(const llvm::Type* type, const llvm::DataLayout& layout) {
    if (type->isVoidTy()) {
        return "nothing";
    }
    const char* kind = type->isFloatingPointTy() ? "float"
                       : type->isIntegerTy()     ? "integer"
                       : type->isPointerTy()     ? "pointer"
                                                 : "object";
    const std::uint64_t bits = layout.getTypeAllocSizeInBits(const_cast<llvm::Type*>(type));
    return fmt::format("{} {}-bit {}", bits == 8 ? "an" : "a", bits, kind);
}

/// Integers and pointers of up to 16 bits all travel in one working register.
bool travel_alike(const llvm::Type* a, const llvm::Type* b) {
    const auto fits_word = [](const llvm::Type* type) {
        return type->isPointerTy() || (type->isIntegerTy() && type->getIntegerBitWidth() <= 16);
    };
    return a == b || (fits_word(a) && fits_word(b));
}

/// Empty if the call suits the definition.
std::string call_problem(const llvm::CallBase& call, const llvm::Function& definition) {
    const llvm::DataLayout& layout = call.getModule()->getDataLayout();
    if (call.arg_size() < definition.arg_size() ||
        (call.arg_size() > definition.arg_size() && !definition.isVarArg())) {
        return fmt::format("is called with {} argument{}, but takes {}", call.arg_size(),
                           call.arg_size() == 1 ? "" : "s", definition.arg_size());
    }
    for (const llvm::Argument& parameter : definition.args()) {
        const llvm::Type* given = call.getArgOperand(parameter.getArgNo())->getType();
        if (!travel_alike(given, parameter.getType())) {
            return fmt::format("is given {} as argument {}, but takes {}", describe(given, layout),
                               parameter.getArgNo() + 1, describe(parameter.getType(), layout));
        }
    }
    if (!call.use_empty() && !travel_alike(call.getType(), definition.getReturnType())) {
        return fmt::format("is expected to return {}, but returns {}", describe(call.getType(), layout),
                           describe(definition.getReturnType(), layout));
    }
    return "";
}

std::string variable_problem(const llvm::GlobalVariable& use, const llvm::GlobalVariable& definition) {
    const auto element_of = [](llvm::Type* type) {
        while (type->isArrayTy()) {
            type = type->getArrayElementType();
        }
        return type;
    };
    llvm::Type* here = element_of(use.getValueType());
    llvm::Type* there = element_of(definition.getValueType());
    // Clang gives an initialised struct, union or sparse array a type of its own making.
    if (here == there || here->isStructTy() || there->isStructTy()) {
        return "";
    }
    const llvm::DataLayout& layout = use.getParent()->getDataLayout();
    return fmt::format("is used as {}, but is {}", describe(here, layout), describe(there, layout));
}

void warn(Messages& warnings, SourcePlace place, const llvm::GlobalValue& definition, const std::string& problem) {
    if (!problem.empty()) {
        const SourcePlace home = place_of(definition);
        warnings.push_back(warning_at(std::move(place),
                                      fmt::format("'{}' {} ({}:{}); declare it in one header that both include",
                                                  definition.getName().str(), problem, home.file_name(), home.line)));
    }
}

void check_calls(const llvm::Function& callee, const llvm::Function& definition, Messages& warnings) {
    for (const llvm::User* user : callee.users()) {
        if (const auto* call = llvm::dyn_cast<llvm::CallBase>(user); call && call->getCalledOperand() == &callee) {
            warn(warnings, place_of(*call), definition, call_problem(*call, definition));
        }
    }
}

}  // namespace

void warn_of_disagreements(const Modules& units, Messages& warnings) {
    for (const auto& unit : units) {
        for (const llvm::GlobalObject& symbol : unit->global_objects()) {
            const llvm::GlobalValue* definition =
                symbol.hasLocalLinkage() ? &symbol : find_definition(units, symbol.getName());
            if (const auto* function = llvm::dyn_cast_or_null<llvm::Function>(definition)) {
                if (const auto* callee = llvm::dyn_cast<llvm::Function>(&symbol)) {
                    check_calls(*callee, *function, warnings);
                }
            } else if (const auto* variable = llvm::dyn_cast_or_null<llvm::GlobalVariable>(definition)) {
                if (const auto* use = llvm::dyn_cast<llvm::GlobalVariable>(&symbol); use && use != variable) {
                    warn(warnings, first_use(symbol), *variable, variable_problem(*use, *variable));
                }
            }
        }
    }
}

}  // namespace boardless::compiler
