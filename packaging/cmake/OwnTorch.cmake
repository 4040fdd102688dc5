# The target `torch`, from one of PyTorch's own builds: PUPIL_TORCH_DIR, or the zip at PUPIL_TORCH_URL. Their
# CMake package would ask for the CUDA toolkit, which Pupil, having no kernels for the card, does not need.

if(PUPIL_TORCH_URL)
    string(MD5 name "${PUPIL_TORCH_URL}")
    set(zip "${PUPIL_DOWNLOAD_DIR}/libtorch-${name}.zip")
    if(NOT EXISTS "${zip}")
        file(DOWNLOAD "${PUPIL_TORCH_URL}" "${zip}.part" TLS_VERIFY ON STATUS status)
        if(NOT status MATCHES "^0;")
            message(FATAL_ERROR "${PUPIL_TORCH_URL} could not be fetched: ${status}")
        endif()
        file(ARCHIVE_EXTRACT INPUT "${zip}.part" DESTINATION "${zip}.unpacked")
        file(RENAME "${zip}.part" "${zip}")
    endif()
    set(PUPIL_TORCH_DIR "${zip}.unpacked/libtorch")
    file(WRITE "${PROJECT_BINARY_DIR}/libtorch-folder.txt" "${PUPIL_TORCH_DIR}/lib") # for the PATH on Windows

    # What pupil-get-libtorch fetches, and where it puts it.
    file(SIZE "${zip}" bytes)
    file(SHA256 "${zip}" sha256)
    file(RELATIVE_PATH way "/${PUPIL_PROGRAM_DIR}" "/${PUPIL_BUNDLE_DIR}")
    file(WRITE "${PROJECT_BINARY_DIR}/libtorch.json"
        "{\"url\": \"${PUPIL_TORCH_URL}\", \"bytes\": ${bytes}, \"sha256\": \"${sha256}\", \"folder\": \"./${way}\"}\n")
endif()

add_library(torch INTERFACE IMPORTED)
target_include_directories(torch INTERFACE "${PUPIL_TORCH_DIR}/include" "${PUPIL_TORCH_DIR}/include/torch/csrc/api/include")
foreach(name torch_cpu c10 torch_cuda)
    find_library(PUPIL_${name} ${name} PATHS "${PUPIL_TORCH_DIR}/lib" NO_DEFAULT_PATH NO_CACHE)
endforeach()
target_link_libraries(torch INTERFACE "${PUPIL_torch_cpu}" "${PUPIL_c10}")
# Nothing calls torch_cuda by name: it registers its kernels when it is loaded.
if(PUPIL_torch_cuda AND WIN32)
    target_link_libraries(torch INTERFACE "${PUPIL_torch_cuda}" "-INCLUDE:?warp_size@cuda@at@@YAHXZ")
elseif(PUPIL_torch_cuda)
    target_link_libraries(torch INTERFACE "-Wl,--push-state,--no-as-needed,${PUPIL_torch_cuda},--pop-state")
endif()
if(LINUX)
    target_link_options(torch INTERFACE "LINKER:--allow-shlib-undefined")
endif()
