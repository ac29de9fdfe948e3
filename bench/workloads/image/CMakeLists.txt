tilework_add_workloads(image SOURCES tilework.cpp loops.cpp references.cpp objects.cpp patterns.cpp)

include(${PROJECT_SOURCE_DIR}/cmake/opencv.cmake)
if(TARGET tilework_opencv)
  tilework_add_workloads(image_opencv SOURCES opencv.cpp objects_opencv.cpp opencv_settings.cpp
    LIBRARIES tilework_opencv tilework::io)
endif()

# NPP may be installed apart from the CUDA toolkit.
if(Kokkos_ENABLE_CUDA)
  find_package(CUDAToolkit QUIET)
  find_path(NPP_INCLUDE_DIR npp.h HINTS ${CUDAToolkit_INCLUDE_DIRS})
  set(npp_libraries "")
  foreach(part IN ITEMS nppicc nppif nppig nppim nppist nppc)
    find_library(NPP_${part}_LIBRARY ${part} HINTS ${CUDAToolkit_LIBRARY_DIR})
    list(APPEND npp_libraries ${NPP_${part}_LIBRARY})
  endforeach()
  if(NPP_INCLUDE_DIR AND NOT npp_libraries MATCHES NOTFOUND)
    tilework_add_workloads(image_npp SOURCES npp.cpp objects_npp.cpp LIBRARIES ${npp_libraries})
    target_include_directories(workloads_image_npp SYSTEM PRIVATE ${NPP_INCLUDE_DIR})
  endif()
endif()
