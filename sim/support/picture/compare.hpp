#pragma once

#include <optional>
#include <string>
#include <vector>

#include "peripherals/core/picture.hpp"

namespace boardless {

struct Rectangle {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;

    bool contains(int column, int row) const {
        return column >= x && column < x + width && row >= y && row < y + height;
    }
};

/// The dots that a comparison looks at.
struct PictureMask {
    std::optional<Rectangle> region;  ///< Without one, the whole picture.
    std::vector<Rectangle> ignore;

    bool covers(int x, int y) const;
};

struct PictureDifference {
    int dots = 0;
    int first_x = 0;  ///< In reading order.
    int first_y = 0;
    Rectangle bounds;
};

/// The pictures must be of one size.
PictureDifference compare_pictures(const Picture& expected, const Picture& actual, const PictureMask& mask = {});

/// Says how the pictures differ, in size or in dots. Nothing if they match.
std::optional<std::string> describe_difference(const Picture& expected, const Picture& actual,
                                               const PictureMask& mask = {});

struct ChangedDot {
    int x = 0;
    int y = 0;
    std::string expected;  ///< "on", "off" or a colour.
    std::string actual;
};

/// Changed dots that lie close together.
struct ChangedArea {
    Rectangle bounds;
    int dots = 0;
    std::vector<ChangedDot> first_dots;  ///< In reading order.
};

/// Groups the dots that differ into at most `most_areas`, which list about `most_dots` between them. The pictures must
/// be of one size.
std::vector<ChangedArea> find_changed_areas(const Picture& expected, const Picture& actual, const PictureMask& mask,
                                            std::size_t most_areas, std::size_t most_dots);

/// `actual` faded, with the dots that differ in red (darker than expected) and blue (lighter), and yellow for what is
/// not compared. The pictures must be of one size.
Picture mark_changes(const Picture& expected, const Picture& actual, const PictureMask& mask);

/// Three enlarged panels: expected, actual, and that of mark_changes().
Picture draw_difference(const Picture& expected, const Picture& actual, const PictureMask& mask = {});

Picture enlarge(const Picture& picture, int factor);

/// "is blank" or "looks like noise", if a picture is unlikely to be what a test should expect. Otherwise empty.
std::string_view doubt_about(const Picture& picture);

}  // namespace boardless
