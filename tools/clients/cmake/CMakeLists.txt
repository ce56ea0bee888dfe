# A project that finds its compiler and its library as it would in the Vulkan SDK.
cmake_minimum_required(VERSION 3.24)
project(client C)
find_package(Vulkan REQUIRED COMPONENTS glslc shaderc_combined)

foreach(found Vulkan_GLSLC_EXECUTABLE Vulkan_shaderc_combined_LIBRARY)
  cmake_path(IS_PREFIX CMAKE_PREFIX_PATH ${${found}} is_ours)
  if(NOT is_ours)
    message(FATAL_ERROR "${found} is ${${found}}, which is not from the archive")
  endif()
endforeach()

add_custom_command(OUTPUT triangle.spv
  COMMAND Vulkan::glslc ${CMAKE_SOURCE_DIR}/../shaders/triangle.frag -o triangle.spv)
add_executable(compile ../compile.c triangle.spv)
target_include_directories(compile PRIVATE ${CMAKE_PREFIX_PATH}/include)
target_link_libraries(compile Vulkan::shaderc_combined m)
