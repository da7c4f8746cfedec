#pragma once

#include <cstdint>
#include <vector>

#include "peripherals/core/time.hpp"

namespace boardless {

/// `value` with all but its highest `bits` significant bits cleared.
Cycle leading_bits(Cycle value, int bits);

/// How often each cycle count came up, in bounded memory. Exact until there are more than kMaxBins different large
/// values; then neighbours share a bin. Count, total, min and max always stay exact.
class Distribution {
public:
    static constexpr std::size_t kMaxBins = 16384;

    struct Bin {
        Cycle value = 0;  ///< The largest that fell into it.
        std::uint64_t count = 0;
    };
    struct Band {
        Cycle min = 0;
        Cycle max = 0;
        std::uint64_t count = 0;
    };

    void add(Cycle value);

    std::uint64_t count() const { return count_; }
    Cycle total() const { return total_; }
    // All of these are 0 while there are no values.
    Cycle min() const { return count_ == 0 ? 0 : min_; }
    Cycle max() const { return max_; }
    Cycle mean() const { return count_ == 0 ? 0 : (total_ + count_ / 2) / count_; }
    /// The least value that `percent` of all do not exceed.
    Cycle percentile(unsigned percent) const;
    std::uint64_t count_above(Cycle limit) const;

    /// At most `limit` bands, in rising order. Values are grouped by their ratio, as finely as the limit allows, and
    /// empty bands are left out: so a rare costly case stands apart from a common cheap one.
    std::vector<Band> histogram(std::size_t limit) const;
    /// In rising order.
    std::vector<Bin> bins() const;
    bool is_exact() const;

private:
    void merge_pending() const;

    std::uint64_t count_ = 0;
    Cycle total_ = 0;
    Cycle min_ = kNever;
    Cycle max_ = 0;
    // Short calls come too fast to be sorted, so they are counted in a table.
    std::vector<std::uint64_t> small_;
    mutable std::vector<Cycle> pending_;
    mutable std::vector<Bin> large_;
    mutable int significant_bits_ = 64;
};

}  // namespace boardless
