#pragma once

#include <set>
#include <tuple>
#include "sim/engine/source/compiler/lower/body.hpp"

namespace boardless::compiler {

/// For Probes::Steps: puts a StopPoint where each line begins, and after each call. At other levels it does nothing.
class StopPointProbes {
public:
    explicit StopPointProbes(Body& body);

    void begin_block(const llvm::BasicBlock& block);
    /// Before the instruction is lowered, and after Body::locate().
    void probe(const llvm::Instruction& instruction);

private:
    /// Its number, its function, and the call that was inlined. All empty for none.
    using Line = std::tuple<unsigned, const llvm::DISubprogram*, const llvm::DILocation*>;

    static Line line_at(const llvm::Instruction& instruction);
    /// None if the instruction does not count as being on its line.
    Line line_of(const llvm::Instruction& instruction) const;
    Line last_line_of(const llvm::BasicBlock& block) const;
    void add_stop_point(const Line& line, bool begins_line);

    Body& body_;
    bool is_on_;
    std::set<Line> lines_with_work_;
    std::set<Line> begun_in_block_;
    std::set<Line> entered_;  ///< Each without its number.
    Line line_;
    bool follows_call_ = false;
};

}  // namespace boardless::compiler
