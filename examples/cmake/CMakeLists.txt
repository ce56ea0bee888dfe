# Compiles the shaders in ../shaders. Touching gamma.glsl rebuilds only the one that includes it.
#
#     cmake -S examples/cmake -B out -G Ninja && cmake --build out
cmake_minimum_required(VERSION 3.21)
project(shaders LANGUAGES NONE)

find_program(SHADERC_RS shaderc-rs REQUIRED)

foreach(name triangle.vert triangle.frag)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/../shaders/${name})
  set(module ${CMAKE_CURRENT_BINARY_DIR}/${name}.spv)
  add_custom_command(
    OUTPUT ${module}
    COMMAND ${SHADERC_RS} glslc -O --target-env=vulkan1.3 -MD -MF ${module}.d ${source} -o ${module}
    DEPENDS ${source}
    DEPFILE ${module}.d
    COMMENT "Compiling ${name}"
    VERBATIM)
  list(APPEND modules ${module})
endforeach()

add_custom_target(shaders ALL DEPENDS ${modules})
