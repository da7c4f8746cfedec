#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace boardless {

/// The queries that a build made of the file system, each with the answer that the build went by. A result is up to
/// date while every query still has that answer. Paths stay as they were spelled, so links are followed anew each time.
class Inputs {
public:
    using Path = std::filesystem::path;

    /// Throws InputError.
    std::string read(const Path& file);
    /// For a file that other code is about to read. It need not exist.
    void note_contents(const Path& file) { ask({Kind::Contents, file, ""}); }
    /// The names in `folder` that match a shell pattern. `**` matches the folders.
    void note_names(const Path& folder, const std::string& pattern) { ask({Kind::Names, folder, pattern}); }

    /// Its canonical path, if it is a regular file.
    std::optional<Path> find_file(const Path& path) { return find({Kind::File, path, ""}); }
    /// Its canonical path, if it is a folder.
    std::optional<Path> find_folder(const Path& path) { return find({Kind::Folder, path, ""}); }
    // As in windows_paths.hpp.
    std::optional<Path> find_ignoring_case(const Path& folder, const std::string& written) {
        return find({Kind::IgnoringCase, folder, written});
    }
    std::optional<Path> find_by_tail(const Path& folder, const std::string& written) {
        return find({Kind::ByTail, folder, written});
    }

    /// A query that got two different answers counts as changed from then on.
    void merge(const Inputs& other);
    bool have_changed() const;
    /// Takes the present answers as the known ones.
    void refresh();

    std::size_t size() const { return answers_.size(); }
    /// Those that were read.
    std::vector<std::string> files() const;

    std::string encode() const;
    static Inputs decode(const std::string& bytes);

private:
    enum class Kind : char { Contents, Names, File, Folder, IgnoringCase, ByTail };
    using Query = std::tuple<Kind, std::string, std::string>;

    /// Empty where nothing is found.
    static std::string answer(const Query& query);
    std::string ask(const Query& query);
    std::optional<Path> find(const Query& query);
    void record(const Query& query, const std::string& answer);

    std::map<Query, std::string> answers_;
};

}  // namespace boardless
