find_package(CLI11 REQUIRED)

add_executable(tilework-image main.cpp command_line.cpp)
tilework_program_flags(tilework-image)
target_link_libraries(tilework-image PRIVATE tilework::algorithms tilework::io CLI11::CLI11)
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)
