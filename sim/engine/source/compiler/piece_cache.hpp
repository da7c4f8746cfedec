#pragma once

#include <optional>
#include <string>

#include "sim/support/cache/module_cache.hpp"

namespace boardless::compiler {

/// The results of the slow steps, by file, so that an edit costs little more than its own file.
class PieceCache {
public:
    using Piece = ModuleCache::Piece;

    /// `setup` is what every piece depends on: this program, and the chip.
    PieceCache(const std::filesystem::path& folder, std::string setup)
        : cache_(ModuleCache::in(folder)), setup_(std::move(setup)) {}

    std::optional<Piece> find(const std::string& recipe) const { return cache_.find_piece(setup_ + recipe); }
    void keep(const std::string& recipe, const Piece& piece) const { cache_.keep_piece(setup_ + recipe, piece); }

private:
    ModuleCache cache_;
    std::string setup_;
};

}  // namespace boardless::compiler
