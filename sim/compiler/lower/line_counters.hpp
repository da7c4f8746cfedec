#pragma once

#include <optional>

#include "sim/compiler/lower/body.hpp"

namespace boardless::compiler {

/// For Probes::Lines: one counter for each stretch of straight code, and a note in the manifest of the lines and
/// cycles that one count stands for. At other levels it does nothing.
class LineCounters {
public:
    explicit LineCounters(Body& body) : body_(body) {}

    void begin_block(const llvm::BasicBlock& block, bool is_loop_head);
    /// Before the instruction is lowered, and after Body::locate().
    void count(llvm::Instruction& instruction);
    void count_edge(const llvm::Instruction& terminator, unsigned cycles);

private:
    bool is_on() const { return body_.program().probes == Probes::Lines; }
    std::uint32_t add_counter(llvm::Value* step);
    void add_share(unsigned cycles, bool is_hit, bool is_estimated);

    Body& body_;
    std::optional<std::uint32_t> counter_;
    unsigned line_ = 0;
};

}  // namespace boardless::compiler
