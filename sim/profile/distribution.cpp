#include "sim/profile/distribution.hpp"

#include <algorithm>
#include <bit>

namespace boardless {
namespace {

constexpr Cycle kSmallLimit = 4096;
constexpr std::size_t kPendingLimit = 4096;

Cycle leading_bits(Cycle value, int bits) {
    const int dropped = std::max(0, static_cast<int>(std::bit_width(value)) - bits);
    return value >> dropped << dropped;
}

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

}  // namespace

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
