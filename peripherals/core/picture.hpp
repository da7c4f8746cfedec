#pragma once

#include <cstdint>
#include <vector>

namespace boardless {

/// What a display shows, one pixel a dot, row by row from the top left.
struct Picture {
    using Color = std::uint32_t;  ///< 0xRRGGBB
    /// On a monochrome part, LED matrices too, a dot that is on is black and the rest are white.
    static constexpr Color kDotOn = 0x000000;
    static constexpr Color kDotOff = 0xFFFFFF;

    int width = 0;
    int height = 0;
    std::vector<Color> pixels;

    Picture() = default;
    Picture(int columns, int rows, Color fill = kDotOff)
        : width(columns), height(rows), pixels(static_cast<std::size_t>(columns) * rows, fill) {}

    Color& at(int x, int y) { return pixels[static_cast<std::size_t>(y) * width + x]; }
    Color at(int x, int y) const { return pixels[static_cast<std::size_t>(y) * width + x]; }
    bool operator==(const Picture&) const = default;
};

}  // namespace boardless
