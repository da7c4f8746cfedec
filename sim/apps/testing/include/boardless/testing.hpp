#pragma once

#include <gtest/gtest.h>

#include <iostream>

#include "boardless/board_driver.hpp"

// boardless_add_gtest() sets this to the folder of the test's CMakeLists.txt.
#ifndef BOARDLESS_TEST_FOLDER
#define BOARDLESS_TEST_FOLDER "."
#endif

namespace boardless {

/// A board for one GoogleTest test. As in a scenario, a warning that is not allowed fails the test, and
/// notes are printed.
class TestBoard : public BoardDriver {
public:
    explicit TestBoard(const DriverSetup& setup, const char* folder = BOARDLESS_TEST_FOLDER)
        : BoardDriver(setup, folder) {}
    explicit TestBoard(const std::filesystem::path& project, const char* folder = BOARDLESS_TEST_FOLDER)
        : BoardDriver(setup_for(project), folder) {}

    ~TestBoard() {
        conclude();
        for (const std::string& note : notes()) {
            std::cerr << note << '\n';
        }
        for (const std::string& warning : warnings()) {
            ADD_FAILURE() << warning;
        }
    }

    /// `EXPECT_TRUE(board.shows("title.png"))`. See compare_screen().
    ::testing::AssertionResult shows(const std::string& reference, const std::string& part = "", Caller caller = {}) {
        const std::string difference = compare_screen(reference, part, caller);
        return difference.empty() ? ::testing::AssertionSuccess() : ::testing::AssertionFailure() << difference;
    }

private:
    static DriverSetup setup_for(const std::filesystem::path& project) {
        DriverSetup setup;
        setup.project = project;
        return setup;
    }
};

}  // namespace boardless
