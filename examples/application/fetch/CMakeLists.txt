# The same application, with Tilework fetched from the git repository TILEWORK_URL.
cmake_minimum_required(VERSION 3.22)
project(application LANGUAGES CXX)

include(FetchContent)
FetchContent_Declare(tilework GIT_REPOSITORY ${TILEWORK_URL} GIT_TAG main)
FetchContent_MakeAvailable(tilework)
add_executable(application ../main.cpp)
target_link_libraries(application PRIVATE tilework::algorithms)
