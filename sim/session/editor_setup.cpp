#include "sim/session/editor_setup.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include "sim/engine/source/module/compiled_module.hpp"
#include "sim/support/files.hpp"
#include "sim/support/input_error.hpp"
#include "sim/support/names.hpp"

namespace boardless {
namespace {

constexpr const char* kOwnFolder = ".boardless";

constexpr const char* kClangdSettings =
    R"(# clangd knows neither the dsPIC's registers nor its constraints in inline assembly.
Diagnostics:
  Suppress: [asm_unknown_register_name, asm_invalid_input_constraint, asm_invalid_output_constraint]
  UnusedIncludes: None
)";

constexpr const char* kLaunchSettings = R"({
    "version": "0.2.0",
    "configurations": [
        { "type": "boardless", "request": "launch", "name": "boardless", "cwd": "${workspaceFolder}", "args": ["-O0"] }
    ]
}
)";

void add_commands(nlohmann::ordered_json& commands, const BuildRequest& request, const std::filesystem::path& folder) {
    const std::vector<std::string> flags = editor_flags(request, folder / kOwnFolder / "include");
    for (const std::filesystem::path& source : request.sources) {
        if (to_lower(source.extension().string()) == ".c") {
            std::vector<std::string> arguments{"clang"};
            arguments.insert(arguments.end(), flags.begin(), flags.end());
            arguments.insert(arguments.end(), {"-c", source.lexically_normal()});
            commands.push_back({{"directory", folder.string()}, {"file", arguments.back()}, {"arguments", arguments}});
        }
    }
}

}  // namespace

std::vector<std::string> set_up_editor(const Project& project) {
    if (project.build.sources.empty()) {
        throw InputError("an editor needs the firmware's sources; name a project that has them");
    }
    const std::filesystem::path folder =
        std::filesystem::absolute(project.folder / "").lexically_normal().parent_path();
    std::filesystem::create_directories(folder / kOwnFolder / "include");
    nlohmann::ordered_json commands = nlohmann::ordered_json::array();
    add_commands(commands, project.build, folder);
    for (BuildRequest library : project.build.libraries) {
        library.device = project.build.device;
        library.imported_chip = project.build.imported_chip;
        add_commands(commands, library, folder);
    }
    const std::string text = commands.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";

    std::vector<std::string> lines;
    const auto is_taken = [](const std::filesystem::path& path) {
        return std::filesystem::exists(std::filesystem::symlink_status(path));
    };
    // The copy tells whether the file beside the project is still as it was written.
    const std::filesystem::path database = folder / "compile_commands.json";
    const std::filesystem::path copy = folder / kOwnFolder / database.filename();
    const bool is_users = is_taken(database) && (!is_taken(copy) || !std::filesystem::is_regular_file(database) ||
                                                 read_file(database) != read_file(copy));
    write_file(copy, text);
    if (is_users) {
        lines.push_back(fmt::format(
            "Left {} as it is. Remove it and run this again, or start clangd with --compile-commands-dir={}",
            display_path(database), display_path(copy.parent_path())));
    } else {
        write_file(database, text);
        lines.push_back("Wrote " + display_path(database));
    }
    for (const auto& [path, settings] : {std::pair(folder / ".clangd", kClangdSettings),
                                         {folder / ".vscode/launch.json", kLaunchSettings},
                                         {folder / kOwnFolder / ".gitignore", "*\n"}}) {
        if (!is_taken(path)) {
            write_file(path, settings);
            lines.push_back("Wrote " + display_path(path));
        }
    }
    return lines;
}

}  // namespace boardless
