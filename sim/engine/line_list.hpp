#pragma once

#include <map>
#include <vector>

#include "sim/engine/cpu.hpp"

namespace boardless {

/// Gives each line of each function one index in the result of Cpu::line_costs().
class LineList {
public:
    /// Its index, which is new only the first time.
    std::size_t add(const IndexedPlace& place) {
        const auto [entry, is_new] = indexes_.try_emplace(place, lines_.size());
        if (is_new) {
            lines_.push_back({place});
        }
        return entry->second;
    }
    bool contains(const IndexedPlace& place) const { return indexes_.contains(place); }

    /// All with no cost.
    const std::vector<LineCost>& lines() const { return lines_; }

private:
    std::map<IndexedPlace, std::size_t> indexes_;
    std::vector<LineCost> lines_;
};

}  // namespace boardless
