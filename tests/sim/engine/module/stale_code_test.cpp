// Whatever happens to a project's files, a build from the cache equals one from nothing.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cstdlib>
#include <random>
#include <set>

#include "sim/engine/source/module/compiled_module.hpp"
#include "sim/support/input_error.hpp"
#include "tests/harness/workspace.hpp"

namespace boardless::test {
namespace {

namespace fs = std::filesystem;

class StaleCode : public testing::Test, protected Workspace {
protected:
    ~StaleCode() override { unsetenv("BOARDLESS_CACHE"); }

    void write_main(const std::string& file, const std::string& heading) {
        request_.sources = {write(file, heading + "\nchar value = V; int main(void) { return value; }")};
    }
    /// The initial values of the firmware's variables, its files and its warnings; or else the compiler's errors.
    std::string build(const std::string& cache = "warm") const {
        setenv("BOARDLESS_CACHE", path(cache).c_str(), 1);
        try {
            const Manifest manifest = compile_module(request_).manifest;
            std::string text;
            for (const std::uint8_t byte : manifest.segments.at(0).bytes) {
                text += fmt::format("{} ", byte);
            }
            for (const std::string& file : manifest.program.files) {
                text += file + '\n';
            }
            return text + manifest.program.warnings;
        } catch (const InputError& error) {
            return error.what();
        }
    }
    int value() const { return std::atoi(build().c_str()); }
    void link(const std::string& name, const std::string& target) const {
        fs::remove(path(name));
        fs::create_symlink(path(target), path(name));
    }

    BuildRequest request_{.device = std::string(kDefaultDevice)};
};

TEST_F(StaleCode, AFileThatAppearsEarlierInTheSearchWins) {
    struct Case {
        std::string heading;
        std::string first;
        std::string shadow;
    };
    int number = 0;
    for (const auto& [heading, first, shadow] : std::initializer_list<Case>{
             {"#include \"logo.xbm\"", "two/logo.xbm", "one/logo.xbm"},
             {"#define CONFIG \"cfg.h\"\n#include CONFIG", "two/cfg.h", "src/cfg.h"},
             {"#include \"Drv\\cfg.h\"", "two/drv/cfg.h", "one/drv/cfg.h"},
             {"#include \"C:\\game\\drv\\cfg.h\"", "two/cfg.h", "two/drv/cfg.h"},
             {"#if __has_include(<b>)\n#include <b>\n#else\n#include <a>\n#endif", "one/a", "two/b"},
             {"#include <uart.h>\n#ifndef V\n#define V 1\n#endif", "one/unrelated.h", "src/UART.H"}}) {
        const std::string folder = std::to_string(++number) + "/";
        request_.include_folders = {path(folder + "one"), path(folder + "two")};
        write_main(folder + "src/main.c", heading);
        write(folder + first, "#define V 1");
        EXPECT_EQ(value(), 1) << heading;
        write(folder + shadow, "#define V 2");
        EXPECT_EQ(value(), 2) << heading;
    }
}

TEST_F(StaleCode, LinksAreFollowedAnew) {
    write("real/core/v.h", "#define V 1\n#warning here");
    write("other/core/v.h", "#define V 3");
    write("core/v.h", "#define V 9");
    write_main("other/app/main.c", "#include \"../core/v.h\"");
    write_main("real/app/main.c", "#include \"../core/v.h\"");
    link("app", "real/app");
    request_.sources = {path("app/main.c")};
    EXPECT_THAT(build(), testing::AllOf(testing::StartsWith("1 "), testing::HasSubstr("real/core/v.h:2")));
    write("real/core/v.h", "#define V 2");
    EXPECT_EQ(value(), 2);
    link("app", "other/app");
    EXPECT_EQ(value(), 3);
}

TEST_F(StaleCode, AFoldersNameMayHoldAnything) {
    const std::string folder = "a \"b\\c;d=e:f\n$g%\xE9/";
    write_main(folder + "main.c", "#include \"V.h\"\n#define V (W + sizeof __FILE__)");
    for (const int number : {1, 2}) {
        write(folder + "v.h", fmt::format("#define W {}\r\n", number));
        EXPECT_EQ(value(), number + sizeof "main.c");
    }
}

TEST_F(StaleCode, TheHostsIncludePathIsIgnored) {
    write_main("main.c", "#include \"v.h\"");
    for (const char* variable : {"CPATH", "C_INCLUDE_PATH"}) {
        setenv(variable, write("host/v.h", "#define V 1").parent_path().c_str(), 1);
        EXPECT_THAT(build(), testing::HasSubstr("'v.h' file not found"));
        unsetenv(variable);
    }
}

TEST_F(StaleCode, AFileThatIsReplacedDuringTheCompileIsReadAgain) {
    write_main("main.c", "#include \"v.h\"");
    write("v.h", "#define V 1");
    fs::last_write_time(write("next.h", "#define V 2"), fs::last_write_time(path("v.h")));
    // The linker runs after every source has been read.
    fs::permissions(write("tools/ld", fmt::format("#!/bin/sh\nmv '{}' '{}'\nPATH=${{PATH#*:}} exec ld \"$@\"",
                                                  path("next.h").string(), path("v.h").string())),
                    fs::perms::owner_all);
    const std::string usual_path = std::getenv("PATH");
    setenv("PATH", (path("tools").string() + ':' + usual_path).c_str(), 1);
    EXPECT_EQ(value(), 1);
    setenv("PATH", usual_path.c_str(), 1);
    EXPECT_EQ(value(), 2);
}

TEST_F(StaleCode, EveryWarmBuildOfARandomlyEditedProjectEqualsAColdOne) {
    constexpr int kSteps = 30;
    const std::vector<std::string> folders{"src", "one", "two", "spare"};
    const std::vector<std::string> names{"v.h", "V.H", "sub/w.inc", "Sub/w.inc"};
    std::mt19937 random(21);
    const auto pick = [&](const std::vector<std::string>& list) { return list[random() % list.size()]; };
    int next_value = 10;
    const auto write_header = [&](const std::string& file) { write(file, std::to_string(next_value++) + "\n"); };

    request_.sources = {
        write("src/main.c", "extern char w; char v =\n#include \"v.h\"\n; int main(void) { return v + w; }"),
        write("src/other.c", "char w =\n#include \"sub\\w.inc\"\n;")};
    request_.include_folders = {path("one"), path("linked"), path("last")};
    std::vector<std::string> files{"two/v.h", "two/sub/w.inc"};
    for (const std::string file : {"two/v.h", "two/sub/w.inc", "last/V.h", "last/SUB/w.inc", "one/a.h", "spare/a.h"}) {
        write_header(file);
    }
    link("linked", "two");

    std::set<std::string> outcomes{build()};
    for (int step = 0; step < kSteps; ++step) {
        const std::string old = pick(files);
        const std::string fresh = files.emplace_back(pick(folders) + "/" + pick(names));
        fs::create_directories(path(fresh).parent_path());
        std::error_code ignored;
        const unsigned edit = random() % 6;
        if (edit == 0) {
            write_header(fresh);
        } else if (edit == 1) {  // The same size, time and inode.
            const fs::file_time_type saved = fs::last_write_time(path(old), ignored);
            std::ofstream(path(old)) << next_value++ << '\n';
            fs::last_write_time(path(old), saved, ignored);
        } else if (edit == 2) {
            fs::remove(path(old));
        } else if (edit == 3) {
            fs::rename(path(old), path(fresh), ignored);
        } else if (edit == 4) {
            write_header(files.emplace_back(fmt::format("spare/target{}", step)));
            link(fresh, files.back());
        } else {
            link("linked", pick(folders));
        }
        std::erase_if(files, [&](const std::string& file) { return file != "two/v.h" && !fs::exists(path(file)); });
        const std::string warm = build();
        ASSERT_EQ(warm, build(fmt::format("cold{}", step))) << "after edit " << edit << " in step " << step;
        outcomes.insert(warm);
    }
    EXPECT_GT(outcomes.size(), kSteps / 4U) << "too few of the edits mattered";
}

}  // namespace
}  // namespace boardless::test
