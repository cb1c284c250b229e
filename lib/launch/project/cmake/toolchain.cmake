# Read at project(), and so after whatever compiler a CMakeLists.txt has set for itself.
set(CMAKE_C_COMPILER "$ENV{RANKLAB_TOOLS}/cc")
set(CMAKE_CXX_COMPILER "$ENV{RANKLAB_TOOLS}/c++")

# The other files here stand in for CMake's own, which would look for NVIDIA's toolkit.
list(INSERT CMAKE_MODULE_PATH 0 "${CMAKE_CURRENT_LIST_DIR}")
