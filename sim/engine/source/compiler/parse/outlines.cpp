#include "sim/engine/source/compiler/parse/outlines.hpp"
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <set>
#include "sim/engine/source/compiler/link/source_places.hpp"

namespace boardless::compiler {

void add_outlines(const llvm::Module& unit, std::vector<UnlinkedFunction>& outlines) {
    for (const llvm::Function& function : unit) {
        const llvm::DISubprogram* source = function.getSubprogram();
        if (function.isDeclaration() || source == nullptr) {
            continue;
        }
        const SourcePlace start = place_of(function);
        std::set<int> lines{start.line};
        for (const llvm::Instruction& instruction : llvm::instructions(function)) {
            const llvm::DILocation* place = instruction.getDebugLoc();
            if (place != nullptr && place->getLine() != 0 && place->getFile() == source->getFile()) {
                lines.insert(static_cast<int>(place->getLine()));
            }
        }
        outlines.push_back({{start.file, start.line, source_name_of(function)}, {lines.begin(), lines.end()}});
    }
}

void note_unlinked(const std::vector<UnlinkedFunction>& outlines, Program& program) {
    std::set<std::tuple<std::string, std::string, int>> known;
    for (const FunctionInfo& function : program.functions) {
        known.emplace(function.name, program.files[function.file], function.line);
    }
    for (const UnlinkedFunction& outline : outlines) {
        if (known.emplace(outline.place.function, outline.place.file, outline.place.line).second) {
            program.unlinked.push_back(outline);
        }
    }
}

}  // namespace boardless::compiler
