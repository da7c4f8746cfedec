#pragma once

// The rules of the game on sets of cells, written for clarity. It shares no code or table with the firmware.

#include <set>
#include <string>
#include <utility>
#include <vector>

namespace boardless::test {

enum class Engine { kBitmask, kArray };
inline const char* name_of(Engine engine) {
    return engine == Engine::kBitmask ? "bitmask" : "array";
}

struct Rules {
    bool one_way = false;
    bool no_wall_kick = false;
    bool speed_by_time = false;
};

using Cell = std::pair<int, int>;  ///< Row, column.
using Cells = std::set<Cell>;

/// The '#'s of a drawing whose first character is at (top, left).
Cells cells_of(const std::vector<std::string>& drawing, int top = 0, int left = 0);

/// A drawing that stands on the floor.
inline Cells stack_of(const std::vector<std::string>& drawing) {
    return cells_of(drawing, 20 - static_cast<int>(drawing.size()));
}

struct ModelPiece {
    Engine engine;
    int shape;
    int turns = 0;  ///< Anticlockwise, 0 to 3.
    int down = 0;   ///< From where it appeared.
    int right = 0;

    Cells cells() const;
    ModelPiece moved(int rows, int columns) const { return {engine, shape, turns, down + rows, right + columns}; }
    ModelPiece turned(int direction) const { return {engine, shape, (turns + 4 + direction) % 4, down, right}; }
};

bool collides(const ModelPiece& piece, const Cells& board);

/// Where a turn leaves the piece.
ModelPiece after_turn(const ModelPiece& piece, const Cells& board, bool anticlockwise, Rules rules);

ModelPiece dropped(ModelPiece piece, const Cells& board);

/// Returns how many rows were full.
int remove_full_rows(Cells& board);

}  // namespace boardless::test
