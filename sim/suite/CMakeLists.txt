find_package(pugixml REQUIRED)
find_package(yaml-cpp REQUIRED)

boardless_library(suite PUBLIC boardless_scenario PRIVATE pugixml::pugixml yaml-cpp nlohmann_json::nlohmann_json)
