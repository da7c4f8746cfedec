// MPLAB X: nbproject/configurations.xml.

#include <fmt/core.h>

#include <algorithm>
#include <pugixml.hpp>
#include <set>

#include "peripherals/device/device.hpp"
#include "sim/mplab/importer.hpp"
#include "sim/support/files.hpp"
#include "sim/support/input_error.hpp"
#include "sim/support/names.hpp"

namespace boardless::mplab {

namespace fs = std::filesystem;

namespace {

class ProjectFile {
public:
    explicit ProjectFile(const fs::path& file) : file_(file), text_(read_file(file)) {
        if (const pugi::xml_parse_result result = document_.load_buffer(text_.data(), text_.size()); !result) {
            throw InputError(file, line_at(result.offset),
                             fmt::format("this is not valid XML ({}); restore the file, or name the C files instead",
                                         to_lower(result.description())));
        }
    }

    pugi::xml_node root() const { return document_.child("configurationDescriptor"); }
    fs::path folder() const { return file_.parent_path().parent_path(); }

    int line_at(std::ptrdiff_t offset) const {
        const auto end = text_.begin() + std::clamp<std::ptrdiff_t>(offset, 0, std::ssize(text_));
        return 1 + static_cast<int>(std::count(text_.begin(), end, '\n'));
    }

    std::vector<std::string> configuration_names() const {
        std::vector<std::string> names;
        for (const pugi::xml_node conf : root().child("confs").children("conf")) {
            names.emplace_back(conf.attribute("name").value());
        }
        return names;
    }

    /// With no name: the first one for a chip that is supported, or else the first.
    pugi::xml_node configuration(const std::optional<std::string>& name) const {
        const pugi::xml_node all = root().child("confs");
        if (!all.child("conf")) {
            throw InputError(file_, 0, "this MPLAB X project has no configuration; name its C files instead");
        }
        if (!name) {
            const pugi::xml_node supported = all.find_child([](pugi::xml_node conf) {
                return find_device(trimmed(conf.child("toolsSet").child_value("targetDevice"))) != nullptr;
            });
            return supported ? supported : all.child("conf");
        }
        if (const pugi::xml_node named = all.find_child_by_attribute("conf", "name", name->c_str())) {
            return named;
        }
        throw InputError(
            file_, line_at(all.offset_debug()),
            fmt::format("there is no configuration '{}'{}", *name, suggest_name(*name, configuration_names())));
    }

private:
    fs::path file_;
    std::string text_;
    pugi::xml_document document_;
};

std::string_view property(pugi::xml_node conf, const char* tool, const char* key) {
    return conf.child(tool).find_child_by_attribute("property", "key", key).attribute("value").value();
}

void import_files(const ProjectFile& file, pugi::xml_node conf, Importer& importer) {
    std::set<std::string_view> excluded;
    for (const pugi::xml_node item : conf.children("item")) {
        const std::string_view path = item.attribute("path").value();
        if (item.attribute("ex").as_bool()) {
            excluded.insert(path);
        } else if (item.attribute("overriding").as_bool()) {
            importer.note(fmt::format("{} has options of its own, which are ignored; it gets the project's", path));
        }
    }
    // What lies under "Important Files" is not built.
    const char* built = ".//itemPath[not(ancestor::logicalFolder[@projectFiles='false'])]";
    pugi::xpath_node_set items = file.root().select_nodes(built);
    items.sort();
    for (const pugi::xpath_node& item : items) {
        if (const std::string_view path = trimmed(item.node().child_value()); !excluded.contains(path)) {
            importer.add_file(path);
        }
    }
    for (const pugi::xpath_node& archive : conf.select_nodes(".//linkerLibFileItem")) {
        importer.add_file(trimmed(archive.node().child_value()));
    }
}

void import_search_paths_and_macros(pugi::xml_node conf, Importer& importer) {
    importer.add_include_folders(property(conf, "C30", "extra-include-directories"));
    importer.add_include_folders(property(conf, "C30Global", "common-include-directories"));
    importer.add_macros(property(conf, "C30", "preprocessor-macros"));
    importer.add_macros(property(conf, "C30Global", "oXC16glb-macros"));
}

/// A library project's sources and settings join the program's.
void import_libraries(pugi::xml_node conf, Importer& importer, MplabProject& project, std::set<fs::path>& seen) {
    for (const pugi::xpath_node& item : conf.select_nodes(".//linkerLibProjectItem/makeArtifact")) {
        const std::string folder = item.node().attribute("PL").value();
        const auto path = importer.locate(folder + "/nbproject/configurations.xml");
        if (!path) {
            importer.note(fmt::format("the library project {} is missing; it is left out", folder));
        } else if (seen.insert(fs::canonical(*path)).second) {
            const ProjectFile file(*path);
            const std::string name = item.node().attribute("CN").value();
            const pugi::xml_node chosen = file.configuration(name.empty() ? std::nullopt : std::optional(name));
            importer.note(
                fmt::format("the library project {} shares the program's include folders, macros and level", folder));
            Importer library(project, file.folder());
            import_files(file, chosen, library);
            import_search_paths_and_macros(chosen, library);
            import_libraries(chosen, library, project, seen);
            library.finish();
        }
    }
}

}  // namespace

MplabProject read_mplab_x(const fs::path& path, const std::optional<std::string>& configuration) {
    const ProjectFile file(path);
    const pugi::xml_node conf = file.configuration(configuration);
    const std::string name = conf.attribute("name").value();
    const pugi::xml_node device = conf.child("toolsSet").child("targetDevice");

    MplabProject project{.file = path, .device_line = device ? file.line_at(device.offset_debug()) : 0};
    project.build.device = trimmed(device.child_value());
    Importer importer(project, file.folder());
    if (!configuration && file.configuration_names().size() > 1) {
        importer.note(fmt::format("using the configuration '{}'; --conf picks another", name));
    }
    import_files(file, conf, importer);
    import_search_paths_and_macros(conf, importer);
    std::string identifier = name;
    std::ranges::replace_if(identifier, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
    importer.add_macros(fmt::format("XPRJ_{0}={0}", identifier));
    importer.set_level(property(conf, "C30", "optimization-level"));
    importer.set_heap(property(conf, "C30-LD", "heap-size"));
    // The key reads backwards: it is the box "Use 64-bit double".
    project.build.wide_double = property(conf, "C30", "enable-short-double") == "true";
    for (const char* tool : {"C30Global", "C30", "C30-LD"}) {
        importer.add_options(conf.child(tool).child("appendMe").attribute("value").value());
    }
    std::set<fs::path> seen{fs::canonical(path)};
    import_libraries(conf, importer, project, seen);
    importer.finish();
    return project;
}

}  // namespace boardless::mplab
