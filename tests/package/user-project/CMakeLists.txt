# A user's project, which try-package.sh builds against the installed package, on top of `boardless init`.
cmake_minimum_required(VERSION 3.25)
project(user_project CXX)
find_package(boardless REQUIRED)
enable_testing()

boardless_add_gtest(picture_test picture_test.cc)
boardless_add_scenarios(move.test.yaml)
