#include "sim/engine/source/compiler/lower/source_index.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Function.h>

#include "sim/engine/source/compiler/conventions.hpp"
#include "sim/engine/source/compiler/link/source_places.hpp"

namespace boardless::compiler {
namespace {

template <typename Key, typename Item>
std::uint32_t number(std::map<Key, std::uint32_t>& numbers, const Key& key, std::vector<Item>& items,
                     const Item& item) {
    const auto [entry, is_new] = numbers.try_emplace(key, items.size());
    if (is_new) {
        items.push_back(item);
    }
    return entry->second;
}

}  // namespace

FileId SourceIndex::file(const std::string& path) {
    return number(files_, path, manifest_.program.files, path);
}

// The copies of a header's static function, and a function and its inlined bodies, are all one function to the user.
FunctionId SourceIndex::add_function(const FunctionInfo& info) {
    return number(functions_, {info.name, info.file, info.line}, manifest_.program.functions, info);
}

FunctionId SourceIndex::function(const llvm::Function& function) {
    const auto [entry, is_new] = known_functions_.try_emplace(&function);
    if (is_new) {
        const SourcePlace start = place_of(function);
        entry->second = add_function({.name = source_name_of(function),
                                      .file = file(start.file),
                                      .line = start.line,
                                      .is_library = function.hasFnAttribute(kLibraryAttribute)});
    }
    return entry->second;
}

SiteId SourceIndex::site(const llvm::Function& within, const llvm::DILocation* location, const std::string& subject) {
    Site site{.place = {.function = function(within)}, .subject = subject};
    if (location != nullptr && location->getInlinedAt() != nullptr) {
        const llvm::DISubprogram* inlined = location->getScope()->getSubprogram();
        site.inlined_at = static_cast<int>(this->site(within, location->getInlinedAt()));
        site.place.function = add_function({.name = inlined->getName().str(),
                                            .file = file(path_of(inlined->getFile())),
                                            .line = static_cast<int>(inlined->getLine()),
                                            .is_library = within.hasFnAttribute(kLibraryAttribute)});
    }
    const bool has_line = location != nullptr && location->getLine() != 0;
    site.place.file =
        has_line ? file(path_of(location->getFile())) : manifest_.program.functions[site.place.function].file;
    site.place.line =
        has_line ? static_cast<int>(location->getLine()) : manifest_.program.functions[site.place.function].line;
    return number(sites_, {site.place, site.inlined_at, subject}, manifest_.sites, site);
}

}  // namespace boardless::compiler
