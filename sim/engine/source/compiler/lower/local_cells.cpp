#include "sim/engine/source/compiler/lower/local_cells.hpp"

#include <llvm/IR/InstIterator.h>
#include <algorithm>
#include <cstddef>
#include "sim/engine/source/compiler/lower/calling_convention.hpp"

namespace boardless::compiler {

using Holds = abi::LocalCell::Holds;

LocalCells::LocalCells(Body& body) : body_(body) {
    const auto found = body.program().local_accesses.find(&body.source());
    accesses_ = found != body.program().local_accesses.end() ? &found->second : nullptr;
}

LocalInfo LocalCells::describe(const llvm::DILocalVariable& variable, const llvm::DILocation& location) {
    LinkedProgram& program = body_.program();
    const Site site = program.manifest.sites[program.index.site(body_.source(), &location)];
    return {.name = variable.getType() != nullptr ? variable.getName().str() : "",
            .type = variable.getType() != nullptr ? program.types.id_of(variable.getType()) : 0,
            .function = site.place.function,
            .inlined_at = site.inlined_at,
            .first_line = variable.isParameter() ? 0 : static_cast<int>(variable.getLine()),
            .last_line = last_lines_[variable.getScope()]};
}

void LocalCells::open() {
    if (accesses_ == nullptr) {
        return;
    }
    accesses_->restore_reads();
    for (const llvm::Instruction& instruction : llvm::instructions(body_.source())) {
        for (const llvm::DILocation* at = instruction.getDebugLoc(); at != nullptr; at = at->getInlinedAt()) {
            for (const llvm::DILocalScope* scope = at->getScope(); scope != nullptr;
                 scope = llvm::dyn_cast_or_null<llvm::DILocalScope>(scope->getScope())) {
                last_lines_[scope] = std::max(last_lines_[scope], static_cast<int>(at->getLine()));
            }
        }
    }
    std::vector<LocalInfo> locals;
    for (const auto& [variable, location] : accesses_->locals) {
        locals.push_back(variable != nullptr ? describe(*variable, *location) : LocalInfo());
        locals.back().is_writable = true;
    }
    for (llvm::Instruction& instruction : llvm::instructions(body_.source())) {
        for (llvm::DbgVariableRecord& record : llvm::filterDbgVars(instruction.getDbgRecordRange())) {
            if (recorded_.try_emplace({record.getVariable(), record.getDebugLoc().getInlinedAt()}, locals.size())
                    .second) {
                locals.push_back(describe(*record.getVariable(), *record.getDebugLoc()));
            }
        }
    }
    const std::size_t bytes = (locals.size() + 1) * sizeof(abi::LocalCell);
    block_ = body_.add_variable(llvm::ArrayType::get(body_.getInt64Ty(), bytes / sizeof(std::uint64_t)));
    body_.CreateMemSet(block_, body_.getInt8(0), bytes, llvm::MaybeAlign());
    auto& blocks = body_.program().manifest.cell_blocks;
    body_.CreateStore(body_.getInt64(blocks.size()), block_);
    blocks.push_back(std::move(locals));
    llvm::Value* slot = body_.CreateLShr(body_.CreateAnd(body_.stack_base(), 0xFFFF), 1);
    body_.CreateStore(block_, body_.CreateGEP(body_.getPtrTy(), body_.program().runtime.cells(), slot));
}

llvm::Value* LocalCells::word_of(std::size_t local, std::size_t offset) {
    return body_.CreateConstGEP1_64(body_.getInt8Ty(), block_, (local + 1) * sizeof(abi::LocalCell) + offset);
}

void LocalCells::follow_records(llvm::Instruction& instruction) {
    if (accesses_ == nullptr) {
        return;
    }
    for (llvm::DbgVariableRecord& record : llvm::filterDbgVars(instruction.getDbgRecordRange())) {
        const std::size_t local = recorded_.at({record.getVariable(), record.getDebugLoc().getInlinedAt()});
        const bool is_plain =
            !record.hasArgList() && !record.isKillLocation() && record.getExpression()->getNumElements() == 0;
        llvm::Value* value = is_plain ? body_.find_value(record.getVariableLocationOp(0)) : nullptr;
        const bool fits = value != nullptr && !value->getType()->isAggregateType() &&
                          value->getType()->getPrimitiveSizeInBits() <= 64;
        if (fits) {
            body_.CreateStore(reinterpret(body_, value, body_.getInt64Ty()), word_of(local));
        }
        const Holds holds = !fits ? Holds::Nothing : record.isDbgDeclare() ? Holds::Address : Holds::Value;
        body_.CreateStore(body_.getInt64(static_cast<std::uint64_t>(holds)),
                          word_of(local, offsetof(abi::LocalCell, holds)));
    }
}

std::optional<llvm::Value*> LocalCells::lower_marker(const llvm::Instruction& instruction) {
    if (accesses_ == nullptr || !accesses_->markers.contains(&instruction)) {
        return std::nullopt;
    }
    const auto& [local, written] = accesses_->markers.at(&instruction);
    if (written == nullptr) {
        return body_.CreateLoad(instruction.getType(), word_of(local));
    }
    body_.CreateStore(body_.value(written), word_of(local));
    return nullptr;
}

}  // namespace boardless::compiler
