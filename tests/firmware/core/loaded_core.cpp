#include "tests/firmware/core/loaded_core.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <stdexcept>

#include "tests/harness/paths.hpp"

namespace {

std::deque<unsigned> random_numbers;

void* checked(void* result) {
    if (result == nullptr) {
        throw std::runtime_error(dlerror());
    }
    return result;
}

void add_row(boardless::test::Cells& cells, int row, unsigned bits) {
    for (int column = 0; column < BOARD_WIDTH; ++column) {
        if (bits & COLUMN_BIT(column)) {
            cells.insert({row, column});
        }
    }
}

}  // namespace

unsigned RandomNumber() {
    const unsigned number = random_numbers.at(0);
    if (random_numbers.size() > 1) {
        random_numbers.pop_front();
    }
    return number;
}

namespace boardless::test {

LoadedCore::LoadedCore(Engine engine, Rules rules) : engine_(engine) {
    const auto path = build_folder() / "tests/firmware/core" /
                      fmt::format("libcore_{}_{:d}{:d}{:d}.so", name_of(engine), rules.one_way, rules.no_wall_kick,
                                  rules.speed_by_time);
    module_ = checked(dlopen(path.c_str(), RTLD_NOW));
}

LoadedCore::~LoadedCore() {
    dlclose(module_);
}

void* LoadedCore::address(const char* name) const {
    return checked(dlsym(module_, name));
}

void LoadedCore::feed(std::deque<unsigned> numbers) {
    random_numbers = std::move(numbers);
}

void LoadedCore::set_board(const Cells& cells) {
    CORE(*this, EmptyBoard)();
    void* rows = address("game_board");  // Laid out as docs/tetris.md says, since users' scenarios rely on that.
    for (const auto& [row, column] : cells) {
        if (engine_ == Engine::kBitmask) {
            static_cast<unsigned short*>(rows)[row] |= 0x1000 >> column;
        } else {
            static_cast<unsigned char(*)[18]>(rows)[row][4 + column] = 1;
        }
    }
}

Cells LoadedCore::board() const {
    const auto board_row = CORE(*this, BoardRow);
    Cells cells;
    for (int row = 0; row < BOARD_HEIGHT; ++row) {
        add_row(cells, row, board_row(row));
    }
    return cells;
}

Cells LoadedCore::piece() const {
    Cells cells;
    for (int row = 0; row < GRID_SIZE; ++row) {
        add_row(cells, CORE(*this, cur_line) + row, CORE(*this, PieceRow)(row));
    }
    return cells;
}

void LoadedCore::start(std::deque<unsigned> shapes) {
    feed(std::move(shapes));
    CORE(*this, phase) = PHASE_TITLE;
    tap(KEY_START);
}

void LoadedCore::hold(unsigned keys, int frames) {
    const auto step = CORE(*this, GameStep);
    for (int frame = 0; frame < frames; ++frame) {
        step(keys);
    }
}

void LoadedCore::tap(unsigned keys, int times) {
    for (int i = 0; i < times; ++i) {
        hold(keys, 1);
        wait(2);
    }
}

}  // namespace boardless::test
