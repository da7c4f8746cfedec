#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "sim/session/board/board.hpp"
#include "sim/session/journal.hpp"

namespace boardless {

/// Reads a project whose CPU is to tell its observers that much. Throws InputError.
Project open_project(const ProjectChoice& choice, Probes probes);
/// Chooses the engine, which builds or loads the program. It touches no board, so it may run on any thread.
/// Throws InputError.
std::shared_ptr<const Engine> make_engine(const Project& project);

/// One board, and the way by which every input reaches it. Only one may exist at a time.
class Session {
public:
    Session(Project project, std::shared_ptr<const Engine> engine, const BoardOptions& options = {});
    /// Makes the engine too.
    explicit Session(const Project& project, const BoardOptions& options = {});

    Board& board() { return board_; }
    const Program& program() const { return board_.engine().program(); }

    /// Gives the board an input at its present time. Its part or control must exist. A variable that cannot be set
    /// throws ExpressionError, and changes nothing.
    void apply(const BoardInput& input);
    /// Runs until the variables have their initial values, for a second at most. Only a linked program needs the time.
    void finish_start_up();
    /// `watcher` hears of each input from now on.
    void watch_inputs(std::function<void(const JournalEntry&)> watcher) { watchers_.push_back(std::move(watcher)); }

private:
    Board board_;
    std::vector<std::function<void(const JournalEntry&)>> watchers_;
};

}  // namespace boardless
