#include "sim/engine/source/compiler/lower/stop_point_probes.hpp"

#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <cstddef>

namespace boardless::compiler {
namespace {

bool only_jumps(const llvm::Instruction& instruction) {
    const auto* branch = llvm::dyn_cast<llvm::BranchInst>(&instruction);
    return branch != nullptr && branch->isUnconditional();
}

}  // namespace

StopPointProbes::StopPointProbes(Body& body)
    : body_(body), is_on_(body.program().local_accesses.contains(&body.source())) {
    if (!is_on_) {
        return;
    }
    for (const llvm::Instruction& instruction : llvm::instructions(body.source())) {
        if (!only_jumps(instruction)) {
            lines_with_work_.insert(line_of(instruction));
        }
    }
}

StopPointProbes::Line StopPointProbes::line_at(const llvm::Instruction& instruction) {
    const llvm::DILocation* at = instruction.getDebugLoc();
    return at == nullptr || at->getLine() == 0
               ? Line()
               : Line(at->getLine(), at->getScope()->getSubprogram(), at->getInlinedAt());
}

// The jump back to a loop's head has the head's line, but a `break` has a line of its own.
StopPointProbes::Line StopPointProbes::line_of(const llvm::Instruction& instruction) const {
    const Line line = line_at(instruction);
    return llvm::isa<llvm::PHINode, llvm::AllocaInst>(instruction) ||
                   (only_jumps(instruction) && lines_with_work_.contains(line))
               ? Line()
               : line;
}

StopPointProbes::Line StopPointProbes::last_line_of(const llvm::BasicBlock& block) const {
    for (const llvm::Instruction& instruction : llvm::reverse(block)) {
        if (const Line line = line_of(instruction); line != Line()) {
            return line;
        }
    }
    return {};
}

// A block that only carries on a line, such as the right side of `&&`, does not begin it again.
void StopPointProbes::begin_block(const llvm::BasicBlock& block) {
    begun_in_block_.clear();
    line_ = {};
    follows_call_ = false;
    if (is_on_ && !llvm::pred_empty(&block)) {
        const Line first = last_line_of(**llvm::pred_begin(&block));
        const auto ends_there = [&](const llvm::BasicBlock* before) { return last_line_of(*before) == first; };
        line_ = llvm::all_of(llvm::predecessors(&block), ends_there) ? first : Line();
    }
}

void StopPointProbes::probe(const llvm::Instruction& instruction) {
    if (!is_on_) {
        return;
    }
    // A function that starts with a loop is entered once, before the loop.
    const Line line = entered_.empty() && instruction.isTerminator() ? line_at(instruction) : line_of(instruction);
    const bool begins_line = line != Line() && line != line_;
    line_ = begins_line ? line : line_;
    if (begins_line || (follows_call_ && line_ != Line())) {
        add_stop_point(line_, begins_line);
    }
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    follows_call_ =
        call != nullptr && (call->getCalledFunction() == nullptr || !call->getCalledFunction()->isDeclaration());
}

void StopPointProbes::add_stop_point(const Line& line, bool begins_line) {
    LinkedProgram& program = body_.program();
    const Site site = program.manifest.sites[body_.site()];
    StopPoint point{.place = site.place,
                    .begins_line = begins_line,
                    .takes_breakpoint = begins_line && begun_in_block_.insert(line).second,
                    .is_entry = entered_.emplace(0, std::get<1>(line), std::get<2>(line)).second};
    for (int caller = site.inlined_at; caller >= 0; caller = program.manifest.sites[caller].inlined_at) {
        ++point.inline_depth;
    }
    const std::size_t id = program.manifest.stop_points.size();
    program.manifest.stop_points.push_back(point);
    llvm::Value* armed = body_.CreateLoad(
        body_.getInt8Ty(), body_.CreateConstGEP1_64(body_.getInt8Ty(), program.runtime.stop_points(), id));
    llvm::Value* from =
        body_.CreateLoad(body_.getInt64Ty(), program.runtime.state(body_, offsetof(abi::State, trace_from)));
    body_.rarely(body_.CreateOr(body_.CreateIsNotNull(armed), body_.CreateICmpUGE(body_.clock(), from)),
                 [&] { body_.request(abi::Request::Reached, body_.getInt32(id)); });
}

}  // namespace boardless::compiler
