#include "sim/engine/source/compiler/link/source_places.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/GlobalVariable.h>

namespace boardless::compiler {
namespace {

const llvm::DIGlobalVariable* description_of(const llvm::Value& value) {
    llvm::SmallVector<llvm::DIGlobalVariableExpression*> descriptions;
    if (const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(&value)) {
        global->getDebugInfo(descriptions);
    }
    return descriptions.empty() ? nullptr : descriptions.front()->getVariable();
}

const llvm::DISubprogram* subprogram_of(const llvm::Value& value) {
    const auto* function = llvm::dyn_cast<llvm::Function>(&value);
    return function != nullptr ? function->getSubprogram() : nullptr;
}

}  // namespace

std::string path_of(const llvm::DIFile* file) {
    if (file == nullptr) {
        return {};
    }
    return (std::filesystem::path(file->getDirectory().str()) / file->getFilename().str()).lexically_normal().string();
}

SourcePlace place_of(const llvm::Value& value) {
    if (const auto* instruction = llvm::dyn_cast<llvm::Instruction>(&value)) {
        const llvm::DILocation* location = instruction->getDebugLoc();
        return location != nullptr && location->getLine() != 0
                   ? SourcePlace{path_of(location->getFile()), static_cast<int>(location->getLine())}
                   : place_of(*instruction->getFunction());
    }
    if (const llvm::DISubprogram* subprogram = subprogram_of(value)) {
        return {path_of(subprogram->getFile()), static_cast<int>(subprogram->getLine())};
    }
    if (const llvm::DIGlobalVariable* variable = description_of(value)) {
        return {path_of(variable->getFile()), static_cast<int>(variable->getLine())};
    }
    return {};
}

std::string source_name_of(const llvm::Value& value) {
    if (const llvm::DISubprogram* subprogram = subprogram_of(value)) {
        return subprogram->getName().str();
    }
    const llvm::DIGlobalVariable* variable = description_of(value);
    return (variable != nullptr ? variable->getName() : value.getName()).str();
}

InputError error_at(const llvm::Value& value, const std::string& message) {
    return {place_of(value), message};
}

}  // namespace boardless::compiler
