#include "sim/tools/profile/distribution.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace boardless {
namespace {

constexpr Cycle kSmallLimit = 4096;
constexpr std::size_t kPendingLimit = 4096;

void join_neighbours(std::vector<Distribution::Bin>& bins, int bits) {
    std::size_t kept = 0;
    for (const Distribution::Bin bin : bins) {
        if (kept > 0 && leading_bits(bins[kept - 1].value, bits) == leading_bits(bin.value, bits)) {
            bins[kept - 1] = {bin.value, bins[kept - 1].count + bin.count};
        } else {
            bins[kept++] = bin;
        }
    }
    bins.resize(kept);
}

/// Cuts the range of `bins` into `steps` of equal ratio.
std::vector<Distribution::Band> group(const std::vector<Distribution::Bin>& bins, std::size_t steps) {
    const auto scale = [&](Cycle value) { return std::log1p(value) - std::log1p(bins.front().value); };
    const double step_size = scale(bins.back().value) / static_cast<double>(steps);
    std::vector<Distribution::Band> bands;
    std::size_t last_step = 0;
    for (const Distribution::Bin& bin : bins) {
        const std::size_t step = std::min(steps - 1, static_cast<std::size_t>(scale(bin.value) / step_size));
        if (bands.empty() || step != last_step) {
            bands.push_back({.min = bin.value});
        }
        bands.back().max = bin.value;
        bands.back().count += bin.count;
        last_step = step;
    }
    return bands;
}

}  // namespace

Cycle leading_bits(Cycle value, int bits) {
    const int dropped = std::max(0, static_cast<int>(std::bit_width(value)) - bits);
    return value >> dropped << dropped;
}

void Distribution::add(Cycle value) {
    ++count_;
    total_ += value;
    min_ = std::min(min_, value);
    max_ = std::max(max_, value);
    if (value < kSmallLimit) {
        if (value >= small_.size()) {
            small_.resize(value + 1);
        }
        ++small_[value];
        return;
    }
    pending_.push_back(value);
    if (pending_.size() == kPendingLimit) {
        merge_pending();
    }
}

void Distribution::merge_pending() const {
    if (pending_.empty()) {
        return;
    }
    std::sort(pending_.begin(), pending_.end());
    std::vector<Bin> merged;
    auto known = large_.begin();
    for (const Cycle value : pending_) {
        while (known != large_.end() && known->value < value) {
            merged.push_back(*known++);
        }
        merged.push_back({value, 1});
    }
    merged.insert(merged.end(), known, large_.end());
    large_ = std::move(merged);
    pending_.clear();
    join_neighbours(large_, significant_bits_);
    while (large_.size() > kMaxBins) {
        significant_bits_ = std::min(significant_bits_, static_cast<int>(std::bit_width(max_))) - 1;
        join_neighbours(large_, significant_bits_);
    }
}

std::vector<Distribution::Bin> Distribution::bins() const {
    merge_pending();
    std::vector<Bin> result;
    for (Cycle value = 0; value < small_.size(); ++value) {
        if (small_[value] != 0) {
            result.push_back({value, small_[value]});
        }
    }
    result.insert(result.end(), large_.begin(), large_.end());
    return result;
}

std::vector<Distribution::Band> Distribution::histogram(std::size_t limit) const {
    constexpr std::size_t kFinestSteps = 1024;
    const std::vector<Bin> values = bins();
    std::vector<Band> bands;
    for (const Bin& bin : values) {
        bands.push_back({bin.value, bin.value, bin.count});
    }
    for (std::size_t steps = kFinestSteps; bands.size() > limit; steps = steps * 7 / 8) {
        bands = group(values, std::max(steps, limit));
    }
    return bands;
}

bool Distribution::is_exact() const {
    merge_pending();
    return significant_bits_ == 64;
}

Cycle Distribution::percentile(unsigned percent) const {
    const std::uint64_t rank = (count_ * percent + 99) / 100;
    std::uint64_t seen = 0;
    for (const Bin& bin : bins()) {
        seen += bin.count;
        if (seen >= rank) {
            return bin.value;
        }
    }
    return 0;
}

std::uint64_t Distribution::count_above(Cycle limit) const {
    std::uint64_t above = 0;
    for (const Bin& bin : bins()) {
        above += bin.value > limit ? bin.count : 0;
    }
    return above;
}

}  // namespace boardless
