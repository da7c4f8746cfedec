#include "sim/session/verilog/verilate.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <map>
#include <regex>
#include <set>
#include <utility>

#include "sim/support/cache/build_tool.hpp"
#include "sim/support/cache/module_cache.hpp"
#include "sim/support/files.hpp"
#include "sim/support/input_error.hpp"
#include "sim/support/installation.hpp"

namespace boardless {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

template <typename Visit>
void for_each_match(const std::string& text, const char* pattern, Visit visit) {
    const std::regex expression(pattern);
    std::for_each(std::sregex_iterator(text.begin(), text.end(), expression), std::sregex_iterator(), visit);
}

/// Puts Verilator's "%Error: file:3:7: text" as "file:3: error: text", like every other message.
[[noreturn]] void throw_verilator_error(const PartSetup& setup, const std::string& messages, const fs::path& work) {
    const std::regex placed(R"(%Error[-\w]*: ([^\n]+?):(\d+):\d+: ([^\n]*(\n [^\n]*)*))");
    if (std::smatch match; std::regex_search(messages, match, placed)) {
        throw InputError(fs::weakly_canonical(work / match[1].str()), std::stoi(match[2]), match[3]);
    }
    throw InputError(setup.place, fmt::format("Verilator cannot build '{}':\n{}", setup.id, messages));
}

/// Notes a file that Verilator names by way of a folder's link, and each file that it could take instead: the same name
/// in any folder, with or without one of its extensions.
void note_design_file(const fs::path& named, const Words& sources, Inputs& inputs) {
    if (named.is_absolute()) {
        inputs.note_contents(named);
        return;
    }
    const fs::path below_link = named.string().substr(named.string().find('/') + 1);
    for (const fs::path source : sources) {
        const fs::path file = source.parent_path() / below_link;
        for (const std::string extension : {"", ".v", ".sv"}) {
            inputs.note_contents(file.string() + extension);
            inputs.note_contents(fs::path(file).replace_extension().string() + extension);
        }
    }
}

void remove_outputs(const fs::path& work) {
    for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(work), {})) {
        if (!fs::is_symlink(file)) {
            fs::remove(file);
        }
    }
}

/// Verilator tells what it read only afterwards. So it runs until it reads nothing that was not noted beforehand.
void run_verilator(const PartSetup& setup, const Words& sources, const fs::path& work, Inputs& inputs) {
    Words command{"verilator",
                  "--cc",
                  "--prefix",
                  "Vdesign",
                  "--Mdir",
                  ".",
                  "--top-module",
                  setup.text("top"),
                  "--no-timing",
                  "--assert",
                  "-Wno-fatal",
                  "--x-assign",
                  "0",
                  "--x-initial",
                  "0"};
    // Verilator cuts a path at its first space, so it gets each folder through a link with a plain name.
    for (std::size_t i = 0; i < sources.size(); ++i) {
        const fs::path source = sources[i];
        const fs::path link = fmt::format("folder{}", i);
        fs::create_directory_symlink(source.parent_path(), work / link);
        command.insert(command.end(), {"-I" + link.string(), link / source.filename()});
        note_design_file(link / source.filename(), sources, inputs);
    }
    const auto note = [&](const std::smatch& file) { note_design_file(file[1].str(), sources, inputs); };
    for (std::size_t noted = 0; std::exchange(noted, inputs.size()) != inputs.size();) {
        remove_outputs(work);
        if (const ProcessResult result = run_build_tool(command, work, work); result.exit_code != 0) {
            // The messages name the files that are wrong, and the places where a missing one was looked for.
            for_each_match(result.errors, R"((folder\d+/[^\s:]+))", note);
            throw_verilator_error(setup, result.errors, work);
        }
        for_each_match(read_file(work / "Vdesign__verFiles.dat"), R"re(\nS [ \d]+"(.*)")re", note);
    }
}

/// One file with Verilator's library, its output, and the list of the design's ports.
std::string whole_design(const fs::path& work) {
    std::string text = "#include <verilated.cpp>\n#include <verilated_threads.cpp>\n";
    for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(work), {})) {
        if (file.extension() == ".cpp") {
            text += fmt::format("#include \"{}\"\n", file.filename().string());
        }
    }
    text +=
        "#include <design_adapter.hpp>\nstruct Adapter : VerilatedDesign<Vdesign> {\n"
        "using Direction = boardless::DesignPort::Direction;\n"
        "std::vector<boardless::DesignPort> ports() override { return {\n";
    const std::map<std::string, std::string> directions{{"IN", "In"}, {"OUT", "Out"}, {"INOUT", "InOut"}};
    for_each_match(
        read_file(work / "Vdesign.h"), R"(VL_(INOUT|IN|OUT)\w*\(&(\w+),(\d+),(\d+))", [&](const std::smatch& port) {
            text += fmt::format("{{\"{0}\", Direction::{1}, {2}, &model.{0}, sizeof model.{0}}},\n", port[2].str(),
                                directions.at(port[1]), std::stoi(port[3]) - std::stoi(port[4]) + 1);
        });
    return text + "}; } };\nextern \"C\" boardless::Design* boardless_make_design() { return new Adapter; }\n";
}

void compile_design(const PartSetup& setup, const fs::path& work, const fs::path& library) {
    std::string root = run_build_tool({"verilator", "--getenv", "VERILATOR_ROOT"}, work).output;
    root.erase(root.find_last_not_of('\n') + 1);
    write_file(work / "whole.cxx", whole_design(work));
    // Standard output belongs to the firmware's UART, so $display goes to standard error.
    const ProcessResult result = run_build_tool(
        {"clang++-19", "-std=c++17", "-O1", "-w", "-shared", "-fPIC", "-Wl,-Bsymbolic", "-DVL_USER_FINISH",
         "-DVL_USER_STOP", "-DVL_USER_FATAL", "-DVL_TIME_CONTEXT", "-DVL_PRINTF(...)=fprintf(stderr, __VA_ARGS__)",
         "-I" + root + "/include", "-I" + root + "/include/vltstd", "-I" + (share_folder() / "verilog").string(),
         work / "whole.cxx", "-o", library},
        work);
    if (result.exit_code != 0) {
        throw InputError(setup.place, fmt::format("the C++ that Verilator made of '{}' does not compile:\n{}", setup.id,
                                                  result.errors));
    }
}

}  // namespace

std::shared_ptr<const SharedLibrary> verilate(const PartSetup& setup) {
    const auto& sources = std::get<Words>(setup.settings.at("sources"));
    const char* root = std::getenv("VERILATOR_ROOT");
    std::string recipe =
        fmt::format("verilog {} {} {}", setup.text("top"), share_folder().string(), root != nullptr ? root : "");
    for (const std::string& source : sources) {
        recipe += '\0' + source;
    }
    const auto build = [&](const fs::path& work, const fs::path& library, Inputs& inputs) {
        inputs.note_contents(share_folder() / "verilog/design_abi.hpp");
        inputs.note_contents(share_folder() / "verilog/design_adapter.hpp");
        run_verilator(setup, sources, work, inputs);
        compile_design(setup, work, library);
        return std::string();
    };
    return ModuleCache::of_user().find_or_build(recipe, build).library;
}

}  // namespace boardless
