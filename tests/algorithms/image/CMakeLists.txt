include(${PROJECT_SOURCE_DIR}/cmake/opencv.cmake)
if(NOT TARGET tilework_opencv)
  message(WARNING "The image tests are left out: their oracle, OpenCV, was not found.")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
tilework_add_test(image_test SOURCES ${sources} LIBRARIES tilework::algorithms tilework_opencv)
# A third of the time to compile. The workloads validate the fully optimised code.
target_compile_options(image_test PRIVATE $<$<CONFIG:Release>:-O1>)
