#include "sim/support/picture/compare.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

namespace boardless {
namespace {

constexpr Picture::Color kBackground = 0x607080;
constexpr Picture::Color kDarker = 0xE01010;
constexpr Picture::Color kLighter = 0x1060FF;
constexpr Picture::Color kNotCompared = 0xF0E4B0;
constexpr int kPanelSide = 512;
constexpr int kGap = 12;

bool same_size(const Picture& a, const Picture& b) {
    return a.width == b.width && a.height == b.height;
}

unsigned brightness(Picture::Color color) {
    return ((color >> 16U & 0xFFU) + (color >> 8U & 0xFFU) + (color & 0xFFU)) / 3;
}

std::string name_color(Picture::Color color, bool monochrome) {
    if (monochrome) {
        return color == Picture::kDotOn ? "on" : "off";
    }
    return fmt::format("#{:06X}", color);
}

bool is_monochrome(const Picture& picture) {
    return std::ranges::all_of(picture.pixels,
                               [](auto dot) { return dot == Picture::kDotOn || dot == Picture::kDotOff; });
}

/// Squares of `side` dots. Those that have a changed dot and touch, if only at a corner, are one area.
class AreaGrid {
public:
    AreaGrid(const std::vector<std::pair<int, int>>& dots, int side) : side_(side) {
        for (const auto& [x, y] : dots) {
            cells_[{y / side, x / side}] = kUnnumbered;
        }
        for (auto& [cell, area] : cells_) {
            if (area == kUnnumbered) {
                flood(cell, areas_++);
            }
        }
    }

    std::size_t areas() const { return areas_; }
    std::size_t area_at(int x, int y) const { return cells_.at({y / side_, x / side_}); }

private:
    using Cell = std::pair<int, int>;  // Row and column.
    static constexpr std::size_t kUnnumbered = SIZE_MAX;

    void flood(Cell start, std::size_t area) {
        for (std::vector<Cell> open{start}; !open.empty();) {
            const auto [row, column] = open.back();
            open.pop_back();
            for (int i = 0; i < 9; ++i) {
                const auto near = cells_.find({row + i / 3 - 1, column + i % 3 - 1});
                if (near != cells_.end() && near->second == kUnnumbered) {
                    near->second = area;
                    open.push_back(near->first);
                }
            }
        }
    }

    int side_;
    std::map<Cell, std::size_t> cells_;
    std::size_t areas_ = 0;
};

/// For dots that come in reading order.
void extend(Rectangle& bounds, int x, int y) {
    const bool is_first = bounds.width == 0;
    const int left = is_first ? x : std::min(bounds.x, x);
    const int top = is_first ? y : bounds.y;
    bounds = {left, top, std::max(bounds.x + bounds.width, x + 1) - left, y + 1 - top};
}

Picture side_by_side(const std::vector<Picture>& panels) {
    int width = kGap;
    int height = 0;
    for (const Picture& panel : panels) {
        width += panel.width + kGap;
        height = std::max(height, panel.height);
    }
    Picture sheet(width, height + 2 * kGap, kBackground);
    int left = kGap;
    for (const Picture& panel : panels) {
        for (int y = 0; y < panel.height; ++y) {
            for (int x = 0; x < panel.width; ++x) {
                sheet.at(left + x, kGap + y) = panel.at(x, y);
            }
        }
        left += panel.width + kGap;
    }
    return sheet;
}

}  // namespace

bool PictureMask::covers(int x, int y) const {
    return (!region || region->contains(x, y)) &&
           std::ranges::none_of(ignore, [&](const Rectangle& area) { return area.contains(x, y); });
}

PictureDifference compare_pictures(const Picture& expected, const Picture& actual, const PictureMask& mask) {
    PictureDifference difference;
    for (int y = 0; y < actual.height; ++y) {
        for (int x = 0; x < actual.width; ++x) {
            if (expected.at(x, y) == actual.at(x, y) || !mask.covers(x, y)) {
                continue;
            }
            if (difference.dots++ == 0) {
                difference.first_x = x;
                difference.first_y = y;
            }
            extend(difference.bounds, x, y);
        }
    }
    return difference;
}

std::optional<std::string> describe_difference(const Picture& expected, const Picture& actual,
                                               const PictureMask& mask) {
    if (!same_size(expected, actual)) {
        return fmt::format("the reference has the wrong size: it is {}x{}, and the display {}x{}", expected.width,
                           expected.height, actual.width, actual.height);
    }
    const auto [dots, x, y, bounds] = compare_pictures(expected, actual, mask);
    if (dots == 0) {
        return std::nullopt;
    }
    const bool monochrome = is_monochrome(expected) && is_monochrome(actual);
    std::string text = fmt::format("{} {}, the first at ({}, {}), which is {} and should be {}", dots,
                                   dots == 1 ? "dot differs" : "dots differ", x, y,
                                   name_color(actual.at(x, y), monochrome), name_color(expected.at(x, y), monochrome));
    if (dots > 1) {
        text += fmt::format("; all lie in x {}-{}, y {}-{}", bounds.x, bounds.x + bounds.width - 1, bounds.y,
                            bounds.y + bounds.height - 1);
    }
    return text;
}

std::vector<ChangedArea> find_changed_areas(const Picture& expected, const Picture& actual, const PictureMask& mask,
                                            std::size_t most_areas, std::size_t most_dots) {
    std::vector<std::pair<int, int>> dots;
    for (int y = 0; y < actual.height; ++y) {
        for (int x = 0; x < actual.width; ++x) {
            if (expected.at(x, y) != actual.at(x, y) && mask.covers(x, y)) {
                dots.emplace_back(x, y);
            }
        }
    }
    int side = 4;
    AreaGrid grid(dots, side);
    while (grid.areas() > most_areas) {
        grid = AreaGrid(dots, side *= 2);
    }
    const bool monochrome = is_monochrome(expected) && is_monochrome(actual);
    std::vector<ChangedArea> areas(grid.areas());
    for (const auto& [x, y] : dots) {
        ChangedArea& area = areas[grid.area_at(x, y)];
        extend(area.bounds, x, y);
        ++area.dots;
        if (area.first_dots.size() * areas.size() < most_dots) {
            area.first_dots.push_back(
                {x, y, name_color(expected.at(x, y), monochrome), name_color(actual.at(x, y), monochrome)});
        }
    }
    return areas;
}

Picture mark_changes(const Picture& expected, const Picture& actual, const PictureMask& mask) {
    Picture marks(actual.width, actual.height);
    for (int y = 0; y < actual.height; ++y) {
        for (int x = 0; x < actual.width; ++x) {
            const unsigned level = brightness(actual.at(x, y));
            if (!mask.covers(x, y)) {
                marks.at(x, y) = kNotCompared;
            } else if (expected.at(x, y) == actual.at(x, y)) {
                marks.at(x, y) = (0xC0 + level / 4) * 0x010101;
            } else {
                marks.at(x, y) = level < brightness(expected.at(x, y)) ? kDarker : kLighter;
            }
        }
    }
    return marks;
}

Picture draw_difference(const Picture& expected, const Picture& actual, const PictureMask& mask) {
    const int longest = std::max({expected.width, expected.height, actual.width, actual.height, 1});
    const int factor = longest > kPanelSide ? 1 : std::clamp(kPanelSide / longest, 2, 16);
    std::vector<Picture> panels{enlarge(expected, factor), enlarge(actual, factor)};
    if (same_size(expected, actual)) {
        panels.push_back(enlarge(mark_changes(expected, actual, mask), factor));
    }
    return side_by_side(panels);
}

Picture enlarge(const Picture& picture, int factor) {
    Picture large(picture.width * factor, picture.height * factor);
    for (int y = 0; y < large.height; ++y) {
        for (int x = 0; x < large.width; ++x) {
            large.at(x, y) = picture.at(x / factor, y / factor);
        }
    }
    return large;
}

std::string_view doubt_about(const Picture& picture) {
    if (std::ranges::adjacent_find(picture.pixels, std::not_equal_to()) == picture.pixels.end()) {
        return "is blank";
    }
    // In noise, half of the dots differ from their neighbour in each direction, or nearly all if there are colours.
    std::array<double, 3> changes{};
    const double dots = (picture.width - 1.0) * (picture.height - 1.0);
    for (int y = 1; y < picture.height; ++y) {
        for (int x = 1; x < picture.width; ++x) {
            changes[0] += picture.at(x, y) != picture.at(x - 1, y) ? 1 : 0;
            changes[1] += picture.at(x, y) != picture.at(x, y - 1) ? 1 : 0;
            changes[2] += picture.at(x, y) != picture.at(x - 1, y - 1) ? 1 : 0;
        }
    }
    const auto is_random = [&](double count) { return std::abs(count / dots - 0.5) < 0.06 || count / dots > 0.98; };
    return dots > 0 && std::ranges::all_of(changes, is_random) ? "looks like noise" : "";
}

}  // namespace boardless
