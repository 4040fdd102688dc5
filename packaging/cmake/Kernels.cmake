# The library pupil_kernels, with a variant for each vector width. They use the vector types of GCC and Clang,
# clang-cl included. With another compiler or processor there are none, and LibTorch does the work.

pupil_library(kernels SOURCES nn/kernels/dispatch.cpp nn/kernels/threads.cpp PRIVATE opencv_core torch)
if(LINUX)
    target_sources(pupil_kernels PRIVATE nn/kernels/blas_linux.cpp)
    target_link_options(pupil_kernels INTERFACE LINKER:--undefined=sgemm_) # Only LibTorch calls it.
endif()

# They are optimised in every kind of build, so that no copy of a shared inline function is left with
# instructions that a processor may lack.
function(pupil_kernel_variant lanes)
    set(sources attention.cpp attention_gradient.cpp depthwise.cpp int8.cpp norm.cpp peak.cpp product.cpp winograd.cpp)
    list(TRANSFORM sources PREPEND nn/kernels/)
    set(flags -O3 -ffp-contract=fast ${ARGN})
    if(MSVC)
        list(TRANSFORM flags PREPEND /clang:)
    endif()
    add_library(pupil_kernels_${lanes} OBJECT ${sources})
    pupil_configure(pupil_kernels_${lanes} "")
    target_compile_definitions(pupil_kernels_${lanes} PRIVATE PUPIL_LANES=${lanes})
    target_compile_options(pupil_kernels_${lanes} PRIVATE ${flags} ${PUPIL_WITHOUT_COVERAGE})
    target_sources(pupil_kernels PRIVATE $<TARGET_OBJECTS:pupil_kernels_${lanes}>)
    set_property(GLOBAL APPEND PROPERTY PUPIL_KERNEL_LANES ${lanes})
endfunction()

if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
        target_compile_definitions(pupil_kernels PRIVATE PUPIL_KERNELS_X86)
        pupil_kernel_variant(8 -mavx2 -mfma)
        pupil_kernel_variant(16 -mavx512f -mavx512bw -mfma)
    elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64|ARM64")
        target_compile_definitions(pupil_kernels PRIVATE PUPIL_KERNELS_ARM)
        pupil_kernel_variant(4 -march=armv8.2-a+dotprod)
    endif()
endif()
