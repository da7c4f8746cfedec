#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "sim/cli/report.hpp"
#include "sim/cli/run.hpp"
#include "sim/scenario/scenario.hpp"

namespace boardless {

/// Notices when files and folders change, appear or go.
class FileWatch {
public:
    /// Keeps the state that is known of `path`, if one is.
    void add(const std::filesystem::path& path);
    /// Takes the present state of every path as the known one.
    void refresh();
    bool has_changed() const;

private:
    std::map<std::filesystem::path, std::string> stamps_;
};

/// All that a run reads from files, before there is a board.
struct RunInputs {
    /// Adds what it reads to `watch`, also if it then throws InputError.
    static RunInputs load(const RunOptions& options, Probes least_probes, FileWatch& watch);

    /// What a scenario that is written to `file` must say to get the same board.
    Scenario recording_heading(const std::filesystem::path& file) const;

    Scenario scenario;  ///< With no file and no steps if there is none.
    ProjectChoice choice;
    BoardOptions board;
    Project project;
    std::shared_ptr<const Firmware> firmware;
    std::vector<PrintedVariable> printed;
};

/// Throws InputError now for a file that could not be written later. An empty path is no file.
void check_writable(const std::filesystem::path& path);

}  // namespace boardless
