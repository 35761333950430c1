# Somebody else's project, which links netling::core from its sources or from an install.
cmake_minimum_required(VERSION 3.24)
project(consumer LANGUAGES CXX)

if(NETLING_SOURCES)
  add_subdirectory(${NETLING_SOURCES} netling)
else()
  find_package(netling REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE netling::core)

enable_testing()
add_test(NAME consumer COMMAND consumer)

if(EXAMPLES) # a folder with the examples of docs/cpp.md, and their data
  add_executable(examples ${EXAMPLES}/examples.cpp)
  target_link_libraries(examples PRIVATE netling::core)
  add_test(NAME examples COMMAND examples WORKING_DIRECTORY ${EXAMPLES})
endif()
