#include "sim/engine/binary/observe/instruction_counter.hpp"

#include <algorithm>
#include <set>

namespace boardless::binary {

InstructionCounter::InstructionCounter(Core& core, const LinkedFile& file, const Places& places)
    : core_(core), file_(file), places_(places), tallies_(core.op_count) {
    for (std::uint32_t word = 0; word < tallies_.size(); ++word) {
        tallies_[word].scope = file.code.at(2 * word).scope;
    }
}

// With one cycle left, an op runs alone.
Cycle InstructionCounter::run_simple_ops(CyclesLeft budget) {
    Core& core = core_;
    Op* const ops = core.ops;
    Tally* const tallies = tallies_.data();
    Op* op = ops + core.pc / 2;
    Tally* tally = tallies + core.pc / 2;
    const CodeMap::ScopeId scope = tally->scope;
    CyclesLeft left = budget;
    do {
        const CyclesLeft spent = 1 - op->run(core, op, 1);
        if (spent == 0) [[unlikely]] {
            break;
        }
        ++tally->count;
        tally->cycles += spent;
        left -= spent;
        op = core.next_op;
        tally = tallies + (op - ops);
    } while (left > 0 && op->is_simple && tally->scope == scope);
    core.pc = 2 * (op - ops);
    return budget - left;
}

void InstructionCounter::find_lines() const {
    for (std::uint32_t address = 0; address / 2 < tallies_.size(); address += 2) {
        if (const CodeMap::Word& word = file_.code.at(address); word.scope != CodeMap::kNoScope) {
            const FunctionId function = file_.code.scopes()[word.scope].function;
            words_.push_back({address / 2, lines_.add({word.file, word.line, function}), word.starts_line});
        }
    }
}

// A line's code may lie in several pieces, as a `for` does. Its hits are those of the piece that ran most.
std::vector<LineCost> InstructionCounter::line_costs() const {
    if (words_.empty()) {
        find_lines();
    }
    std::vector<LineCost> costs = lines_.lines();
    for (const LineWord& word : words_) {
        const Tally& tally = tallies_[word.tally];
        LineCost& line = costs[word.line];
        line.hits = std::max(line.hits, word.starts_line || line.hits == 0 ? tally.count : 0);
        line.cycles += tally.cycles;
    }
    return costs;
}

std::vector<InstructionCost> InstructionCounter::instruction_costs(const CodeCache& code, const CoreInfo& info) const {
    const auto function_at = [this](std::uint32_t address) {
        return file_.code.outermost(file_.code.at(address).scope);
    };
    std::set<CodeMap::ScopeId> have_run;
    for (std::uint32_t address = 0; address / 2 < tallies_.size(); address += 2) {
        if (tallies_[address / 2].cycles != 0 && function_at(address) != CodeMap::kNoScope) {
            have_run.insert(function_at(address));
        }
    }
    std::vector<InstructionCost> costs;
    for (std::uint32_t address = 0; address / 2 < tallies_.size(); address += 2) {
        const Tally& tally = tallies_[address / 2];
        if (code.is_programmed(address) && (tally.cycles != 0 || have_run.contains(function_at(address)))) {
            costs.push_back({address, isa::disassemble(code.fetch(address), info), places_.describe(address),
                             tally.count, tally.cycles});
            address += 2 * (code.decode(address).words - 1);
        }
    }
    return costs;
}

}  // namespace boardless::binary
