#pragma once

#include <deque>
#include <string>

#include "tests/firmware/core/model.hpp"

extern "C" {
#include "firmware/core/game.h"
}

/// A function or variable of a LoadedCore, with the type that the firmware's header gives it.
#define CORE(core, name) (*reinterpret_cast<decltype(&::name)>((core).address(#name)))

namespace boardless::test {

/// How long full rows take to go.
constexpr int kWipeFrames = 15;

/// One build of firmware/core, fresh from reset. Only one may exist at a time.
class LoadedCore {
public:
    explicit LoadedCore(Engine engine, Rules rules = {});
    ~LoadedCore();
    LoadedCore(const LoadedCore&) = delete;
    LoadedCore& operator=(const LoadedCore&) = delete;

    void* address(const char* name) const;

    /// Queues what RandomNumber returns; after the last, it returns that one again.
    void feed(std::deque<unsigned> numbers);

    /// Writes the settled cells straight into game_board.
    void set_board(const Cells& cells);
    Cells board() const;
    Cells piece() const;

    /// Begins a game whose first pieces are these.
    void start(std::deque<unsigned> shapes);
    void hold(unsigned keys, int frames);
    void wait(int frames) { hold(0, frames); }
    /// One frame closed and two open, which is the quickest that a key can be pressed again.
    void tap(unsigned keys, int times = 1);

private:
    Engine engine_;
    void* module_;
};

}  // namespace boardless::test
