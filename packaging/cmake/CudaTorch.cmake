# The target `torch`, from the folder of PyTorch's CUDA wheel. Its own CMake package would ask for the CUDA
# toolkit, which Pupil, having no kernels for the card, does not need.

add_library(torch INTERFACE IMPORTED)
set(folder "${PUPIL_CUDA_TORCH_DIR}")
target_include_directories(torch INTERFACE "${folder}/include" "${folder}/include/torch/csrc/api/include")
# Nothing calls libtorch_cuda by name: it registers its kernels when it is loaded.
target_link_libraries(torch INTERFACE "${folder}/lib/libtorch_cpu.so" "${folder}/lib/libc10.so"
    "-Wl,--push-state,--no-as-needed,${folder}/lib/libtorch_cuda.so,--pop-state")
target_link_options(torch INTERFACE "LINKER:--allow-shlib-undefined")
