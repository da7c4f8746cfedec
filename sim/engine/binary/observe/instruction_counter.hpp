#pragma once

#include <vector>

#include "sim/engine/binary/code_cache.hpp"
#include "sim/engine/binary/observe/places.hpp"
#include "sim/engine/cpu.hpp"
#include "sim/engine/line_list.hpp"

namespace boardless::binary {

/// For Probes::Lines: what each instruction has cost.
class InstructionCounter {
public:
    struct Tally {
        std::uint64_t count = 0;
        Cycle cycles = 0;
        CodeMap::ScopeId scope = CodeMap::kNoScope;  ///< Here too, because each instruction is asked for it.
    };

    InstructionCounter(Core& core, const LinkedFile& file, const Places& places);

    void add(std::uint32_t address, std::uint64_t count, Cycle cycles) {
        Tally& tally = tallies_[address / 2];
        tally.count += count;
        tally.cycles += cycles;
    }
    /// From the program counter on, runs and counts the simple ops of one scope, until `budget` is spent. Returns their
    /// cycles: 0 if the first is for the interpreter.
    Cycle run_simple_ops(CyclesLeft budget);

    const Tally& at(std::uint32_t address) const { return tallies_[address / 2]; }
    std::vector<LineCost> line_costs() const;
    std::vector<InstructionCost> instruction_costs(const CodeCache& code, const CoreInfo& info) const;

private:
    struct LineWord {
        std::size_t tally;
        std::size_t line;
        bool starts_line;
    };

    void find_lines() const;

    Core& core_;
    const LinkedFile& file_;
    const Places& places_;
    std::vector<Tally> tallies_;  ///< By address / 2.
    // Worked out once, since a profile asks for the lines' costs in every frame.
    mutable LineList lines_;
    mutable std::vector<LineWord> words_;
};

}  // namespace boardless::binary
