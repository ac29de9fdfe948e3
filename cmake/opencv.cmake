# Defines tilework_opencv if OpenCV's core and imgproc are found, under OpenCV_ROOT if that is set.
# Debian has OpenCV's own CMake package only together with all of its other modules.
if(TARGET tilework_opencv)
  return()
endif()
set(OpenCV_ROOT "$ENV{OpenCV_ROOT}" CACHE PATH "The prefix of another OpenCV than the system's")

set(opencv_search "")
if(OpenCV_ROOT)
  # What an earlier run found must not stand in for the OpenCV that is asked for.
  foreach(part IN ITEMS INCLUDE_DIR CORE_LIBRARY IMGPROC_LIBRARY)
    unset(OPENCV_${part} CACHE)
  endforeach()
  set(opencv_search PATHS ${OpenCV_ROOT} NO_DEFAULT_PATH)
endif()
find_path(OPENCV_INCLUDE_DIR opencv2/imgproc.hpp ${opencv_search} NO_CACHE
  PATH_SUFFIXES opencv4 opencv5 include/opencv4 include/opencv5)
find_library(OPENCV_CORE_LIBRARY opencv_core ${opencv_search} NO_CACHE PATH_SUFFIXES lib lib64)
find_library(OPENCV_IMGPROC_LIBRARY opencv_imgproc ${opencv_search} NO_CACHE PATH_SUFFIXES lib lib64)

if(OPENCV_INCLUDE_DIR AND OPENCV_CORE_LIBRARY AND OPENCV_IMGPROC_LIBRARY)
  add_library(tilework_opencv INTERFACE IMPORTED GLOBAL)
  target_include_directories(tilework_opencv INTERFACE ${OPENCV_INCLUDE_DIR})
  target_link_libraries(tilework_opencv INTERFACE ${OPENCV_IMGPROC_LIBRARY} ${OPENCV_CORE_LIBRARY})
  # A conda prefix brings the C++ library that its OpenCV needs, which may be newer than ours.
  if(OpenCV_ROOT AND EXISTS ${OpenCV_ROOT}/lib/libstdc++.so.6)
    target_link_libraries(tilework_opencv INTERFACE ${OpenCV_ROOT}/lib/libstdc++.so.6)
  endif()
elseif(OpenCV_ROOT)
  message(FATAL_ERROR "OpenCV_ROOT is ${OpenCV_ROOT}, but OpenCV's core and imgproc are not there")
endif()
