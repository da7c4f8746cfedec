#include "tests/firmware/core/model.hpp"

#include <algorithm>

namespace boardless::test {
namespace {

using Drawing = std::vector<std::string>;

constexpr int kWidth = 10;
constexpr int kHeight = 20;
constexpr int kShapeO = 0;
constexpr int kShapeI = 1;

/// Each shape's distinct orientations, anticlockwise.
const std::vector<std::vector<Drawing>> kBitmaskShapes = {
    {{".##", ".##"}},
    {{"####"}, {".#", ".#", ".#", ".#"}},
    {{".##", "##."}, {"#.", "##", ".#"}},
    {{"##.", ".##"}, {".#", "##", "#."}},
    {{"###", ".#."}, {"#.", "##", "#."}, {".#.", "###"}, {".#", "##", ".#"}},
    {{"..#", "###"}, {"##", ".#", ".#"}, {"###", "#.."}, {"#.", "#.", "##"}},
    {{"#..", "###"}, {".#", ".#", "##"}, {"###", "..#"}, {"##", "#.", "#."}},
};

/// Each shape in the square that it turns in.
const std::vector<Drawing> kArrayShapes = {
    {"##", "##"},          {"..#.", "..#.", "..#.", "..#."},
    {".##", "##.", "..."}, {"##.", ".##", "..."},
    {"###", ".#.", "..."}, {".#.", ".#.", ".##"},
    {".#.", ".#.", "##."},
};

/// The right column becomes the top row.
Drawing turned_anticlockwise(const Drawing& drawing) {
    Drawing result(drawing.size());
    for (const std::string& row : drawing) {
        for (size_t i = 0; i < row.size(); ++i) {
            result[i] += row.rbegin()[static_cast<int>(i)];
        }
    }
    return result;
}

}  // namespace

Cells cells_of(const std::vector<std::string>& drawing, int top, int left) {
    Cells cells;
    for (int row = 0; row < std::ssize(drawing); ++row) {
        for (int column = 0; column < std::ssize(drawing[row]); ++column) {
            if (drawing[row][column] == '#') {
                cells.insert({top + row, left + column});
            }
        }
    }
    return cells;
}

Cells ModelPiece::cells() const {
    if (engine == Engine::kBitmask) {
        const auto& orientations = kBitmaskShapes.at(shape);
        return cells_of(orientations[turns % orientations.size()], down, 3 + right);
    }
    Drawing drawing = kArrayShapes.at(shape);
    for (int turn = 0; turn < turns; ++turn) {
        drawing = turned_anticlockwise(drawing);
    }
    return cells_of(drawing, down, (shape == kShapeO ? 4 : 3) + right);
}

bool collides(const ModelPiece& piece, const Cells& board) {
    return std::ranges::any_of(piece.cells(), [&](Cell cell) {
        return cell.first >= kHeight || cell.second < 0 || cell.second >= kWidth || board.contains(cell);
    });
}

ModelPiece after_turn(const ModelPiece& piece, const Cells& board, bool anticlockwise, Rules rules) {
    const int reach = rules.no_wall_kick ? 0 : piece.shape == kShapeI ? 2 : 1;
    for (const int push : {0, -1, 1, -2, 2}) {
        const ModelPiece candidate = piece.turned(anticlockwise && !rules.one_way ? 1 : -1).moved(0, push);
        if (std::abs(push) <= reach && !collides(candidate, board)) {
            return candidate;
        }
    }
    return piece;
}

ModelPiece dropped(ModelPiece piece, const Cells& board) {
    while (!collides(piece.moved(1, 0), board)) {
        piece = piece.moved(1, 0);
    }
    return piece;
}

int remove_full_rows(Cells& board) {
    std::vector<int> filled(kHeight);
    for (const Cell& cell : board) {
        ++filled[cell.first];
    }
    Cells kept;
    for (const auto& [row, column] : board) {
        if (filled[row] < kWidth) {
            kept.insert({row + std::count(filled.begin() + row, filled.end(), kWidth), column});
        }
    }
    board = kept;
    return static_cast<int>(std::ranges::count(filled, kWidth));
}

}  // namespace boardless::test
