# Defines tilework_opencv if OpenCV's core and imgproc are found. Debian has OpenCV's own CMake
# package only together with all of its other modules.
find_path(OPENCV_INCLUDE_DIR opencv2/imgproc.hpp PATH_SUFFIXES opencv4 opencv5)
find_library(OPENCV_CORE_LIBRARY opencv_core)
find_library(OPENCV_IMGPROC_LIBRARY opencv_imgproc)
if(OPENCV_INCLUDE_DIR AND OPENCV_CORE_LIBRARY AND OPENCV_IMGPROC_LIBRARY AND NOT TARGET tilework_opencv)
  add_library(tilework_opencv INTERFACE IMPORTED GLOBAL)
  target_include_directories(tilework_opencv INTERFACE ${OPENCV_INCLUDE_DIR})
  target_link_libraries(tilework_opencv INTERFACE ${OPENCV_IMGPROC_LIBRARY} ${OPENCV_CORE_LIBRARY})
endif()
