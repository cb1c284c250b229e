# Our compilers have the simulator's headers and library already, so these add nothing.
set(CUDAToolkit_FOUND TRUE)
set(CUDAToolkit_VERSION 11.0.0)
foreach(name cudart cudart_static cuda_driver toolkit)
    if(NOT TARGET CUDA::${name})
        add_library(CUDA::${name} INTERFACE IMPORTED)
    endif()
endforeach()
